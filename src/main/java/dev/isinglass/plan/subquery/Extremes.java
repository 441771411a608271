package dev.isinglass.plan.subquery;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Measures;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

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
public final class Extremes {
  private static final Set<Builtin> INEQUALITIES =
      EnumSet.of(
          Builtin.LESS,
          Builtin.LESS_OR_EQUAL,
          Builtin.GREATER,
          Builtin.GREATER_OR_EQUAL,
          Builtin.NOT_EQUAL);

  private Extremes() {}

  public static Relation apply(Relation plan, Workspace workspace) {
    return Relations.rewrite(
        plan,
        node ->
            node instanceof Pair pair && !pair.kind().givesRight()
                ? reduce(pair, workspace)
                : node);
  }

  private static Relation reduce(Pair pair, Workspace workspace) {
    BitSet right = Relations.gives(pair.right());
    List<Expr> reading =
        pair.exprs().stream().filter(expr -> Relations.touches(expr, right)).toList();
    if (reading.size() != 1
        || !(reading.getFirst() instanceof Expr.Call test
            && test.function() instanceof Builtin comparison
            && INEQUALITIES.contains(comparison))
        || !Predicates.allSafe(pair.exprs())) {
      return pair;
    }
    int side = Relations.touches(test.args().getFirst(), right) ? 0 : 1;
    Expr value = test.args().get(side);
    Kind kind = value.type().kind();
    if (!Relations.within(value, right)
        || Relations.touches(test.args().get(1 - side), right)
        || kind.isNested()
        || kind == Kind.NULL) {
      return pair;
    }
    Builder rows = new Builder(pair.right(), workspace);
    Column column = rows.column(value, "value");
    Column comparable = rows.column(Exprs.predicate(Builtin.EQUAL, column, column), "comparable");
    List<Measure> measures = new ArrayList<>();
    List<Expr> tests = new ArrayList<>();
    for (AggregateFunction function : List.of(GeneralAggregates.MIN, GeneralAggregates.MAX)) {
      Column extreme = workspace.newColumn(function.key(), column.type());
      measures.add(Measures.of(extreme, function, column, workspace));
      List<Expr> args = new ArrayList<>(test.args());
      args.set(side, extreme);
      tests.add(test.withArgs(args));
    }
    UnaryOperator<Expr> replace =
        expr -> Exprs.rewrite(expr, part -> part.equals(test) ? Exprs.or(tests) : part);
    return pair.with(
            pair.left(), new Group(rows.build(), List.of(comparable), measures), pair.conditions())
        .mapExprs(replace, replace);
  }
}
