package dev.isinglass.plan.rewrite;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Assignment;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Computes once what a projection holds several times.
///
/// ```sql
/// SELECT price * (1 - discount), price * (1 - discount) * (1 + tax)
/// -- becomes
/// SELECT net, net * (1 + tax) FROM (SELECT price * (1 - discount) AS net, tax …)
/// ```
///
/// Only what every row evaluates counts, so nothing leaves the CASE that guards it.
public final class SharedExpressions {
  /// Each level is one more projection, so a deep chain is left as it is.
  private static final int MAX_LEVELS = 4;

  private SharedExpressions() {}

  public static Relation apply(Relation plan, Workspace workspace) {
    return Relations.rewrite(
        plan,
        node -> node instanceof Compute compute ? share(compute, MAX_LEVELS, workspace) : node);
  }

  private static Relation share(Compute compute, int levels, Workspace workspace) {
    Set<Expr> seen = new HashSet<>();
    Map<Expr, Column> shared = new LinkedHashMap<>();
    compute.exprs().forEach(value -> find(value, seen, shared, workspace));
    if (shared.isEmpty() || levels == 0) {
      return compute;
    }
    List<Assignment> first = new ArrayList<>();
    shared.forEach((value, column) -> first.add(new Assignment(column, value)));
    Relation below = share(new Compute(compute.input(), first), levels - 1, workspace);
    return new Compute(below, compute.assignments())
        .mapExprs(UnaryOperator.identity(), value -> replace(value, shared));
  }

  private static void find(
      Expr value, Set<Expr> seen, Map<Expr, Column> shared, Workspace workspace) {
    if (value.args().isEmpty()) {
      return;
    }
    if (!seen.add(value) && !Exprs.isVolatile(value)) {
      shared.computeIfAbsent(value, _ -> workspace.newColumn("shared", value.type()));
      return;
    }
    boolean lazy =
        Stream.of(Builtin.CASE, Builtin.COALESCE, Builtin.AND, Builtin.OR)
            .anyMatch(function -> Exprs.isCall(value, function));
    for (Expr arg : lazy ? value.args().subList(0, 1) : value.args()) {
      find(arg, seen, shared, workspace);
    }
  }

  private static Expr replace(Expr value, Map<Expr, Column> shared) {
    Column column = shared.get(value);
    return column != null
        ? column
        : value.withArgs(value.args().stream().map(arg -> replace(arg, shared)).toList());
  }
}
