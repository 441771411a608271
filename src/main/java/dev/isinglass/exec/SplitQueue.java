package dev.isinglass.exec;

import dev.isinglass.error.IsinglassException;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Hands a source's splits to workers, and holds back those that must follow all earlier ones.
final class SplitQueue {
  static final int WAIT = -1;
  static final int EMPTY = -2;

  private final Source source;
  private final IntUnaryOperator splitOfTurn;
  private final Job job;
  private int turns;
  private int started;
  private int finished;
  private volatile int failedSplit = Integer.MAX_VALUE;
  private @Nullable IsinglassException failure;

  SplitQueue(Source source, IntUnaryOperator splitOfTurn, Job job) {
    this.source = source;
    this.splitOfTurn = splitOfTurn;
    this.job = job;
    this.turns = source.splits();
  }

  /// A split's number, [#WAIT] or [#EMPTY].
  synchronized int claim() {
    if (started == turns) {
      return EMPTY;
    }
    int split = splitOfTurn.applyAsInt(started);
    if (finished < started && source.followsEarlierSplits(split)) {
      return WAIT;
    }
    started++;
    return split;
  }

  void finish() {
    boolean idle;
    synchronized (this) {
      idle = ++finished == started;
    }
    if (idle) {
      job.wake();
    }
  }

  /// Hands out no more splits, and returns how many were.
  synchronized int stop() {
    turns = started;
    return turns;
  }

  /// Hands out no more splits, and keeps the failure unless an earlier split has one.
  void fail(int split, IsinglassException cause) {
    synchronized (this) {
      turns = started;
      if (split < failedSplit) {
        failedSplit = split;
        failure = cause;
      }
    }
    job.wake();
  }

  boolean hasFailedBefore(int split) {
    return failedSplit < split;
  }

  /// That of the earliest split that has failed.
  synchronized @Nullable IsinglassException failure() {
    return failure;
  }
}
