package dev.isinglass.storage.prune;

import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.HookObstacles;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Explains why a filter ruled out no row group.
public final class NothingPruned {
  /// Enough row groups to tell a column that has no statistics from one that has.
  private static final int SAMPLE = 32;

  /// One row group of no more than these is not worth a copy.
  private static final int FEW_ROWS = 10_000;

  private static final int MOST_ADVISED_COLUMNS = 4;
  private static final int LONGEST_ADVISED_NAME = 63;

  private final Pruner pruner;
  private final Schema schema;
  private final List<ScanPlan.Survivor> sample;
  private final boolean hooksOn;
  private final Set<String> reasons = new LinkedHashSet<>();
  private final BitSet overlapping = new BitSet();

  private NothingPruned(
      Pruner pruner, Schema schema, List<ScanPlan.Survivor> sample, boolean hooksOn) {
    this.pruner = pruner;
    this.schema = schema;
    this.sample = sample;
    this.hooksOn = hooksOn;
  }

  /// The reason, for the report.
  ///
  /// @param columns the predicate's, among the table's
  /// @param plan has all row groups of the table
  public static String because(
      Pruner pruner, Table table, List<Integer> columns, ScanPlan plan, boolean hooksOn) {
    BitSet undecided = plan.undecided();
    if (undecided.isEmpty()) {
      return "the statistics show that every row matches";
    }
    List<ScanPlan.Survivor> sample =
        IntStream.range(0, Math.min(SAMPLE, plan.size())).mapToObj(plan::survivor).toList();
    NothingPruned search =
        new NothingPruned(pruner, table.schema().select(columns), sample, hooksOn);
    undecided.stream().forEach(index -> search.explain(pruner.conjuncts().get(index)));
    List<Integer> keys =
        search.overlapping.stream()
            .map(columns::get)
            .filter(
                column ->
                    !table.notes(column).hidden() && !table.schema().type(column).kind().isNested())
            .sorted()
            .limit(MOST_ADVISED_COLUMNS)
            .boxed()
            .toList();
    if (!keys.isEmpty()
        && table.home() == Table.Home.DATA_STORE
        && (plan.size() > 1 || table.rows() > FEW_ROWS)) {
      search.reasons.add(
          "a clustered copy would prune: " + cure(table, table.schema().select(keys).names()));
    }
    return String.join("; ", search.reasons);
  }

  private static String cure(Table table, List<String> columns) {
    TableKey key = table.key();
    String source = SqlText.identifier(table.name());
    if (!key.globs().isEmpty()) {
      String options =
          new TreeMap<>(key.options())
              .entrySet().stream()
                  .map(
                      option ->
                          ", " + option.getKey() + " => " + ValueText.quote(option.getValue()))
                  .collect(Collectors.joining());
      source = table.name().substring(0, table.name().length() - 1) + options + ")";
    }
    String name =
        (key.globs().isEmpty() ? table.name() : "files") + "_by_" + String.join("_", columns);
    return "CREATE MATERIALIZED VIEW %s CLUSTER BY (%s) AS SELECT * FROM %s"
        .formatted(
            SqlText.identifier(
                name.substring(0, Math.min(name.length(), LONGEST_ADVISED_NAME))
                    .replaceAll("\\W", "_")),
            columns.stream().map(SqlText::identifier).collect(Collectors.joining(", ")),
            source);
  }

  private void explain(Expr conjunct) {
    if (!findObstacles(conjunct, true) && !Exprs.columns(conjunct).isEmpty()) {
      String names =
          Exprs.columns(conjunct).stream().mapToObj(schema::name).collect(Collectors.joining(", "));
      reasons.add("the ranges of " + names + " overlap the filter in every row group");
      overlapping.or(Exprs.columns(conjunct));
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
