package dev.isinglass.plan.logical.join;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.EqualValues;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.util.BitSets;
import org.jspecify.annotations.Nullable;

/// The leaves of a join region and the safe conditions between them. It prices joins of any two
/// disjoint parts, and finds their conditions, those that follow from others included.
final class JoinGraph {
  /// Storing a row in a hash table, where looking one up or putting one out is 1.
  private static final double STORE_COST = 4;

  /// A join tree over some of the leaves.
  record Part(BitSet leaves, LogicalNode relation, double rows, double cost) {}

  /// A value of one leaf that equals those of its class.
  private record Member(Expr value, int leaf, double tableRows) {}

  private record Condition(Expr expr, BitSet leaves) {}

  private final Estimator estimator;
  private final Map<Integer, Integer> leafOfColumn = new HashMap<>();
  private final List<List<Member>> classes = new ArrayList<>();
  private final List<Condition> others = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();

  /// For each leaf, those with which it shares an equality.
  private final List<BitSet> neighbours = new ArrayList<>();

  JoinGraph(List<LogicalNode> leaves, List<Expr> conditions, Estimator estimator) {
    this.estimator = estimator;
    List<List<Expr>> local = new ArrayList<>();
    for (LogicalNode leaf : leaves) {
      estimator.rows(leaf);
      leaf.outputs().forEach(column -> leafOfColumn.put(column.number(), local.size()));
      local.add(new ArrayList<>());
      neighbours.add(new BitSet());
    }
    EqualValues equal = new EqualValues();
    for (Expr condition : conditions) {
      BitSet read = leavesOf(condition);
      boolean pairwise =
          read.cardinality() == 2
              && isEquality(condition)
              && condition.args().stream().allMatch(side -> leavesOf(side).cardinality() == 1);
      if (read.cardinality() <= 1) {
        local.get(Math.max(0, read.nextSetBit(0))).add(condition);
      } else if (pairwise && Exprs.isCall(condition, Builtin.EQUAL)) {
        equal.equate(condition.args().get(0), condition.args().get(1));
      } else {
        others.add(new Condition(condition, read));
        if (pairwise) {
          connect(read);
        }
      }
    }
    equal.classes().forEach(values -> addClass(values, local));
    for (LogicalNode leaf : leaves) {

      LogicalNode filtered = LogicalFilter.of(leaf, local.get(parts.size()));
      parts.add(new Part(BitSets.of(parts.size()), filtered, estimator.rows(filtered), 0));
    }
  }

  static boolean isEquality(Expr condition) {
    return Exprs.isCall(condition, Builtin.EQUAL) || Exprs.isCall(condition, Builtin.NOT_DISTINCT);
  }

  /// One part for each leaf.
  List<Part> leaves() {
    return List.copyOf(parts);
  }

  BitSet leavesOf(Expr expr) {
    BitSet leaves = new BitSet();
    References.reads(expr).stream()
        .forEach(column -> leaves.set(Objects.requireNonNull(leafOfColumn.get(column))));
    return leaves;
  }

  /// The leaves that share an equality with one of these.
  BitSet neighboursOf(BitSet leaves) {
    BitSet all = new BitSet();
    leaves.stream().forEach(leaf -> all.or(neighbours.get(leaf)));
    return all;
  }

  /// @param extra conditions to apply after the graph's own
  Part join(Part first, Part second, List<Expr> extra) {
    BitSet leaves = BitSets.union(first.leaves, second.leaves);
    List<Expr> conditions = new ArrayList<>();
    List<Predicates.Equality> keys = new ArrayList<>();
    for (List<Member> members : classes) {
      Expr left = memberIn(members, first.leaves);
      Expr right = left == null ? null : memberIn(members, second.leaves);
      if (left != null && right != null) {
        conditions.add(Exprs.predicate(Builtin.EQUAL, left, right));
        keys.add(new Predicates.Equality(left, right, false));
      }
    }
    List<Expr> residual = new ArrayList<>();
    for (Condition other : others) {
      if (BitSets.contains(leaves, other.leaves)
          && !BitSets.contains(first.leaves, other.leaves)
          && !BitSets.contains(second.leaves, other.leaves)) {
        conditions.add(other.expr);
        List<Expr> sides = other.expr.args();
        if (isEquality(other.expr)
            && sides.stream().allMatch(side -> leavesOf(side).cardinality() == 1)) {
          keys.add(new Predicates.Equality(sides.get(0), sides.get(1), true));
        } else {
          residual.add(other.expr);
        }
      }
    }
    conditions.addAll(extra);
    residual.addAll(extra);
    boolean banded = !residual.isEmpty() && Bands.confine(residual, first.relation.gives());
    double rows = estimator.joinRows(first.rows, second.rows, keys, residual, banded);
    double work =
        STORE_COST * Math.min(first.rows, second.rows) + Math.max(first.rows, second.rows) + rows;
    LogicalNode relation =
        new LogicalJoin(JoinKind.INNER, first.relation, second.relation, conditions);
    return new Part(leaves, relation, rows, first.cost + second.cost + work);
  }

  /// Members are ordered by the size of their tables: the largest gains most from a dynamic filter.
  private void addClass(List<Expr> values, List<List<Expr>> local) {
    Map<Integer, Member> byLeaf = new LinkedHashMap<>();
    BitSet leaves = new BitSet();
    for (Expr value : values) {
      int leaf = leavesOf(value).nextSetBit(0);
      leaves.set(leaf);
      Member earlier =
          byLeaf.putIfAbsent(leaf, new Member(value, leaf, estimator.tableRows(value)));
      if (earlier != null) {
        local.get(leaf).add(Exprs.predicate(Builtin.EQUAL, earlier.value, value));
      }
    }
    classes.add(
        byLeaf.values().stream()
            .sorted(Comparator.comparingDouble(member -> -member.tableRows))
            .toList());
    connect(leaves);
  }

  private void connect(BitSet leaves) {
    leaves.stream().forEach(leaf -> neighbours.get(leaf).or(leaves));
  }

  private static @Nullable Expr memberIn(List<Member> members, BitSet leaves) {
    for (Member member : members) {
      if (leaves.get(member.leaf)) {
        return member.value;
      }
    }
    return null;
  }
}
