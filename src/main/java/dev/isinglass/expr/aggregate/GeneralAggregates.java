package dev.isinglass.expr.aggregate;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.TypeRule.unchanged;
import static dev.isinglass.expr.aggregate.AggregateFunction.aggregate;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.expr.ArithmeticRules;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.TypeRule;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;

/// Counts, sums, extremes, and folds of truths and bits.
public final class GeneralAggregates {
  static final TypeRule SAME = arity(1, args -> unchanged(args, args.getFirst().type()));
  private static final TypeRule TRUTH = fixed(BOOLEAN, BOOLEAN);

  public static final AggregateFunction SUM =
      aggregate("sum(x)", "The sum.", ofNumber(GeneralAggregates::sumType))
          .failsIf(types -> types.stream().anyMatch(GeneralAggregates::isNearlyAsWideAsItsSum))
          .repeatableIf(result -> !result.kind().isFloat())
          .rollsUp()
          .folds((types, memory) -> total(types.getFirst(), false, memory));

  /// Rows in which no argument is NULL; every row if there is no argument.
  public static final AggregateFunction COUNT =
      aggregate(
              "count(* or a)",
              "The rows, or those where a is not NULL.",
              args -> unchanged(args, BIGINT))
          .neverFails()
          .repeatable()
          .rollsUpBy(SUM)
          .folds((_, memory) -> new Count(memory));

  public static final AggregateFunction AVG =
      aggregate("avg|mean(x)", "The mean.", ofNumber(_ -> DOUBLE))
          .neverFails()
          .folds((types, memory) -> total(types.getFirst(), true, memory));

  public static final AggregateFunction MIN =
      aggregate("min(a)", "The smallest value.", SAME)
          .neverFails()
          .repeatable()
          .rollsUp()
          .keepsLeast();

  public static final AggregateFunction MAX =
      aggregate("max(a)", "The largest value.", SAME)
          .neverFails()
          .repeatable()
          .rollsUp()
          .keepsGreatest();

  /// The least is as good as any, and is the same whichever worker saw what.
  public static final AggregateFunction ANY_VALUE =
      aggregate("any_value(a)", "Some value that is not NULL.", SAME).neverFails().keepsLeast();

  public static final List<AggregateFunction> ALL =
      List.of(
          SUM,
          COUNT,
          AVG,
          MIN,
          MAX,
          ANY_VALUE,
          aggregate("bool_and|every(a)", "True if all are.", TRUTH)
              .neverFails()
              .repeatable()
              .rollsUp()
              .keepsLeast(),
          aggregate("bool_or(a)", "True if any is.", TRUTH)
              .neverFails()
              .repeatable()
              .rollsUp()
              .keepsGreatest(),
          bits("bit_and(n)", "The bits set in all.", (a, b) -> a & b),
          bits("bit_or(n)", "The bits set in any.", (a, b) -> a | b),
          bits("bit_xor(n)", "The bits set in an odd number.", (a, b) -> a ^ b));

  private GeneralAggregates() {}

  private static AggregateFunction bits(String usage, String description, LongBinaryOperator fold) {
    return aggregate(usage, description, arity(1, ArithmeticRules::integers))
        .neverFails()
        .folds((_, memory) -> new BitFold(fold, memory));
  }

  private static Accumulator.Mergeable total(DataType type, boolean average, Memory memory) {
    return type.kind().isFloat()
        ? new FloatSum(average, memory)
        : new ExactSum(type, average, memory);
  }

  private static boolean isNearlyAsWideAsItsSum(DataType type) {
    return type.equals(BIGINT) || type.kind() == Kind.INTERVAL || type.layout() == Layout.INT128;
  }

  /// One number, which keeps its type.
  private static TypeRule ofNumber(UnaryOperator<DataType> result) {
    return arity(
        1,
        args -> {
          DataType type = ArithmeticRules.numberType(args.getFirst());
          return type.kind().isNumeric() ? Signature.of(result.apply(type), type) : null;
        });
  }

  private static DataType sumType(DataType type) {
    if (type.kind() == Kind.DECIMAL) {
      return DataType.decimal(DataType.MAX_DECIMAL_DIGITS, type.scale());
    }
    return type.kind().isFloat() ? DOUBLE : BIGINT;
  }
}
