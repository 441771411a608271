package dev.isinglass.sql.scope;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.util.ImmutableBitSet;

/// A GROUP BY clause.
///
/// @param keys all distinct
/// @param sets positions in `keys`; one set of all of them, unless there are GROUPING SETS
public record GroupBy(List<Expr> keys, List<ImmutableBitSet> sets) {
  /// All rows in one group.
  public static final GroupBy WHOLE = new GroupBy(List.of(), List.of(ImmutableBitSet.of()));

  private static final int MOST_SETS = 4096;

  /// Binds the clause.
  ///
  /// @param key binds one item, which may be an alias or a position
  public static GroupBy bind(
      Environment environment, SqlNodeList clause, Function<SqlNode, Expr> key) {
    boolean distinct = clause.size() == 1 && clause.get(0).getKind() == SqlKind.GROUP_BY_DISTINCT;
    Sets expansion = new Sets(key);
    List<ImmutableBitSet> sets =
        environment.at(
            clause,
            () ->
                expansion.product(distinct ? ((SqlCall) clause.get(0)).getOperandList() : clause));
    List<ImmutableBitSet> unique = ImmutableBitSet.ORDERING.sortedCopy(Set.copyOf(sets));
    if (!distinct && unique.size() < sets.size()) {
      throw environment.unsupported(
          clause, "Listing a grouping set twice, without GROUP BY DISTINCT,");
    }
    return new GroupBy(List.copyOf(expansion.keys.keySet()), unique);
  }

  /// One set of all these keys.
  public static GroupBy of(List<Expr> keys) {
    return new GroupBy(keys, List.of(ImmutableBitSet.range(keys.size())));
  }

  public static String ungrouped(String column) {
    return "Column " + column + " must appear in GROUP BY or be used in an aggregate";
  }

  /// Spells out ROLLUP, CUBE and nested GROUPING SETS.
  private static final class Sets {
    private final Map<Expr, Integer> keys = new LinkedHashMap<>();
    private final Function<SqlNode, Expr> key;

    Sets(Function<SqlNode, Expr> key) {
      this.key = key;
    }

    List<ImmutableBitSet> product(List<SqlNode> items) {
      List<ImmutableBitSet> sets = WHOLE.sets;
      for (SqlNode item : items) {
        sets = cross(sets, alternatives(item));
      }
      return sets;
    }

    private List<ImmutableBitSet> alternatives(SqlNode item) {
      List<ImmutableBitSet> sets = new ArrayList<>();
      switch (item.getKind()) {
        case GROUPING_SETS -> {
          for (SqlNode part : ((SqlCall) item).getOperandList()) {
            sets.addAll(alternatives(part));
            checkCount(sets.size());
          }
        }
        case ROLLUP -> {
          sets.add(ImmutableBitSet.of());
          ((SqlCall) item)
              .getOperandList()
              .forEach(part -> sets.add(sets.getLast().union(set(part))));
        }
        case CUBE -> {
          List<ImmutableBitSet> cube = WHOLE.sets;
          for (SqlNode part : ((SqlCall) item).getOperandList()) {
            cube = cross(cube, List.of(ImmutableBitSet.of(), set(part)));
          }
          sets.addAll(cube);
        }
        default -> sets.add(set(item));
      }
      return sets;
    }

    /// One key, `(a, b)` or `()`.
    private ImmutableBitSet set(SqlNode item) {
      if (item instanceof SqlNodeList) {
        return ImmutableBitSet.of();
      }
      if (item.getKind() == SqlKind.ROW) {
        return ImmutableBitSet.union(
            ((SqlCall) item).getOperandList().stream().map(this::set).toList());
      }
      return ImmutableBitSet.of(keys.computeIfAbsent(key.apply(item), _ -> keys.size()));
    }

    private static List<ImmutableBitSet> cross(
        List<ImmutableBitSet> left, List<ImmutableBitSet> right) {
      checkCount((long) left.size() * right.size());
      return left.stream().flatMap(set -> right.stream().map(set::union)).toList();
    }

    private static void checkCount(long sets) {
      if (sets > MOST_SETS) {
        throw new IsinglassException(ErrorCode.LIMIT, "More than " + MOST_SETS + " grouping sets");
      }
    }
  }
}
