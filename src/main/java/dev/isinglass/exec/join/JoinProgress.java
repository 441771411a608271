package dev.isinglass.exec.join;

import dev.isinglass.plan.physical.Join;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.JoinReport;
import dev.isinglass.report.JoinReport.Method;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/// The counters of one join. Its workers add to them, and the report reads them at any time.
public final class JoinProgress implements Supplier<JoinReport> {
  private final JoinReport planned;
  private final boolean keyed;
  private final LongAdder tested = new LongAdder();
  private volatile boolean indexed;
  private volatile boolean declined;

  private JoinProgress(Join node) {
    this.planned = JoinMethod.planned(node);
    this.keyed = !node.keys().isEmpty();
  }

  /// Registers the join with the report. One that runs in each round of a recursion counts once.
  public static JoinProgress of(Join node, Decisions decisions) {
    return (JoinProgress) decisions.addJoin(node, () -> new JoinProgress(node));
  }

  public void tested(long pairs) {
    tested.add(pairs);
  }

  /// Notes whether a table was given an index.
  void built(boolean withIndex) {
    if (withIndex) {
      indexed = true;
    } else {
      declined = true;
    }
  }

  @Override
  public JoinReport get() {
    if (planned.condition() != null && declined && !indexed) {
      return new JoinReport(
          planned.type(),
          keyed ? Method.HASH : Method.CROSS,
          null,
          (keyed ? "equal keys leave" : "the stored side has") + " too few rows to need an index",
          tested.sum());
    }
    return new JoinReport(
        planned.type(), planned.method(), planned.condition(), planned.reason(), tested.sum());
  }
}
