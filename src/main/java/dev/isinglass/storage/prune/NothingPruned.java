package dev.isinglass.storage.prune;

import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.HookObstacles;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ScanPlan;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Explains why a filter ruled out no row group.
public final class NothingPruned {
  /// Enough row groups to tell a column that has no statistics from one that has.
  private static final int SAMPLE = 32;

  private final Pruner pruner;
  private final Schema schema;
  private final List<ScanPlan.Survivor> sample;
  private final boolean hooksOn;
  private final Set<String> reasons = new LinkedHashSet<>();

  private NothingPruned(
      Pruner pruner, Schema schema, List<ScanPlan.Survivor> sample, boolean hooksOn) {
    this.pruner = pruner;
    this.schema = schema;
    this.sample = sample;
    this.hooksOn = hooksOn;
  }

  /// The reason, for the report.
  ///
  /// @param schema the predicate's columns
  /// @param plan has all row groups of the table
  public static String because(Pruner pruner, Schema schema, ScanPlan plan, boolean hooksOn) {
    BitSet undecided = plan.undecided();
    if (undecided.isEmpty()) {
      return "the statistics show that every row matches";
    }
    List<ScanPlan.Survivor> sample =
        IntStream.range(0, Math.min(SAMPLE, plan.size())).mapToObj(plan::survivor).toList();
    NothingPruned search = new NothingPruned(pruner, schema, sample, hooksOn);
    undecided.stream().forEach(index -> search.explain(pruner.conjuncts().get(index)));
    return String.join("; ", search.reasons);
  }

  private void explain(Expr conjunct) {
    if (!findObstacles(conjunct, true) && !Exprs.columns(conjunct).isEmpty()) {
      String names =
          Exprs.columns(conjunct).stream().mapToObj(schema::name).collect(Collectors.joining(", "));
      reasons.add("the ranges of " + names + " overlap the filter in every row group");
    }
  }

  /// @param mustBeTrue whether only AND and OR stand between the expression and the filter
  private boolean findObstacles(Expr expr, boolean mustBeTrue) {
    if (pruner.members().asColumn(expr).orElse(null) instanceof Expr.Column member) {
      boolean unknown = !hasStatistics(member);
      if (unknown) {
        reasons.add("no statistics for " + SqlText.of(expr, schema.names()));
      }
      return unknown;
    }
    String obstacle =
        switch (expr) {
          case Expr.Literal _, Expr.Variable _ -> null;
          case Expr.Column column ->
              hasStatistics(column) ? null : "no statistics for " + schema.name(column.index());

          case Expr.Call call when Exprs.isPluginCall(call) ->
              HookObstacles.of(call, pruner.conjuncts(), mustBeTrue, hooksOn);
          case Expr.Call call ->
              Bounds.understands(call)
                  ? null
                  : "statistics say nothing about " + SqlText.of(call, schema.names());
        };
    if (obstacle != null) {
      reasons.add(obstacle);
      return true;
    }
    boolean connective =
        Exprs.isCall(expr, Builtin.AND)
            || Exprs.isCall(expr, Builtin.OR)
            || Exprs.isCall(expr, Builtin.IMPLIED);
    boolean found = false;
    for (Expr arg : expr.args()) {
      found |= findObstacles(arg, mustBeTrue && connective);
    }
    return found;
  }

  private boolean hasStatistics(Expr.Column column) {
    Interval everything = Intervals.open(column.type()).values();
    return Intervals.isOrdered(column.type())
        && (column.type().kind() == Kind.BOOLEAN
            || sample.stream()
                .anyMatch(
                    survivor ->
                        !pruner.statistics(survivor.rowGroup()).get(column).encloses(everything)));
  }
}
