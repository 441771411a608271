package dev.isinglass.sql.scope;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.calcite.util.ImmutableBitSet;

/// A GROUP BY clause.
///
/// @param keys all distinct
/// @param sets positions in `keys`; one set of all of them, unless there are GROUPING SETS
public record GroupBy(List<Expr> keys, List<ImmutableBitSet> sets) {
  /// All rows in one group.
  public static final GroupBy WHOLE = of(List.of());

  private static final int MOST_SETS = 4096;

  /// Binds the clause.
  ///
  /// @param key binds one item, which may be an alias or a position
  public static GroupBy bind(
      Environment environment, Syntax.Operation clause, Function<Syntax, Expr> key) {
    Map<Expr, Integer> keys = new LinkedHashMap<>();
    ToIntFunction<Syntax> position =
        item -> keys.computeIfAbsent(key.apply(item), _ -> keys.size());
    List<ImmutableBitSet> sets = environment.at(clause, () -> sets(clause, position));
    List<ImmutableBitSet> unique = ImmutableBitSet.ORDERING.sortedCopy(Set.copyOf(sets));
    if (!clause.is("DISTINCT") && unique.size() < sets.size()) {
      throw environment.unsupported(
          clause, "Listing a grouping set twice, without GROUP BY DISTINCT,");
    }
    return new GroupBy(List.copyOf(keys.keySet()), unique);
  }

  /// One set of all these keys.
  public static GroupBy of(List<Expr> keys) {
    return new GroupBy(keys, List.of(ImmutableBitSet.range(keys.size())));
  }

  public static String ungrouped(String column) {
    return "Column " + column + " must appear in GROUP BY or be used in an aggregate";
  }

  /// Spells out ROLLUP, CUBE and nested GROUPING SETS.
  private static List<ImmutableBitSet> sets(Syntax item, ToIntFunction<Syntax> position) {
    if (!item.is("", "DISTINCT", "ROW", "SETS", "ROLLUP", "CUBE")) {
      return List.of(ImmutableBitSet.of(position.applyAsInt(item)));
    }
    List<ImmutableBitSet> sets = new ArrayList<>(item.is("SETS") ? List.of() : WHOLE.sets);
    for (Syntax part : ((Syntax.Operation) item).operands()) {
      List<ImmutableBitSet> more = sets(part, position);
      if (item.is("SETS")) {
        sets.addAll(more);
      } else if (item.is("ROLLUP")) {
        sets.add(sets.getLast().union(more.getFirst()));
      } else {
        List<ImmutableBitSet> choices =
            item.is("CUBE") ? List.of(ImmutableBitSet.of(), more.getFirst()) : more;
        sets =
            sets.stream()
                .flatMap(set -> choices.stream().map(set::union))
                .limit(MOST_SETS + 1)
                .toList();
      }
      if (sets.size() > MOST_SETS) {
        throw new IsinglassException(ErrorCode.LIMIT, "More than " + MOST_SETS + " grouping sets");
      }
    }
    return sets;
  }
}
