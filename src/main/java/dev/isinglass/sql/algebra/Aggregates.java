package dev.isinglass.sql.algebra;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/// Converts between [AggregateFunction] and Calcite's aggregates. `COUNT` is Calcite's own, since
/// its rules must know that it gives 0 for no rows; the others are opaque to it.
///
/// `GROUPING(…)` is no [AggregateFunction]: it stays `SqlStdOperatorTable.GROUPING`, a BIGINT.
public final class Aggregates {
  private Aggregates() {}

  /// Also reads the standard aggregates that Calcite's own rules make.
  public static AggregateFunction function(SqlAggFunction operator) {
    if (operator instanceof Opaque opaque) {
      return opaque.function;
    }
    return switch (operator.getKind()) {
      case COUNT -> GeneralAggregates.COUNT;
      case MIN -> GeneralAggregates.MIN;
      case MAX -> GeneralAggregates.MAX;
      case ANY_VALUE -> GeneralAggregates.ANY_VALUE;
      case SINGLE_VALUE -> OrderedAggregates.SINGLE_VALUE;
      default -> throw new IllegalArgumentException("Not in the normal form: " + operator);
    };
  }

  public static SqlAggFunction operator(AggregateFunction function, DataType result) {
    return function == GeneralAggregates.COUNT
        ? SqlStdOperatorTable.COUNT
        : new Opaque(function, result);
  }

  /// A call of `operator` on columns of the aggregate's input.
  ///
  /// @param filter a BOOLEAN column of the input that is never NULL, or -1
  public static AggregateCall call(
      SqlAggFunction operator,
      boolean distinct,
      List<Integer> args,
      int filter,
      RelCollation order,
      @Nullable String name) {
    return AggregateCall.create(
        SqlParserPos.ZERO,
        operator,
        distinct,
        false,
        false,
        List.of(),
        args,
        filter,
        null,
        order,
        resultType(operator),
        name);
  }

  /// The type of an operator that [#operator] made, or of `GROUPING`.
  public static RelDataType resultType(SqlAggFunction operator) {
    return operator instanceof Opaque opaque
        ? RelTypes.toRel(opaque.result)
        : RelTypes.FACTORY.createTypeWithNullability(RelTypes.toRel(DataType.BIGINT), false);
  }

  private static final class Opaque extends SqlAggFunction {
    private final AggregateFunction function;
    private final DataType result;

    Opaque(AggregateFunction function, DataType result) {
      super(
          function.key(),
          null,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.explicit(RelTypes.toRel(result)),
          null,
          null,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.OPTIONAL);
      this.function = function;
      this.result = result;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Opaque that
          && function == that.function
          && result.equals(that.result);
    }

    @Override
    public int hashCode() {
      return Objects.hash(function, result);
    }
  }
}
