package dev.isinglass.http.lifecycle;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Ends the process when the Java heap stays full, as it does once a plugin has leaked it away.
/// Such a server would answer nothing, but might still pass its liveness probe.
///
/// The JVM's `ExitOnOutOfMemoryError` would also end it for one oversized array, which only fails a
/// query. So this asks for some heap whenever much is in use, and counts the refusals in a row.
final class HeapWatch implements Runnable {
  static final int EXIT_STATUS = 3;

  private static final int REFUSALS = 3;
  private static final int PIECE_BYTES = 64 << 10;
  private static final long MOST_PROBE_BYTES = 32 << 20;

  // Everything is made beforehand, since nothing can be once it is needed.
  private final Runtime runtime = Runtime.getRuntime();
  private final byte[] lastWords =
      "The Java heap stays full, so the server stops. A plugin may be leaking memory; if not, raise -Xmx in JAVA_OPTS.\n"
          .getBytes(StandardCharsets.UTF_8);
  private final @Nullable Object[] probe =
      new Object[(int) (Math.min(MOST_PROBE_BYTES, runtime.maxMemory() / 16) / PIECE_BYTES)];
  private final long pauseMillis;

  private HeapWatch(long pauseMillis) {
    this.pauseMillis = pauseMillis;
  }

  /// Watches until the thread is interrupted.
  static Thread start(long pauseMillis) {
    HeapWatch watch = new HeapWatch(pauseMillis);
    // A first call loads classes, which takes heap.
    var _ = watch.hasRoom();
    System.err.write(watch.lastWords, 0, 0);
    Thread hook = new Thread(watch);
    watch.runtime.addShutdownHook(hook);
    watch.runtime.removeShutdownHook(hook);
    return Thread.ofPlatform().name("isinglass-heap-watch").daemon().start(watch);
  }

  @Override
  public void run() {
    for (int refusals = 0; refusals < REFUSALS; ) {
      try {
        Thread.sleep(pauseMillis);
        long used = runtime.totalMemory() - runtime.freeMemory();
        refusals = used < runtime.maxMemory() / 3 * 2 || hasRoom() ? 0 : refusals + 1;
      } catch (InterruptedException _) {
        return;
      } catch (OutOfMemoryError _) {
        refusals++;
      }
    }
    try {
      System.err.write(lastWords, 0, lastWords.length);
    } finally {
      runtime.halt(EXIT_STATUS);
    }
  }

  private boolean hasRoom() {
    try {
      for (int piece = 0; piece < probe.length; piece++) {
        probe[piece] = new byte[PIECE_BYTES];
      }
      return true;
    } catch (OutOfMemoryError _) {
      return false;
    } finally {
      Arrays.fill(probe, null);
    }
  }
}
