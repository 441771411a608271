package dev.isinglass.cluster;

import dev.isinglass.cluster.link.DriverMessage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The server's end of the talk with one driver, for all queries. Once lost, it stays lost.
public final class DriverLink {
  /// Hears of one job, on the transport's thread.
  interface Listener {
    void finished(DriverMessage.Finished task);

    void failed(String reason);
  }

  private final Consumer<DriverMessage> outbox;
  private final AtomicLong numbers = new AtomicLong();
  private final Map<Long, Listener> jobs = new ConcurrentHashMap<>();
  private final Set<String> lasting = new HashSet<>();
  private volatile int slots;
  private volatile @Nullable String loss;

  /// Starts with no slots.
  ///
  /// @param outbox sends the messages in their order, and does not block
  public DriverLink(Consumer<DriverMessage> outbox) {
    this.outbox = outbox;
  }

  public int slots() {
    return loss == null ? slots : 0;
  }

  /// Takes the driver's next message.
  public void receive(DriverMessage message) {
    switch (message) {
      case DriverMessage.Finished task -> listener(task.job()).ifPresent(job -> job.finished(task));
      case DriverMessage.Failed(long number, String reason) ->
          listener(number).ifPresent(job -> job.failed(reason));
      case DriverMessage.Slots(int count) -> slots = count;
      case DriverMessage.Stopping(String reason) -> lose(reason);
      default -> throw new IllegalArgumentException("A driver does not say " + message.getClass());
    }
  }

  /// Fails the jobs under way and all later ones. Returns the first reason that was given.
  public String lose(String reason) {
    String first;
    synchronized (this) {
      first = Objects.requireNonNullElse(loss, reason);
      loss = first;
    }
    failJobs(first);
    return first;
  }

  /// Fails the jobs under way.
  public void failJobs(String reason) {
    jobs.values().forEach(job -> job.failed(reason));
  }

  /// One that nothing else on this link has, for a job or a name.
  long newNumber() {
    return numbers.incrementAndGet();
  }

  /// Publishes bytes whose name stands for their contents, unless the driver has them already.
  synchronized void publishOnce(String name, Supplier<byte[]> bytes) {
    if (!lasting.contains(name)) {
      send(new DriverMessage.Publish(name, List.of(bytes.get())));
      lasting.add(name);
    }
  }

  void start(DriverMessage.Run job, Listener listener) {
    jobs.put(job.job(), listener);
    send(job);
    String lost = loss;
    if (lost != null) {
      listener.failed(lost);
    }
  }

  void release(long job) {
    jobs.remove(job);
    send(new DriverMessage.Release(job));
  }

  void send(DriverMessage message) {
    if (loss == null) {
      outbox.accept(message);
    }
  }

  private Optional<Listener> listener(long job) {
    return Optional.ofNullable(jobs.get(job));
  }
}
