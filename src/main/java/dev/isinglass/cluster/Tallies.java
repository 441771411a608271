package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.OffloadDecision;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Merges what tasks count and decide into the query's decisions.
final class Tallies {
  /// One operator of one stage, where it had one outcome.
  private record Verdict(
      int stage,
      int position,
      OffloadDecision.Operator operator,
      OffloadDecision.Outcome outcome,
      @Nullable String device) {}

  /// The first task's decision, with the times of all.
  private record Merged(OffloadDecision first, int tasks, OffloadDecision.@Nullable Millis millis) {
    Merged plus(Merged other) {
      OffloadDecision.Millis more = other.millis;
      return new Merged(
          first,
          tasks + other.tasks,
          millis == null || more == null
              ? millis
              : new OffloadDecision.Millis(
                  millis.input() + more.input(),
                  millis.imported() + more.imported(),
                  millis.kernel() + more.kernel(),
                  millis.export() + more.export()));
    }

    OffloadDecision decision() {
      String reason =
          "in %d %s: %s".formatted(tasks, tasks == 1 ? "task" : "tasks, such as", first.reason());
      return new OffloadDecision(
          first.operator(), first.outcome(), first.device(), reason, first.groups(), millis);
    }
  }

  private final Decisions decisions;
  private final IdentityHashMap<Scan, ScanTally> scans = new IdentityHashMap<>();
  private final Map<Verdict, Merged> offload = new ConcurrentHashMap<>();

  Tallies(Decisions decisions) {
    this.decisions = decisions;
  }

  /// Puts the scans and joins of a plan in the report, whether or not they will run.
  void register(PlanNode node) {
    node.inputs().forEach(this::register);
    if (node instanceof Scan scan) {
      scans.put(scan, new ScanTally(scan));
      decisions.addMappedScan(of(scan));
      scan.table().warnings().forEach(decisions::warn);
    } else if (node instanceof Join join) {
      var _ = of(join);
    }
  }

  ScanTally of(Scan scan) {
    return Objects.requireNonNull(scans.get(scan));
  }

  JoinTally of(Join join) {
    return (JoinTally) decisions.addJoin(join, () -> new JoinTally(join));
  }

  /// Takes all but the counts of scans and joins.
  void add(int stage, TaskSummary.Counts task) {
    task.hooks().forEach(decisions::addHook);
    decisions.addSpilledBytes(task.spilledBytes());
    for (int position = 0; position < task.offload().size(); position++) {
      OffloadDecision made = task.offload().get(position);
      Verdict key = new Verdict(stage, position, made.operator(), made.outcome(), made.device());
      if (offload.merge(key, new Merged(made, 1, made.millis()), Merged::plus).tasks() == 1) {
        decisions.addOffload(() -> Objects.requireNonNull(offload.get(key)).decision());
      }
    }
  }
}
