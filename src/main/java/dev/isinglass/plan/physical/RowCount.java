package dev.isinglass.plan.physical;

import dev.isinglass.expr.Expr;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.prune.Selectivity;
import java.util.OptionalLong;

/// How many rows a node gives, and how sure that is. `rows` is 0 where it is unknown.
public record RowCount(Certainty certainty, long rows) {
  public static final RowCount UNKNOWN = new RowCount(Certainty.UNKNOWN, 0);

  /// The share of rows that is taken to pass a condition about which nothing is known.
  private static final double BLIND_SELECTIVITY = 0.25;

  /// From the surest to the least sure.
  public enum Certainty {
    EXACT,
    ESTIMATED,
    UNKNOWN
  }

  public static RowCount exact(long rows) {
    return new RowCount(Certainty.EXACT, rows);
  }

  public static RowCount estimated(double rows) {
    return new RowCount(Certainty.ESTIMATED, (long) Math.ceil(rows));
  }

  /// Reads only metadata. A count is exact as long as no dynamic filter is wired below the node.
  public static RowCount of(PlanNode node) {
    return switch (node) {
      case Scan scan -> ofScan(scan);
      case ValuesNode values -> exact(values.rows().size());
      case Filter filter -> of(filter.input()).scaled(BLIND_SELECTIVITY);
      case Shortlist shortlist -> of(shortlist.input()).scaled(BLIND_SELECTIVITY);
      case Project _, Window _, FallibleKey _ -> of(node.inputs().getFirst());
      case Sort sort -> of(sort.input()).limited(0, sort.fetch());
      case Limit limit -> of(limit.input()).limited(limit.offset(), limit.fetch());
      case Aggregate aggregate -> ofAggregate(aggregate);
      case Join join -> ofJoin(join);
      case Union union ->
          union.inputs().stream().map(RowCount::of).reduce(exact(0), RowCount::plus);

      case Share share -> of(share.body());
      case StoreScan scan -> scan.rows();
      case Unnest _, Recurse _ -> UNKNOWN;
      case PlanNode.Extension extension -> of(extension.replaced());
    };
  }

  public boolean isExact() {
    return certainty == Certainty.EXACT;
  }

  @Override
  public String toString() {
    return switch (certainty) {
      case EXACT -> rows + (rows == 1 ? " row" : " rows");
      case ESTIMATED -> "about " + exact(rows);
      case UNKNOWN -> "an unknown number of rows";
    };
  }

  private static RowCount ofScan(Scan scan) {
    long rows = scan.table().rows();
    if (scan.pruneBy().equals(Expr.TRUE) && scan.filter().equals(Expr.TRUE)) {
      boolean sure = scan.dynamicFilters().isEmpty() && scan.table().home() != Table.Home.ENGINE;
      return sure ? exact(rows) : estimated((double) rows);
    }
    Expr predicate = scan.pruneBy().equals(Expr.TRUE) ? scan.filter() : scan.pruneBy();
    return estimated(rows * Selectivity.of(scan.table(), scan.columns(), predicate, false));
  }

  private static RowCount ofAggregate(Aggregate aggregate) {
    if (aggregate.keys().isEmpty()) {
      return exact(1);
    }
    RowCount input = of(aggregate.input());
    double groups = 1;
    for (int key : aggregate.keys()) {
      groups *= distinctValues(aggregate.input(), key).orElse(input.rows);
    }
    return input.equals(UNKNOWN) ? UNKNOWN : estimated(Math.min((double) input.rows, groups));
  }

  private static OptionalLong distinctValues(PlanNode node, int column) {
    return switch (node) {
      case Scan scan -> scan.table().distinctValues(scan.columns().get(column));
      case Filter filter -> distinctValues(filter.input(), column);
      case Project project when project.exprs().get(column) instanceof Expr.Column source ->
          distinctValues(project.input(), source.index());
      default -> OptionalLong.empty();
    };
  }

  private static RowCount ofJoin(Join join) {
    RowCount left = of(join.left());
    RowCount right = of(join.right());
    return switch (join.type()) {
      case MARK -> left;
      case SEMI, ANTI -> left.scaled(0.5);
      case RIGHT_SEMI, RIGHT_ANTI -> right.scaled(0.5);
      case INNER, LEFT, RIGHT, FULL -> {
        if (left.equals(UNKNOWN) || right.equals(UNKNOWN)) {
          yield UNKNOWN;
        }
        // A condition with bounds is taken to find a partner or so for each row, as a key does.
        yield estimated(
            join.keys().isEmpty() && join.bounds().isEmpty()
                ? (double) left.rows * right.rows
                : (double) Math.max(left.rows, right.rows));
      }
    };
  }

  private RowCount scaled(double share) {
    return equals(UNKNOWN) ? UNKNOWN : estimated(rows * share);
  }

  private RowCount limited(long offset, long fetch) {
    if (equals(UNKNOWN)) {
      return fetch == Sort.ALL ? UNKNOWN : estimated((double) fetch);
    }
    return new RowCount(certainty, Math.clamp(rows - offset, 0, fetch));
  }

  private RowCount plus(RowCount other) {
    if (equals(UNKNOWN) || other.equals(UNKNOWN)) {
      return UNKNOWN;
    }
    return isExact() && other.isExact()
        ? exact(rows + other.rows)
        : estimated((double) rows + other.rows);
  }
}
