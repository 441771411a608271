package dev.isinglass.storage.s3;

import dev.isinglass.storage.file.Requester;
import dev.isinglass.storage.file.Traffic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/// Makes requests: a bounded number at once, again after a passing fault, and only for as long as
/// they are wanted.
///
/// Each runs on a virtual thread of its own, whose socket an interrupt closes. The retries are here
/// and not the SDK's, which end with a response's headers.
final class BucketRequests implements AutoCloseable {
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  private final int attempts;
  private final Semaphore connections;
  private final BucketFailures failures;
  private final Traffic traffic = new Traffic();
  private final ExecutorService threads =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("isinglass-request").factory());

  @FunctionalInterface
  interface Attempt<T> {
    T run() throws IOException;
  }

  BucketRequests(BucketSettings settings, BucketFailures failures) {
    this.attempts = settings.attempts();
    this.connections = new Semaphore(settings.connections(), true);
    this.failures = failures;
  }

  Traffic traffic() {
    return traffic;
  }

  /// Waits for the answer, for the [current][Requester#current] requester.
  ///
  /// @param path of the file that is asked for; null for a listing
  <T> T send(@Nullable String path, Attempt<T> attempt) {
    Requester requester = Requester.current();
    requester.checkpoint().run();
    Future<T> answer;
    try {
      answer = threads.submit(() -> repeat(path, attempt, requester));
    } catch (RejectedExecutionException _) {
      throw failures.unavailable("the server is stopping");
    }
    try {
      return requester.await(answer);
    } finally {
      answer.cancel(true);
    }
  }

  private <T> T repeat(@Nullable String path, Attempt<T> attempt, Requester requester)
      throws InterruptedException {
    requester.share().acquire();
    try {
      long pause = FIRST_PAUSE_MILLIS;
      for (int made = 1; ; made++) {
        connections.acquire();
        try {
          requester.checkpoint().run();
          traffic.countRequest(made > 1);
          requester.traffic().countRequest(made > 1);
          return attempt.run();
        } catch (IOException | UncheckedIOException | SdkException failure) {
          if (made == attempts || !BucketFailures.mayPass(failure)) {
            throw failures.explain(failure, path, made);
          }
        } finally {
          connections.release();
        }
        Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      }
    } catch (InterruptedException _) {
      // Whoever still waits was not the one to give up.
      throw failures.unavailable("the server is stopping");
    } finally {
      requester.share().release();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
