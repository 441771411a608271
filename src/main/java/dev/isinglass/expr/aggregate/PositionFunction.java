package dev.isinglass.expr.aggregate;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.fixed;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.TypeRule;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The functions of a row's position in its window, as against aggregates over its frame.
@SuppressWarnings("ImmutableEnumChecker")
public enum PositionFunction {
  ROW_NUMBER("row_number()", "The row's place in its partition, from 1.", fixed(BIGINT)),
  RANK("rank()", "The row number of the first peer.", fixed(BIGINT)),
  DENSE_RANK("dense_rank()", "As rank, without gaps.", fixed(BIGINT)),
  PERCENT_RANK("percent_rank()", "The rank, from 0 to 1.", fixed(DOUBLE)),
  CUME_DIST("cume_dist()", "The share of rows up to the last peer.", fixed(DOUBLE)),
  NTILE("ntile(n)", "Which of n equal buckets holds the row.", fixed(BIGINT, BIGINT)),
  LAG(
      "lag(a [, rows [, default]])",
      "The value of an earlier row.",
      arity(1, 3, PositionFunction::ofValue)),
  LEAD(
      "lead(a [, rows [, default]])",
      "The value of a later row.",
      arity(1, 3, PositionFunction::ofValue)),
  FIRST_VALUE(
      "first_value(a)", "The value of the frame's first row.", arity(1, PositionFunction::ofValue)),
  LAST_VALUE(
      "last_value(a)", "The value of the frame's last row.", arity(1, PositionFunction::ofValue)),
  NTH_VALUE(
      "nth_value(a, n)", "The value of the frame's nth row.", arity(2, PositionFunction::ofValue));

  private final Declaration declaration;

  PositionFunction(String usage, String description, TypeRule types) {
    this.declaration = new Declaration(usage, description, types);
  }

  /// By its name in lower case.
  public static Optional<PositionFunction> find(String name) {
    return Stream.of(values()).filter(it -> it.declaration.names().contains(name)).findFirst();
  }

  public Declaration declaration() {
    return declaration;
  }

  /// Whether it gives the value of another row, and so can skip NULLs.
  public boolean givesValue() {
    return compareTo(LAG) >= 0;
  }

  /// Whether rows that tie in the window's order get the same result.
  public boolean isSameForPeers() {
    return this != ROW_NUMBER && compareTo(NTILE) < 0;
  }

  public boolean canFail() {
    return this == NTILE || this == NTH_VALUE;
  }

  /// `(value [, rows [, default]])`
  private static @Nullable Signature ofValue(List<Expr> args) {
    DataType type =
        args.size() == 3
            ? Coercion.common(List.of(args.getFirst(), args.getLast())).orElse(null)
            : args.getFirst().type();
    return type == null
        ? null
        : TypeRule.accepting(
            args, type, Arrays.copyOf(new DataType[] {type, BIGINT, type}, args.size()));
  }
}
