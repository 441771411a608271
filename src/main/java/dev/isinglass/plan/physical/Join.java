package dev.isinglass.plan.physical;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.pair.PairCondition;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A hash join that stores its right input and streams its left; without keys, a nested loop.
/// An index over the bounds of its condition may spare it most pairs.
///
/// Two rows match when all their keys are equal and `condition` is true.
///
/// @param condition over the left columns followed by the right ones; TRUE for none
/// @param indexing null to test every pair whose keys are equal
public record Join(
    Type type,
    PlanNode left,
    PlanNode right,
    List<Key> keys,
    Expr condition,
    List<DynamicFilter.JoinKeys> dynamicFilters,
    @Nullable Indexing indexing)
    implements PlanNode {
  public enum Type {
    /// These four give the left columns, then the right ones.
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /// Left rows with a match.
    SEMI,
    /// Left rows without a match.
    ANTI,
    /// Right rows with a match.
    RIGHT_SEMI,
    /// Right rows without a match.
    RIGHT_ANTI,
    /// Each left row and a BOOLEAN: the three-valued OR of `condition` over the right rows with
    /// equal keys, so FALSE if there are none.
    MARK
  }

  /// A left and a right column of one type.
  ///
  /// @param nullsEqual compare as `IS NOT DISTINCT FROM` does; with `=`, NULL and NaN match nothing
  public record Key(int left, int right, boolean nullsEqual) {}

  public Join {
    keys = List.copyOf(keys);
    dynamicFilters = List.copyOf(dynamicFilters);
  }

  /// A join without an index.
  public Join(
      Type type,
      PlanNode left,
      PlanNode right,
      List<Key> keys,
      Expr condition,
      List<DynamicFilter.JoinKeys> dynamicFilters) {
    this(type, left, right, keys, condition, dynamicFilters, null);
  }

  @Override
  public Schema schema() {
    return switch (type) {
      case INNER, LEFT, RIGHT, FULL -> left.schema().concat(right.schema().fields());
      case SEMI, ANTI -> left.schema();
      case RIGHT_SEMI, RIGHT_ANTI -> right.schema();
      case MARK -> left.schema().concat(List.of(new Field("mark", DataType.BOOLEAN)));
    };
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(left, right);
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return new Join(type, inputs.get(0), inputs.get(1), keys, condition, dynamicFilters, indexing);
  }

  /// What an index can work with; empty if the join is to have none.
  public Optional<PairCondition> bounds() {
    if (indexing == null || (indexing.by().equals(Expr.TRUE) && indexing.nearest() == null)) {
      return Optional.empty();
    }
    Nearest nearest = indexing.nearest();
    return Optional.of(
            PairCondition.of(
                Exprs.conjuncts(indexing.by()),
                nearest == null ? null : nearest.distance(),
                leftColumns(),
                !keys.isEmpty()))
        .filter(pairs -> nearest != null || !pairs.sources().isEmpty());
  }

  public BitSet leftColumns() {
    BitSet columns = new BitSet();
    columns.set(0, left.schema().size());
    return columns;
  }
}
