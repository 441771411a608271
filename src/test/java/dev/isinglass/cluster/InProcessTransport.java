package dev.isinglass.cluster;

import com.google.common.base.Throwables;
import dev.isinglass.cluster.executor.FragmentRunner;
import dev.isinglass.cluster.link.DriverMessage;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;

/// A driver and one executor within the test's process. Every message passes through bytes, and the
/// executor has an engine of its own, so it shares nothing with the server but the data folder.
public final class InProcessTransport implements Transport {
  public static final int SLOTS = 3;

  private final Path scratch;
  private final ExecutorService slots =
      Executors.newFixedThreadPool(
          SLOTS, Thread.ofPlatform().daemon().stackSize(32 << 20).factory());
  private final ExecutorService replies =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
  private final Map<String, List<byte[]>> published = new ConcurrentHashMap<>();
  private final Map<Long, DriverJob> jobs = new ConcurrentHashMap<>();
  private final AtomicInteger lives = new AtomicInteger();
  private final AtomicInteger started = new AtomicInteger();
  private final AtomicInteger running = new AtomicInteger();
  private volatile DriverLink link;
  private volatile String outage;
  private volatile Consumer<DriverMessage.Run> beforeJob = _ -> {};
  private volatile UnaryOperator<DriverMessage> replyFilter = reply -> reply;
  private FragmentRunner runner;

  private record DriverJob(
      DriverMessage.Run run,
      Map<String, List<byte[]>> named,
      Map<Integer, List<Map.Entry<Integer, byte[]>>> outputs,
      List<Future<?>> tasks) {}

  public InProcessTransport(Path scratch) {
    this.scratch = scratch;
    restartDriver();
  }

  @Override
  public DriverLink link(Runnable checkpoint) {
    if (outage != null) {
      throw new IsinglassException(ErrorCode.UNAVAILABLE, outage);
    }
    return link;
  }

  @Override
  public int slots() {
    return SLOTS;
  }

  @Override
  public void close() {
    slots.shutdownNow();
    slots.close();
    replies.close();
    if (runner != null) {
      runner.close();
    }
  }

  /// Makes the cluster unreachable, or with null reachable again.
  void setOutage(String reason) {
    outage = reason;
  }

  /// Loses the driver with all that it held, and starts another.
  void restartDriver() {
    synchronized (lives) {
      DriverLink lost = link;
      int life = lives.incrementAndGet();
      link = new DriverLink(message -> takeIfAlive(life, copy(message)));
      link.receive(new DriverMessage.Slots(SLOTS));
      List.copyOf(jobs.keySet()).forEach(this::release);
      published.clear();
      if (lost != null) {
        replies.execute(() -> lost.lose("the driver ended"));
      }
    }
  }

  /// Runs just before the driver takes each job on.
  void beforeJob(Consumer<DriverMessage.Run> action) {
    beforeJob = action;
  }

  void filterReplies(UnaryOperator<DriverMessage> filter) {
    replyFilter = filter;
  }

  /// Loses the buckets of each finished task, and so runs those tasks again, as Spark would.
  void loseBuckets() {
    for (DriverJob job : jobs.values()) {
      if (job.run().buckets() > 0) {
        List.copyOf(job.outputs().keySet()).forEach(task -> runTask(link, job, task, 1));
      }
    }
  }

  int tasksStarted() {
    return started.get();
  }

  int tasksRunning() {
    return running.get();
  }

  /// What a query that has ended should have let go.
  List<String> leftovers() {
    return Stream.concat(
            jobs.keySet().stream().map(job -> "job " + job),
            published.keySet().stream().filter(name -> name.contains("/")))
        .toList();
  }

  synchronized long executorMemory() {
    return runner == null ? 0 : runner.memoryInUse();
  }

  private void takeIfAlive(int life, DriverMessage message) {
    synchronized (lives) {
      if (life == lives.get()) {
        take(message);
      }
    }
  }

  private void take(DriverMessage message) {
    switch (message) {
      case DriverMessage.Publish(String name, List<byte[]> blocks) -> published.put(name, blocks);
      case DriverMessage.Forget(String name) -> published.remove(name);
      case DriverMessage.Release(long job) -> release(job);
      case DriverMessage.Run run -> start(run);
      default -> throw new IllegalArgumentException(message.toString());
    }
  }

  private void release(long number) {
    DriverJob job = jobs.remove(number);
    if (job != null) {
      job.tasks().forEach(task -> task.cancel(true));
    }
  }

  private void start(DriverMessage.Run run) {
    DriverLink from = link;
    beforeJob.accept(run);
    if (!from.equals(link)) {
      return;
    }
    Map<String, List<byte[]>> named = new HashMap<>();
    run.names().forEach(name -> named.put(name, Objects.requireNonNull(published.get(name), name)));
    DriverJob job =
        new DriverJob(run, named, new ConcurrentHashMap<>(), new CopyOnWriteArrayList<>());
    jobs.put(run.job(), job);
    IntStream.range(0, run.tasks().size())
        .forEach(task -> job.tasks().add(slots.submit(() -> runTask(from, job, task, 0))));
  }

  private void runTask(DriverLink to, DriverJob job, int task, int attempt) {
    started.incrementAndGet();
    running.incrementAndGet();
    DriverMessage reply;
    try {
      DriverMessage.Work work = job.run().tasks().get(task);
      List<Map.Entry<Integer, byte[]>> blocks = new ArrayList<>();
      var output =
          runner(job)
              .run(
                  work.order(),
                  job.named()::get,
                  work.reads().stream().map(this::blocksOf).toList());
      try (var _ = (AutoCloseable) output) {
        output.forEachRemaining(blocks::add);
      }
      byte[] summary = blocks.removeLast().getValue();
      job.outputs().put(task, blocks);
      List<byte[]> returned =
          job.run().buckets() > 0 ? List.of() : blocks.stream().map(Map.Entry::getValue).toList();
      reply = new DriverMessage.Finished(job.run().job(), task, attempt, summary, returned);
    } catch (Exception | AssertionError failure) {
      reply = new DriverMessage.Failed(job.run().job(), Throwables.getStackTraceAsString(failure));
    } finally {
      running.decrementAndGet();
    }
    DriverMessage sent = replyFilter.apply(copy(reply));
    replies.execute(() -> to.receive(sent));
  }

  private Iterator<byte[]> blocksOf(DriverMessage.Read read) {
    if (read.from() == read.to()) {
      return Collections.emptyIterator();
    }
    return new TreeMap<>(jobs.get(read.job()).outputs())
        .values().stream()
            .flatMap(List::stream)
            .filter(block -> block.getKey() >= read.from() && block.getKey() < read.to())
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .iterator();
  }

  private synchronized FragmentRunner runner(DriverJob job) {
    if (runner == null) {
      runner = new FragmentRunner(scratch, job.named()::get);
    }
    return runner;
  }

  private static DriverMessage copy(DriverMessage message) {
    return SerializationUtils.clone(message);
  }
}
