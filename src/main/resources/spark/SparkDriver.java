package dev.isinglass.spark;

import dev.isinglass.cluster.link.DriverMessage;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/// Spark's driver, as a child of the server. It talks over its standard input and output, and ends
/// when the input does, which is when the server has ended in whatever way.
public final class SparkDriver {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /// How long Spark's shutdown hooks get to release the executors and the temporary files.
  private static final Duration FAREWELL = Duration.ofSeconds(8);

  private static @Nullable ObjectOutputStream toServer;

  private SparkDriver() {}

  public static void main(String[] args) throws InterruptedException {
    System.setOut(System.err);
    BlockingQueue<DriverMessage> inbox = new LinkedBlockingQueue<>();
    Thread.ofPlatform().name("isinglass-inbox").daemon().start(() -> listen(inbox));
    try {
      SparkContext spark = start((DriverMessage.Configure) inbox.take());
      Thread.ofPlatform().name("isinglass-heartbeat").daemon().start(() -> beat(spark));
      SparkJobs jobs = new SparkJobs(spark);
      while (true) {
        jobs.take(inbox.take());
      }
    } catch (Throwable failure) {
      failure.printStackTrace(System.err);
      stop("the driver failed: " + describe(failure));
    }
  }

  static synchronized void send(DriverMessage message) {
    try {
      if (toServer == null) {
        toServer =
            new ObjectOutputStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
      }
      toServer.writeObject(message);
      toServer.reset();
      toServer.flush();
    } catch (IOException serverGone) {
      throw new UncheckedIOException(serverGone);
    }
  }

  /// The first line, since Spark puts stack traces in its messages.
  static String describe(Throwable failure) {
    String text = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    return text.lines().findFirst().orElse("");
  }

  private static SparkContext start(DriverMessage.Configure settings) {
    SparkConf conf = new SparkConf(false);
    settings.properties().forEach(conf::set);
    SparkContext spark = new SparkContext(conf);
    spark.addArchive(Path.of(settings.engine()).toUri() + "#" + EngineHost.ARCHIVE);
    return spark;
  }

  private static void listen(BlockingQueue<DriverMessage> inbox) {
    try (var in = new ObjectInputStream(new BufferedInputStream(System.in, 1 << 16))) {
      while (true) {
        inbox.add((DriverMessage) in.readObject());
      }
    } catch (IOException | ClassNotFoundException serverGone) {
      System.err.println("The server has gone: " + serverGone);
    } finally {
      exit(0);
    }
  }

  private static void beat(SparkContext spark) {
    try {
      while (!spark.isStopped()) {
        // The driver is among those that have memory.
        boolean hasExecutors = spark.isLocal() || spark.getExecutorMemoryStatus().size() > 1;
        send(new DriverMessage.Slots(hasExecutors ? spark.defaultParallelism() : 0));
        LockSupport.parkNanos(HEARTBEAT.toNanos());
      }
    } finally {
      stop("Spark stopped the application");
    }
  }

  private static void stop(String reason) {
    try {
      send(new DriverMessage.Stopping(reason));
    } finally {
      exit(1);
    }
  }

  private static void exit(int status) {
    Thread.ofPlatform().daemon().start(() -> System.exit(status));
    try {
      Thread.sleep(FAREWELL);
    } catch (InterruptedException _) {
      // The end comes sooner.
    }
    Runtime.getRuntime().halt(status);
  }
}
