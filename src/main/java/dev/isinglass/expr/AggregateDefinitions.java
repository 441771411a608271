package dev.isinglass.expr;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.accepting;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.TypeRule.unchanged;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.util.function.UnaryOperator;

/// The table of aggregates.
final class AggregateDefinitions {
  private static final TypeRule SAME = arity(1, args -> unchanged(args, args.getFirst().type()));
  private static final TypeRule TRUTH = fixed(BOOLEAN, BOOLEAN);
  private static final TypeRule BITS = arity(1, ArithmeticRules::integers);
  private static final TypeRule OF_ONE = fixed(DOUBLE, DOUBLE);
  private static final TypeRule OF_TWO = fixed(DOUBLE, DOUBLE, DOUBLE);

  private AggregateDefinitions() {}

  static Definition of(AggregateFunction function) {
    return switch (function) {
      case COUNT ->
          new Definition(
              "count(* or a)",
              "The rows, or those where a is not NULL.",
              args -> unchanged(args, BIGINT));
      case SUM -> new Definition("sum(x)", "The sum.", ofNumber(AggregateDefinitions::sumType));
      case AVG -> new Definition("avg|mean(x)", "The mean.", ofNumber(_ -> DOUBLE));
      case MIN -> new Definition("min(a)", "The smallest value.", SAME);
      case MAX -> new Definition("max(a)", "The largest value.", SAME);
      case BOOL_AND -> new Definition("bool_and|every(a)", "True if all are.", TRUTH);
      case BOOL_OR -> new Definition("bool_or(a)", "True if any is.", TRUTH);
      case BIT_AND -> new Definition("bit_and(n)", "The bits set in all.", BITS);
      case BIT_OR -> new Definition("bit_or(n)", "The bits set in any.", BITS);
      case BIT_XOR -> new Definition("bit_xor(n)", "The bits set in an odd number.", BITS);
      case FIRST -> new Definition("first(a ORDER BY key, …)", "The value of the first row.", SAME);
      case ANY_VALUE -> new Definition("any_value(a)", "Some value that is not NULL.", SAME);
      case SINGLE_VALUE -> new Definition("(SELECT a …)", "A subquery's only value.", SAME);
      case VAR_POP -> new Definition("var_pop(x)", "The population variance.", OF_ONE);
      case VAR_SAMP -> new Definition("var_samp|variance(x)", "The sample variance.", OF_ONE);
      case STDDEV_POP ->
          new Definition("stddev_pop(x)", "The population standard deviation.", OF_ONE);
      case STDDEV_SAMP ->
          new Definition("stddev_samp|stddev(x)", "The sample standard deviation.", OF_ONE);
      case COVAR_POP -> new Definition("covar_pop(y, x)", "The population covariance.", OF_TWO);
      case COVAR_SAMP -> new Definition("covar_samp(y, x)", "The sample covariance.", OF_TWO);
      case CORR -> new Definition("corr(y, x)", "The correlation coefficient.", OF_TWO);
      case REGR_SLOPE ->
          new Definition("regr_slope(y, x)", "The slope of the least-squares line.", OF_TWO);
      case REGR_INTERCEPT ->
          new Definition("regr_intercept(y, x)", "Where that line meets x = 0.", OF_TWO);
      case REGR_R2 -> new Definition("regr_r2(y, x)", "The square of the correlation.", OF_TWO);
      case REGR_AVGX -> new Definition("regr_avgx(y, x)", "The mean of x.", OF_TWO);
      case REGR_AVGY -> new Definition("regr_avgy(y, x)", "The mean of y.", OF_TWO);
      case REGR_SXX ->
          new Definition("regr_sxx(y, x)", "The sum of squares of x about its mean.", OF_TWO);
      case REGR_SYY ->
          new Definition("regr_syy(y, x)", "The sum of squares of y about its mean.", OF_TWO);
      case REGR_SXY ->
          new Definition("regr_sxy(y, x)", "The sum of products about the means.", OF_TWO);
      case PERCENTILE_CONT ->
          new Definition(
              "percentile_cont|quantile_cont(x, fraction)", "A percentile, interpolated.", OF_TWO);
      case PERCENTILE_DISC ->
          new Definition(
              "percentile_disc|quantile_disc(a, fraction)",
              "The first value at or above a percentile.",
              arity(
                  2,
                  args -> accepting(args, args.getFirst().type(), args.getFirst().type(), DOUBLE)));
      case MODE -> new Definition("mode(a)", "The most frequent value.", SAME);
      case STRING_AGG ->
          new Definition(
              "string_agg(a [, separator])",
              "The values joined.",
              arity(
                  2,
                  args ->
                      Coercion.accepts(VARCHAR, args.get(1)) ? GenericRules.asText(args) : null));
      case ARRAY_AGG ->
          new Definition(
              "array_agg|list(a)",
              "The list of values, NULLs included.",
              arity(1, args -> unchanged(args, DataType.list(args.getFirst().type()))));
    };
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
