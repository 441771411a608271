package dev.isinglass.engine;

import dev.isinglass.report.QueryReport;
import java.util.concurrent.TimeUnit;

/// Times a query's three phases: waiting, planning and running. Safe to read while it runs.
final class PhaseClock {
  private final long[] nanos = new long[3];
  private int phase;
  private long since = System.nanoTime();

  synchronized void nextPhase() {
    long now = System.nanoTime();
    nanos[phase++] += now - since;
    since = now;
  }

  /// Goes back to the first phase. Each keeps the time that it has had.
  synchronized void rewind() {
    stop();
    phase = 0;
  }

  synchronized void stop() {
    if (phase < nanos.length) {
      nextPhase();
      phase = nanos.length;
    }
  }

  synchronized QueryReport.Millis millis() {
    return new QueryReport.Millis(millis(0), millis(1), millis(2));
  }

  private double millis(int index) {
    long elapsed = nanos[index] + (index == phase ? System.nanoTime() - since : 0);
    return TimeUnit.NANOSECONDS.toMicros(elapsed) / 1000.0;
  }
}
