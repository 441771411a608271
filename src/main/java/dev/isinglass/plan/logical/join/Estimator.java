package dev.isinglass.plan.logical.join;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.algebra.LogicalShare;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalStore;
import dev.isinglass.sql.algebra.LogicalStoreScan;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.LogicalUnion;
import dev.isinglass.sql.algebra.LogicalUnnest;
import dev.isinglass.sql.algebra.LogicalValues;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.storage.prune.Selectivity;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleSupplier;

/// Guesses row counts from the tables' statistics, for one plan. No guess can change an answer.
///
/// A table's number of distinct values is mostly an upper bound, so two joined columns are taken to
/// range over the smaller of their two. That errs towards large joins, which costs little: it is a
/// join taken for small, and then stored, that hurts.
public final class Estimator {
  private static final double EQUALITY_SHARE = 0.1;
  private static final double BLIND_SHARE = 0.3;
  private static final double HAVING_SHARE = 0.1;

  /// A distance or a window is taken to find this many partners for each row of the larger side.
  private static final double BAND_PARTNERS = 2;

  private static final double LIST_LENGTH = 5;
  private static final double ROUNDS = 10;
  private static final double MOST_ROWS = 1e100;

  /// Where a column comes from: a table, or a node that makes new values.
  private record Origin(LogicalNode node, double rows, DoubleSupplier distinct) {}

  private final boolean hooks;
  private final IdentityHashMap<LogicalNode, Double> known = new IdentityHashMap<>();
  private final Map<Integer, Origin> origins = new HashMap<>();
  private final Map<Expr, Double> distinctValues = new HashMap<>();
  private final Map<LogicalStore, Double> storedRows = new HashMap<>();

  /// Makes an estimator for one query.
  ///
  /// @param hooks whether plugins' bounds hooks may be asked
  public Estimator(boolean hooks) {
    this.hooks = hooks;
  }

  /// At least 1.
  public double rows(LogicalNode relation) {
    Double rows = known.get(relation);
    if (rows == null) {
      introduce(relation);
      relation.inputs().forEach(this::rows);
      rows = bounded(estimate(relation));
      known.put(relation, rows);
      recordOrigins(relation, rows);
    }
    return rows;
  }

  /// Learns what the node holds for [LogicalStoreScan] nodes below it, before [#rows] is asked
  /// about those.
  public void introduce(LogicalNode node) {
    if (node instanceof LogicalShare share) {
      storedRows.put(share.store(), rows(share.definition()));
    } else if (node instanceof LogicalRecurse recurse) {
      storedRows.put(recurse.rounds().latest(), rows(recurse.seed()));
    }
  }

  /// The rows of an inner join. [#rows] must have seen the relations whose columns it reads.
  ///
  /// @param banded whether the conditions [confine][Bands#confine] each row's partners
  double joinRows(
      double left,
      double right,
      List<Predicates.Equality> keys,
      List<Expr> others,
      boolean banded) {
    // The parts of a composite key are not independent: two tables share no more combinations than
    // the smaller has rows.
    Map<Set<LogicalNode>, Double> combinations = new HashMap<>();
    for (Predicates.Equality key : keys) {
      Set<LogicalNode> tables = Collections.newSetFromMap(new IdentityHashMap<>());
      tables.add(origin(key.left()).node);
      tables.add(origin(key.right()).node);
      double most = Math.min(tableRows(key.left()), tableRows(key.right()));
      combinations.merge(tables, domain(key), (a, b) -> Math.min(a * b, most));
    }
    double rows = left * right * share(others);
    for (double count : combinations.values()) {
      rows /= count;
    }
    return bounded(banded ? Math.min(rows, BAND_PARTNERS * Math.max(left, right)) : rows);
  }

  /// The share of its left rows that a SEMI or ANTI join keeps.
  double keptShare(LogicalJoin join) {
    rows(join.left());
    double partners = rows(join.right());
    double matched = 1;
    for (Predicates.Equality key : join.equalities()) {
      matched = Math.min(matched, Math.min(partners, distinct(key.right())) / domain(key));
    }
    return join.kind() == JoinKind.SEMI ? matched : Math.max(1 - matched, BLIND_SHARE);
  }

  /// The rows, before any filter, of the table that the value comes from.
  double tableRows(Expr value) {
    return origin(value).rows;
  }

  private double estimate(LogicalNode relation) {
    return switch (relation) {
      case LogicalScan scan -> scan.table().rows();
      case LogicalValues rows -> rows.rows().size();
      case LogicalFilter filter ->
          rows(filter.input())
              * switch (filter.input()) {
                case LogicalScan scan -> shareOfTable(scan, filter.conditions());
                case LogicalAggregate _ -> HAVING_SHARE;
                default -> share(filter.conditions());
              };
      case LogicalProject _, LogicalTrim _, LogicalWindow _ -> rows(relation.input());
      case LogicalSort sort -> Math.min(rows(sort.input()) - sort.offset(), (double) sort.fetch());
      case LogicalUnnest unnest -> rows(unnest.input()) * listLength(unnest);
      case LogicalUnion union -> union.inputs().stream().mapToDouble(this::rows).sum();
      case LogicalAggregate aggregate ->
          Math.min(rows(aggregate.input()), combinations(aggregate.keys()));
      case LogicalJoin join -> estimateJoin(join);
      case LogicalShare share -> rows(share.body());
      case LogicalStoreScan stored -> Objects.requireNonNull(storedRows.get(stored.store()));
      case LogicalRecurse recurse -> rows(recurse.seed()) + ROUNDS * rows(recurse.step());
    };
  }

  private static double listLength(LogicalUnnest unnest) {
    if (unnest.input() instanceof LogicalProject project
        && project.values().get(unnest.columns().getFirst()) instanceof Expr.Call series
        && Exprs.isCall(series, NestedFunctions.GENERATE_SERIES)
        && series.args().get(0) instanceof Expr.Literal(Long first, _)
        && series.args().get(1) instanceof Expr.Literal(Long last, _)) {
      double step =
          series.args().size() > 2
                  && series.args().get(2) instanceof Expr.Literal(Long given, _)
                  && given != 0
              ? (double) given
              : 1;
      return ((double) last - (double) first) / step + 1;
    }
    return LIST_LENGTH;
  }

  private double estimateJoin(LogicalJoin join) {
    double left = rows(join.left());
    double right = rows(join.right());
    return switch (join.kind()) {
      case MARK -> left;
      case SEMI, ANTI -> left * keptShare(join);
      case INNER -> matches(join);
      case LEFT -> Math.max(left, matches(join));
      case FULL -> Math.max(Math.max(left, right), matches(join));
    };
  }

  private double matches(LogicalJoin join) {
    BitSet left = join.left().gives();
    BitSet right = join.right().gives();
    List<Expr> others =
        join.conditions().stream()
            .filter(term -> Predicates.equality(term, left, right).isEmpty())
            .toList();
    return joinRows(
        rows(join.left()),
        rows(join.right()),
        join.equalities(),
        others,
        Bands.confine(others, left));
  }

  private double shareOfTable(LogicalScan scan, List<Expr> conditions) {
    Expr predicate =
        References.toColumns(
            Predicates.unwrapImplied(Exprs.and(conditions)), scan.outputs()::indexOf);
    return Selectivity.of(scan.table(), scan.positions(), predicate, hooks);
  }

  private static double share(List<Expr> conditions) {
    double share = 1;
    for (Expr condition : conditions) {
      if (!Predicates.isImplied(condition)) {
        share *= Exprs.isCall(condition, Builtin.EQUAL) ? EQUALITY_SHARE : BLIND_SHARE;
      }
    }
    return share;
  }

  private double domain(Predicates.Equality key) {
    return Math.min(distinct(key.left()), distinct(key.right()));
  }

  private double distinct(Expr value) {
    Double count = distinctValues.get(value);
    if (count == null) {
      double guess =
          value instanceof Variable
              ? origin(value).distinct.getAsDouble()
              : combinations(value.args());
      count = bounded(value instanceof Expr.Literal ? 1 : guess);
      distinctValues.put(value, count);
    }
    return count;
  }

  private double combinations(List<? extends Expr> values) {
    double product = 1;
    for (Expr value : values) {
      product = bounded(product * distinct(value));
    }
    return product;
  }

  /// That of the first column which the value reads.
  private Origin origin(Expr value) {
    return Objects.requireNonNull(origins.get(References.reads(value).nextSetBit(0)));
  }

  private void recordOrigins(LogicalNode node, double rows) {
    List<Variable> columns = node.defines();
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      DoubleSupplier distinct =
          switch (node) {
            case LogicalScan scan ->
                () ->
                    scan.table()
                        .distinctValues(scan.positions().get(position))
                        .orElse(Long.MAX_VALUE);
            case LogicalProject project ->
                () -> distinct(project.assignments().get(position).value());
            case LogicalStoreScan stored when !stored.store().perRound() ->
                () -> distinct(stored.sources().get(position));
            default -> () -> rows;
          };
      origins.putIfAbsent(
          columns.get(i).number(),
          new Origin(node, rows, () -> Math.min(rows, distinct.getAsDouble())));
    }
  }

  private static double bounded(double count) {
    return Math.clamp(count, 1, MOST_ROWS);
  }
}
