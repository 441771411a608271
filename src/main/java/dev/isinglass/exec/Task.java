package dev.isinglass.exec;

/// Work that the [Scheduler] advances in short steps, so that queries share its threads fairly.
public interface Task {
  enum Progress {
    MORE,
    /// Nothing can be done until [Job#wake] is called.
    BLOCKED,
    DONE
  }

  Progress step();

  /// Called exactly once, after the last step, however the task ends.
  default void close() {}
}
