package dev.isinglass.cluster.spark;

import com.google.common.collect.Comparators;
import dev.isinglass.cluster.DriverLink;
import dev.isinglass.cluster.Transport;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Keeps a Spark driver running, and starts another whenever one ends.
public final class SparkTransport implements Transport {
  private static final System.Logger LOG = System.getLogger(SparkTransport.class.getName());
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final int CONNECT_MILLIS = 3000;

  private final SparkSettings settings;
  private final long memory;
  private final Path log;
  private final Thread supervisor;
  private final Thread watchdog;
  private @Nullable DriverFiles files;
  private volatile @Nullable DriverProcess driver;
  private volatile boolean closed;

  /// When there last were executors, or else when a driver was first tried.
  private volatile long lastServing = System.nanoTime();

  /// Why the last driver never got to have executors. While it is set, no query waits for the next.
  private volatile @Nullable String fault;

  /// Starts the driver, without waiting for it.
  ///
  /// @param memory as [ClusterSettings#memory]
  public SparkTransport(SparkSettings settings, long memory) {
    this.settings = settings;
    this.memory = memory;
    this.log = settings.folder().resolve("driver.log");
    this.supervisor =
        Thread.ofPlatform().name("isinglass-from-driver").daemon().start(this::supervise);
    this.watchdog = Thread.startVirtualThread(this::watch);
  }

  @Override
  public DriverLink link(Runnable checkpoint) {
    while (true) {
      DriverProcess current = driver;
      if (current != null && current.link().slots() > 0) {
        return current.link();
      }
      String reason = isOverdue() && fault == null ? noExecutors() : fault;
      if (reason != null) {
        throw new IsinglassException(ErrorCode.UNAVAILABLE, reason);
      }
      checkpoint.run();
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  @Override
  public int slots() {
    DriverProcess current = driver;
    return current == null ? 0 : current.link().slots();
  }

  @Override
  public void close() {
    DriverProcess last;
    synchronized (this) {
      closed = true;
      last = driver;
    }
    supervisor.interrupt();
    watchdog.interrupt();
    if (last != null) {
      last.close();
    }
  }

  private void supervise() {
    try {
      for (Duration pause = FIRST_PAUSE; !closed; Thread.sleep(pause)) {
        long began = System.nanoTime();
        String reason = live();
        boolean served = lastServing - began > 0;
        if (!closed && (served || !reason.equals(fault))) {
          LOG.log(
              System.Logger.Level.WARNING,
              "Spark is not available, and will be tried again: "
                  + reason
                  + ". The driver logs to "
                  + log);
        }
        fault = served ? null : reason;
        pause = served ? FIRST_PAUSE : Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
      }
    } catch (InterruptedException _) {
      // The transport was closed.
    }
  }

  /// Runs one driver to its end, and returns why that came.
  private String live() throws InterruptedException {
    if (!settings.addresses().isEmpty()
        && settings.addresses().stream().noneMatch(SparkTransport::answers)) {
      return "the master " + settings.master() + " cannot be reached";
    }
    try (DriverProcess process = start()) {
      return process.listen(() -> noteExecutors(process));
    } catch (IOException | RuntimeException failure) {
      return "the driver cannot be started: " + failure.getMessage();
    }
  }

  private DriverProcess start() throws IOException, InterruptedException {
    if (files == null) {
      Files.createDirectories(settings.folder());
      Files.deleteIfExists(log);
      files = DriverFiles.build(settings);
    }
    synchronized (this) {
      if (closed) {
        throw new InterruptedException();
      }
      DriverProcess started =
          new DriverProcess(
              settings, SparkProperties.of(settings, memory, files.driver()), files, log);
      driver = started;
      return started;
    }
  }

  private void noteExecutors(DriverProcess process) {
    if (process.link().slots() > 0) {
      lastServing = System.nanoTime();
      fault = null;
    } else if (isOverdue()) {
      // Spark would keep the jobs waiting for ever.
      process.link().failJobs(noExecutors());
    }
  }

  private void watch() {
    try {
      while (true) {
        Thread.sleep(LONGEST_PAUSE);
        DriverProcess current = driver;
        if (current != null && current.silence().compareTo(LONGEST_SILENCE) > 0) {
          var _ = current.link().lose("the driver stopped answering");
          current.close();
        }
      }
    } catch (InterruptedException _) {
      // The transport was closed.
    }
  }

  private boolean isOverdue() {
    return System.nanoTime() - lastServing > settings.patience().toNanos();
  }

  private String noExecutors() {
    return "the cluster has had no executor for " + settings.patience().toSeconds() + " s";
  }

  /// Spark itself takes a minute to give a master up.
  private static boolean answers(InetSocketAddress master) {
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(master.getHostString(), master.getPort()), CONNECT_MILLIS);
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
