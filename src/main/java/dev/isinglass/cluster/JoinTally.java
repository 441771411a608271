package dev.isinglass.cluster;

import dev.isinglass.exec.join.JoinProgress;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.JoinReport;
import java.util.function.Supplier;

/// The report of a join that tasks share. It shows an index if any task has used one.
final class JoinTally implements Supplier<JoinReport> {
  private JoinReport shown;
  private boolean anyTask;
  private long pairs;

  JoinTally(Join join) {
    this.shown = JoinProgress.of(join, new Decisions()).get();
  }

  synchronized void add(JoinReport task) {
    if (!anyTask || task.condition() != null) {
      shown = new JoinReport(shown.type(), task.method(), task.condition(), task.reason(), 0);
    }
    anyTask = true;
    pairs += task.pairsTested();
  }

  @Override
  public synchronized JoinReport get() {
    return new JoinReport(shown.type(), shown.method(), shown.condition(), shown.reason(), pairs);
  }
}
