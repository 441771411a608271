package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import java.util.ArrayList;
import java.util.List;

/// Measures for a group that may go missing in an outer join, where a count must be 0.
///
/// @param measures to aggregate below the join; the counts go to new columns
/// @param counts to compute above the join; they fill the counts' original columns
public record MendedMeasures(List<Measure> measures, List<Assignment> counts) {
  public static MendedMeasures of(List<Measure> measures, Workspace workspace) {
    List<Measure> below = new ArrayList<>();
    List<Assignment> counts = new ArrayList<>();
    for (Measure measure : measures) {
      if (measure.function() == GeneralAggregates.COUNT) {
        Variable count = workspace.newVariable(measure.column());
        below.add(measure.into(count));
        List<Expr> args = List.of(count, new Expr.Literal(0L, count.type()));
        counts.add(
            new Assignment(measure.column(), new Expr.Call(Builtin.COALESCE, args, count.type())));
      } else {
        below.add(measure);
      }
    }
    return new MendedMeasures(below, counts);
  }
}
