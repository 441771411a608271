package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.Inflow;
import dev.isinglass.cluster.link.DriverMessage;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.storage.TableShare;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Rows that tasks on the cluster can make, in the order of those tasks. Nothing has run for them
/// but the stages that they read.
///
/// @param strands more than one below a union
record Spread(List<Strand> strands) {
  static final Spread NOTHING = new Spread(List.of());

  /// Tasks that run one plan.
  ///
  /// @param joins the counters of the plan's joins, from the lowest up
  record Strand(PlanNode plan, List<Inflow> inflows, List<JoinTally> joins, List<Chore> chores) {
    Strand with(List<Chore> others) {
      return new Strand(plan, inflows, joins, others);
    }
  }

  /// What one task reads.
  ///
  /// @param counted whether the report has its counts; it may run in two stages, as when a join's
  ///     stored side turns out too large to broadcast
  record Chore(
      @Nullable ScanTally scan,
      Supplier<@Nullable TableShare> share,
      List<DriverMessage.Read> reads,
      AtomicBoolean counted) {
    static Chore reading(List<DriverMessage.Read> reads) {
      return new Chore(null, () -> null, reads, new AtomicBoolean());
    }
  }

  static Spread of(PlanNode plan, List<Inflow> inflows, List<Chore> chores) {
    return chores.isEmpty()
        ? NOTHING
        : new Spread(List.of(new Strand(plan, inflows, List.of(), chores)));
  }

  int tasks() {
    return strands.stream().mapToInt(strand -> strand.chores().size()).sum();
  }

  /// With one more operator in each task.
  Spread map(UnaryOperator<PlanNode> above) {
    return new Spread(
        strands.stream()
            .map(it -> new Strand(above.apply(it.plan()), it.inflows(), it.joins(), it.chores()))
            .toList());
  }

  /// With these rows as the left side of a join in each task.
  Spread join(Join join, Inflow right, JoinTally tally) {
    return new Spread(
        strands.stream()
            .map(
                it ->
                    new Strand(
                        join.withInputs(
                            List.of(it.plan(), Plans.withRows(join.right(), right.scan()))),
                        plus(it.inflows(), right),
                        plus(it.joins(), tally),
                        it.chores()))
            .toList());
  }

  /// At most about this many of the tasks, evenly spaced.
  Spread thinned(int most) {
    int stride = Math.ceilDiv(tasks(), most);
    return new Spread(
        strands.stream()
            .map(
                it ->
                    it.with(
                        IntStream.iterate(0, at -> at < it.chores().size(), at -> at + stride)
                            .mapToObj(it.chores()::get)
                            .toList()))
            .toList());
  }

  private static <T> List<T> plus(List<T> items, T last) {
    return Stream.concat(items.stream(), Stream.of(last)).toList();
  }
}
