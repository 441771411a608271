package dev.isinglass.plan.logical;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalProject.Assignment;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.Measure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptRuleCall;

/// Adds a constant once for each group, so that such sums also share their work.
///
/// ```sql
/// SELECT sum(n + 1), sum(n - 2) FROM t
/// -- becomes
/// SELECT sum(n) + count(n) * 1, sum(n) - count(n) * 2 FROM t
/// ```
///
/// Only where no row can overflow: for a small integer that was widened to an INTEGER.
public final class SumBeforeAdding extends PlannerRule {
  private static final long LARGEST_CONSTANT = 1 << 20;

  public SumBeforeAdding() {
    super(operand -> operand.operand(LogicalAggregate.class).oneInput(node(LogicalProject.class)));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalAggregate aggregate = call.rel(0);
    LogicalProject project = call.rel(1);
    Map<Variable, Expr> values = project.values();
    Map<Measure, Variable> shared = new LinkedHashMap<>();
    List<Measure> measures = new ArrayList<>();
    List<Assignment> totals = new ArrayList<>();
    for (Measure measure : aggregate.measures()) {
      if (measure.function() == GeneralAggregates.SUM
          && !measure.distinct()
          && measure.filter() == null
          && values.get(measure.args().getFirst()) instanceof Expr.Call addition
          && isSafe(addition)) {
        Variable small = (Variable) addition.args().getFirst().args().getFirst();
        Function<AggregateFunction, Variable> total =
            function ->
                shared.computeIfAbsent(
                    Measure.of(small, function, small),
                    _ -> aggregate.workspace().newVariable(function.key(), DataType.BIGINT));
        Expr constant = Exprs.cast(addition.args().getLast(), DataType.BIGINT);
        Expr added = Builtin.MULTIPLY.call(total.apply(GeneralAggregates.COUNT), constant);
        List<Expr> terms = List.of(total.apply(GeneralAggregates.SUM), added);
        totals.add(
            new Assignment(
                measure.column(), new Expr.Call(addition.function(), terms, DataType.BIGINT)));
      } else {
        measures.add(measure);
      }
    }
    if (!totals.isEmpty()) {
      shared.forEach((measure, column) -> measures.add(measure.into(column)));
      call.transformTo(
          new LogicalTrim(
              new LogicalProject(new LogicalAggregate(project, aggregate.keys(), measures), totals),
              aggregate.outputs()));
    }
  }

  private static boolean isSafe(Expr.Call addition) {
    return (addition.function() == Builtin.ADD || addition.function() == Builtin.SUBTRACT)
        && addition.type().equals(DataType.INTEGER)
        && addition.args().getLast() instanceof Expr.Literal(Long constant, DataType _)
        && Math.abs(constant) <= LARGEST_CONSTANT
        && Exprs.isCall(addition.args().getFirst(), Builtin.CAST)
        && addition.args().getFirst().args().getFirst() instanceof Variable small
        && (small.type().kind() == Kind.TINYINT || small.type().kind() == Kind.SMALLINT);
  }
}
