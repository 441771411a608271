package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Expr.Column;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.AggregateCall;
import java.util.List;

/// Removes the duplicates in a grouping of their own, which is faster than a set for each group.
///
/// ```sql
/// SELECT k, count(DISTINCT x) FROM t GROUP BY k
/// -- becomes
/// SELECT k, count(x) FROM (SELECT DISTINCT k, x FROM t) GROUP BY k
/// ```
public final class DistinctAggregates {
  private DistinctAggregates() {}

  public static Relation apply(Relation plan, Workspace workspace) {
    return Relations.rewrite(
        plan, node -> node instanceof Group group ? split(group, workspace) : node);
  }

  private static Relation split(Group group, Workspace workspace) {
    List<AggregateCall> calls = group.measures().stream().map(Measure::call).toList();
    if (calls.isEmpty() || calls.getFirst().args().size() != 1) {
      return group;
    }
    List<Integer> args = calls.getFirst().args();
    if (!calls.stream()
        .allMatch(
            call ->
                call.distinct()
                    && call.args().equals(args)
                    && call.filter() < 0
                    && call.order().isEmpty())) {
      return group;
    }
    List<Column> keys =
        Relations.concat(group.keys(), List.of(workspace.column(args.getFirst()))).stream()
            .distinct()
            .toList();
    List<Measure> plain =
        group.measures().stream()
            .map(
                old ->
                    new Measure(
                        old.column(),
                        AggregateCall.of(old.call().function(), args, old.call().result())))
            .toList();
    return new Group(new Group(group.input(), keys, List.of()), group.keys(), plain);
  }
}
