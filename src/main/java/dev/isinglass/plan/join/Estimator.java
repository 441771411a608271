package dev.isinglass.plan.join;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relation.Stored;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.physical.Store;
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
  private static final double LIST_LENGTH = 5;
  private static final double ROUNDS = 10;
  private static final double MOST_ROWS = 1e100;

  /// Where a column comes from: a table, or a node that makes new values.
  private record Origin(Relation node, double rows, DoubleSupplier distinct) {}

  private final boolean hooks;
  private final IdentityHashMap<Relation, Double> known = new IdentityHashMap<>();
  private final Map<Integer, Origin> origins = new HashMap<>();
  private final Map<Expr, Double> distinctValues = new HashMap<>();
  private final Map<Store, Double> storedRows = new HashMap<>();

  /// Makes an estimator for one query.
  ///
  /// @param hooks whether plugins' bounds hooks may be asked
  public Estimator(boolean hooks) {
    this.hooks = hooks;
  }

  /// At least 1.
  public double rows(Relation relation) {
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

  /// Learns what the node holds for [Stored] nodes below it, before [#rows] is asked about those.
  public void introduce(Relation node) {
    if (node instanceof With with) {
      storedRows.put(with.store(), rows(with.definition()));
    } else if (node instanceof Recursion recursion) {
      storedRows.put(recursion.latest(), rows(recursion.seed()));
    }
  }

  /// The rows of an inner join. [#rows] must have seen the relations whose columns it reads.
  double joinRows(double left, double right, List<Predicates.Equality> keys, List<Expr> others) {
    // The parts of a composite key are not independent: two tables share no more combinations than
    // the smaller has rows.
    Map<Set<Relation>, Double> combinations = new HashMap<>();
    for (Predicates.Equality key : keys) {
      Set<Relation> tables = Collections.newSetFromMap(new IdentityHashMap<>());
      tables.add(origin(key.left()).node);
      tables.add(origin(key.right()).node);
      double most = Math.min(tableRows(key.left()), tableRows(key.right()));
      combinations.merge(tables, domain(key), (a, b) -> Math.min(a * b, most));
    }
    double rows = left * right * share(others);
    for (double count : combinations.values()) {
      rows /= count;
    }
    return bounded(rows);
  }

  /// The share of its left rows that a SEMI or ANTI join keeps.
  double keptShare(Pair pair) {
    rows(pair.left());
    double partners = rows(pair.right());
    double matched = 1;
    for (Predicates.Equality key : keys(pair)) {
      matched = Math.min(matched, Math.min(partners, distinct(key.right())) / domain(key));
    }
    return pair.kind() == JoinKind.SEMI ? matched : Math.max(1 - matched, BLIND_SHARE);
  }

  /// The rows, before any filter, of the table that the value comes from.
  double tableRows(Expr value) {
    return origin(value).rows;
  }

  private double estimate(Relation relation) {
    return switch (relation) {
      case Read read -> read.table().rows();
      case Rows rows -> rows.rows().size();
      case Where(Read read, var conditions) -> rows(read) * shareOfTable(read, conditions);
      case Where(Group group, var _) -> rows(group) * HAVING_SHARE;
      case Where(var input, var conditions) -> rows(input) * share(conditions);
      case Compute _, Keep _, Over _ -> rows(relation.inputs().getFirst());
      case Order order -> Math.min(rows(order.input()) - order.offset(), (double) order.fetch());
      case Flatten flatten -> rows(flatten.input()) * LIST_LENGTH;
      case Concat concat -> concat.branches().stream().mapToDouble(this::rows).sum();
      case Group group -> Math.min(rows(group.input()), combinations(group.keys()));
      case Pair pair -> estimateJoin(pair);
      case With with -> rows(with.body());
      case Stored stored -> Objects.requireNonNull(storedRows.get(stored.store()));
      case Recursion recursion -> rows(recursion.seed()) + ROUNDS * rows(recursion.step());
    };
  }

  private double estimateJoin(Pair pair) {
    double left = rows(pair.left());
    double right = rows(pair.right());
    return switch (pair.kind()) {
      case MARK -> left;
      case SEMI, ANTI -> left * keptShare(pair);
      case INNER -> matches(pair);
      case LEFT -> Math.max(left, matches(pair));
      case FULL -> Math.max(Math.max(left, right), matches(pair));
    };
  }

  private double matches(Pair pair) {
    BitSet left = Relations.gives(pair.left());
    BitSet right = Relations.gives(pair.right());
    List<Expr> others =
        pair.conditions().stream()
            .filter(term -> Predicates.equality(term, left, right).isEmpty())
            .toList();
    return joinRows(rows(pair.left()), rows(pair.right()), keys(pair), others);
  }

  private static List<Predicates.Equality> keys(Pair pair) {
    BitSet left = Relations.gives(pair.left());
    BitSet right = Relations.gives(pair.right());
    return pair.conditions().stream()
        .flatMap(term -> Predicates.equality(term, left, right).stream())
        .toList();
  }

  private double shareOfTable(Read read, List<Expr> conditions) {
    List<Integer> numbers = Relations.indexes(read.outputs());
    Expr predicate = Exprs.remap(Predicates.unwrapImplied(Exprs.and(conditions)), numbers::indexOf);
    return Selectivity.of(read.table(), read.positions(), predicate, hooks);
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
          value instanceof Column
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
    return Objects.requireNonNull(origins.get(Exprs.columns(value).nextSetBit(0)));
  }

  private void recordOrigins(Relation node, double rows) {
    List<Column> columns = Properties.defines(node);
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      DoubleSupplier distinct =
          switch (node) {
            case Read read ->
                () ->
                    read.table()
                        .distinctValues(read.positions().get(position))
                        .orElse(Long.MAX_VALUE);
            case Compute compute -> () -> distinct(compute.assignments().get(position).value());
            case Stored stored when !stored.store().perRound() ->
                () -> distinct(stored.sources().get(position));
            default -> () -> rows;
          };
      origins.putIfAbsent(
          columns.get(i).index(),
          new Origin(node, rows, () -> Math.min(rows, distinct.getAsDouble())));
    }
  }

  private static double bounded(double count) {
    return Math.clamp(count, 1, MOST_ROWS);
  }
}
