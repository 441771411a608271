package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.util.List;

/// What the planner must know before it moves, copies or reorders an expression.
public final class Traits {
  /// The [#cost] of a call that runs on boxed values, or in a plugin.
  public static final int COSTLY = 50;

  private Traits() {}

  /// Whether some row could raise an error. False is a promise; true may be cautious.
  public static boolean canFail(Expr expr) {
    return Exprs.contains(
        expr,
        node ->
            node instanceof Expr.Call call ? canFailItself(call) : node instanceof Expr.PluginCall);
  }

  /// Roughly the work for one row, where comparing two numbers is 1.
  public static int cost(Expr expr) {
    long cost =
        switch (expr) {
          case Expr.Column _, Expr.Literal _ -> 0;
          case Expr.Call call -> ownCost(call);
          case Expr.PluginCall _ -> COSTLY;
        };
    for (Expr arg : expr.args()) {
      cost += cost(arg);
    }
    return (int) Math.min(cost, Integer.MAX_VALUE);
  }

  /// As [#canFail], for the call alone, whatever its arguments may raise.
  public static boolean canFailItself(Expr.Call call) {
    List<Expr> args = call.args();
    DataType type = call.type();
    return switch (call.function()) {
      case AND,
          OR,
          NOT,
          EQUAL,
          NOT_EQUAL,
          LESS,
          LESS_OR_EQUAL,
          GREATER,
          GREATER_OR_EQUAL,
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
          TRY_CAST,
          IMPLIED,
          SIGN,
          FLOOR,
          CEIL,
          EXP,
          SIN,
          COS,
          TAN,
          COT,
          ATAN,
          ATAN2,
          SINH,
          COSH,
          TANH,
          ASINH,
          SIND,
          COSD,
          TAND,
          ATAND,
          ATAN2D,
          CBRT,
          DEGREES,
          RADIANS,
          PI,
          BITWISE_AND,
          BITWISE_OR,
          BITWISE_XOR,
          IS_NAN,
          IS_FINITE,
          IS_INFINITE,
          RANDOM,
          STRPOS,
          BTRIM,
          LTRIM,
          RTRIM,
          UPPER,
          LOWER,
          LENGTH,
          OCTET_LENGTH,
          LEFT,
          RIGHT,
          TRANSLATE,
          STARTS_WITH,
          ENDS_WITH,
          CONTAINS,
          REVERSE,
          INITCAP,
          ASCII,
          TO_HEX,
          MD5,
          SHA256,
          EXTRACT,
          FIELD,
          ITEM,
          MAKE_LIST,
          MAKE_STRUCT,
          CARDINALITY,
          ARRAY_LENGTH,
          ARRAY_POSITION,
          ARRAY_CONTAINS,
          SLICE,
          ARRAY_HAS_ALL,
          ARRAY_HAS_ANY,
          ARRAY_REMOVE,
          ARRAY_SORT,
          SORT_KEY,
          MAP_KEYS,
          MAP_VALUES ->
          false;
      case CAST -> !Casts.isTotal(args.getFirst().type(), type);
      case ADD, SUBTRACT, MULTIPLY -> !type.kind().isFloat() && !hasRoomForAnyResult(type);
      case DIVIDE, MODULO ->
          !type.kind().isFloat() && !(type.kind().isInteger() && isAtLeast(args.get(1), 1));
      case NEGATE, ABS -> !type.kind().isFloat() && type.kind() != Kind.DECIMAL;
      case ROUND, TRUNC -> !type.kind().isFloat() && !hasRoomForAnyResult(type);
      case POWER ->
          !(args.get(1) instanceof Expr.Literal(Double power, DataType _)
              && power >= 0
              && power == Math.rint(power));
      case SUBSTRING -> args.size() == 3 && !isAtLeast(args.get(2), 0);
      case LIKE, ILIKE ->
          args.size() == 3
              || !(args.get(1) instanceof Expr.Literal(String pattern, DataType _))
              || pattern.endsWith("\\");
      default -> true;
    };
  }

  /// Result types grow with their operands until they reach 38 digits.
  private static boolean hasRoomForAnyResult(DataType type) {
    return type.kind() == Kind.DECIMAL && type.precision() < DataType.MAX_DECIMAL_DIGITS;
  }

  private static boolean isAtLeast(Expr expr, long least) {
    return expr instanceof Expr.Literal(Long value, DataType _) && value >= least;
  }

  private static int ownCost(Expr.Call call) {
    int widest = widthCost(call.type());
    for (Expr arg : call.args()) {
      widest = Math.max(widest, widthCost(arg.type()));
    }
    return switch (call.function()) {
      case IMPLIED, IS_NULL, IS_NOT_NULL -> 0;
      case AND,
          OR,
          NOT,
          EQUAL,
          NOT_EQUAL,
          LESS,
          LESS_OR_EQUAL,
          GREATER,
          GREATER_OR_EQUAL,
          NOT_DISTINCT,
          IS_TRUE,
          IS_FALSE,
          ADD,
          SUBTRACT,
          MULTIPLY,
          NEGATE,
          ABS,
          SIGN,
          FLOOR,
          CEIL,
          DEGREES,
          RADIANS,
          IS_NAN,
          IS_FINITE,
          IS_INFINITE,
          BITWISE_AND,
          BITWISE_OR,
          BITWISE_XOR,
          OCTET_LENGTH,
          STARTS_WITH,
          ENDS_WITH ->
          widest;
      case CAST, TRY_CAST -> widest >= widthCost(DataType.VARCHAR) ? COSTLY : widest;
      case IN,
          BETWEEN,
          CASE,
          COALESCE,
          NULLIF,
          GREATEST,
          LEAST,
          DIVIDE,
          MODULO,
          DIV,
          ROUND,
          TRUNC,
          SQRT,
          RANDOM,
          DATE_BIN,
          EXTRACT,
          DATE_TRUNC,
          LIKE,
          CONTAINS,
          STRPOS,
          LENGTH,
          SUBSTRING,
          LEFT,
          RIGHT,
          BTRIM,
          LTRIM,
          RTRIM,
          UPPER,
          LOWER,
          CONCATENATE ->
          4 * widest;
      case POWER,
          EXP,
          LN,
          LOG,
          LOG10,
          LOG2,
          SIN,
          COS,
          TAN,
          COT,
          ASIN,
          ACOS,
          ATAN,
          ATAN2,
          SINH,
          COSH,
          TANH,
          ASINH,
          ACOSH,
          ATANH,
          SIND,
          COSD,
          TAND,
          ASIND,
          ACOSD,
          ATAND,
          ATAN2D,
          CBRT ->
          20;
      default -> 2 * COSTLY;
    };
  }

  private static int widthCost(DataType type) {
    return switch (type.layout()) {
      case BYTE, INT32, INT64, FLOAT32, FLOAT64 -> 1;
      case INT128 -> 3;
      case BYTES -> 5;
      case OBJECT -> COSTLY;
    };
  }
}
