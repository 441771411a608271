package dev.isinglass.exec.scalar;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.VectorKernel;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.expr.number.Arithmetic;
import dev.isinglass.expr.text.RegexFunctions;
import dev.isinglass.expr.text.Searches;
import dev.isinglass.expr.text.TextKernels;
import dev.isinglass.expr.time.TimeArithmetic;

/// The implementations of the operators whose arguments are all evaluated.
final class OperatorKernels {
  private OperatorKernels() {}

  static Implementation of(Builtin operator, Expr.Call call) {
    return switch (operator) {
      case AND,
          OR,
          NOT_DISTINCT,
          IN,
          BETWEEN,
          IS_NULL,
          IS_NOT_NULL,
          IS_TRUE,
          IS_FALSE,
          CASE,
          COALESCE,
          NULLIF,
          GREATEST,
          LEAST,
          TRY,
          IMPLIED ->
          throw Errors.unexpected(call);
      case NOT -> Implementation.fast(VectorKernel.unary(ComparisonKernels::not));
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          Implementation.fast(ComparisonKernels.of(operator, call));
      case CAST, TRY_CAST -> CastKernels.of(call);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE ->
          call.args().stream().allMatch(arg -> arg.type().kind().isNumeric())
              ? Arithmetic.of(operator, call)
              : TimeArithmetic.of(operator, call);
      case LIKE -> Implementation.fast(new Searches(Searches.Mode.LIKE, call));
      case ILIKE -> Implementation.fast(new Searches(Searches.Mode.LIKE_IN_ANY_CASE, call));
      case SIMILAR_TO -> Implementation.inPlace(RegexFunctions.similarTo());
      case CONCATENATE ->
          call.type().kind() == Kind.LIST
              ? NestedFunctions.operator(operator, call)
              : Implementation.fast(TextKernels::concatenate);
      case FIELD, ITEM, SLICE, MAKE_LIST, MAKE_STRUCT, SORT_KEY ->
          NestedFunctions.operator(operator, call);
    };
  }
}
