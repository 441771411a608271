package dev.isinglass.plan.logical;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.physical.AggregateCall;
import java.util.ArrayList;
import java.util.List;

/// Builds aggregates, and mends those that an outer join leaves NULL.
public final class Measures {
  private Measures() {}

  /// `function(argument)` into the column `result`.
  public static Measure of(
      Column result, AggregateFunction function, Column argument, Workspace workspace) {
    return new Measure(
        result, AggregateCall.of(function, List.of(argument.index()), workspace.field(result)));
  }

  /// Measures for a group that may go missing in an outer join, where a count must be 0.
  ///
  /// @param measures to aggregate below the join; the counts go to new columns
  /// @param counts to compute above the join; they fill the counts' original columns
  public record ForOuterJoin(List<Measure> measures, List<Assignment> counts) {}

  public static ForOuterJoin forOuterJoin(List<Measure> measures, Workspace workspace) {
    List<Measure> below = new ArrayList<>();
    List<Assignment> counts = new ArrayList<>();
    for (Measure measure : measures) {
      if (measure.call().function() == GeneralAggregates.COUNT) {
        Column count = workspace.newColumn(measure.column());
        below.add(new Measure(count, measure.call()));
        List<Expr> args = List.of(count, new Expr.Literal(0L, count.type()));
        counts.add(
            new Assignment(measure.column(), new Expr.Call(Builtin.COALESCE, args, count.type())));
      } else {
        below.add(measure);
      }
    }
    return new ForOuterJoin(below, counts);
  }
}
