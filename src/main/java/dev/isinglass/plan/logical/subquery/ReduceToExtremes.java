package dev.isinglass.plan.logical.subquery;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.plan.rule.PlannerRule;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.Measure;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptRuleCall;

/// Spares the nested loop of a sub-query that is only compared by `<`, `>` or `<>`: if any of its
/// values passes, its least or its greatest does.
///
/// ```sql
/// x > ANY (SELECT y FROM b)
/// -- becomes
/// x > ANY (SELECT unnest([min(y), max(y)]) FROM b GROUP BY y = y)
/// ```
///
/// The key keeps NULL and NaN apart from the other values, so that each still has its say.
public final class ReduceToExtremes extends PlannerRule {

  public ReduceToExtremes() {
    super(node(LogicalJoin.class, join -> !join.kind().givesRight()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    LogicalJoin join = call.rel(0);
    Workspace workspace = join.workspace();
    BitSet right = join.right().gives();
    List<Expr> reading =
        join.exprs().stream().filter(expr -> References.touches(expr, right)).toList();
    if (reading.size() != 1
        || !(reading.getFirst() instanceof Expr.Call test
            && test.function() instanceof Builtin comparison
            && comparison.isComparison()
            && comparison != Builtin.EQUAL)
        || !Predicates.allSafe(join.exprs())) {
      return;
    }
    int side = References.touches(test.args().getFirst(), right) ? 0 : 1;
    Expr value = test.args().get(side);
    Kind kind = value.type().kind();
    if (!References.within(value, right)
        || References.touches(test.args().get(1 - side), right)
        || kind.isNested()
        || kind == Kind.NULL) {
      return;
    }
    PlanBuilder rows = new PlanBuilder(join.right());
    Variable column = rows.column(value, "value");
    Variable comparable = rows.column(Exprs.predicate(Builtin.EQUAL, column, column), "comparable");
    List<Measure> measures = new ArrayList<>();
    List<Expr> tests = new ArrayList<>();
    for (AggregateFunction function : List.of(GeneralAggregates.MIN, GeneralAggregates.MAX)) {
      Variable extreme = workspace.newVariable(function.key(), column.type());
      measures.add(Measure.of(extreme, function, column));
      List<Expr> args = new ArrayList<>(test.args());
      args.set(side, extreme);
      tests.add(test.withArgs(args));
    }
    UnaryOperator<Expr> replace =
        expr -> Exprs.rewrite(expr, part -> part.equals(test) ? Exprs.or(tests) : part);
    call.transformTo(
        join.with(
                join.left(),
                new LogicalAggregate(rows.build(), List.of(comparable), measures),
                join.conditions())
            .mapExprs(replace, replace));
  }
}
