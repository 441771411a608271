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
    nanos[phase++] = now - since;
    since = now;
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
    long elapsed = index == phase ? System.nanoTime() - since : nanos[index];
    return TimeUnit.NANOSECONDS.toMicros(elapsed) / 1000.0;
  }
}
