package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes expressions as SQL for plans and reports, with only the parentheses that they need.
public final class SqlText {
  /// The words that are keywords wherever they stand.
  public static final Set<String> RESERVED =
      Set.of(
          """
          ALL AND ANY AS ASC ASYMMETRIC BETWEEN CASE CROSS DESC DISTINCT ELSE END EXCEPT FALSE FETCH
          FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT IS JOIN LATERAL LIKE LIMIT NATURAL NOT NULL
          OFFSET ON OR ORDER OUTER QUALIFY SELECT SOME SYMMETRIC THEN TRUE UNION USING WHEN WHERE
          WINDOW WITH\
          """
              .split("\\s+"));

  /// Others that a bare name of a table would be taken for.
  public static final Set<String> MISREAD =
      Set.of("COLLATE", "FOR", "INTO", "ISNULL", "LEFT", "NOTNULL", "RIGHT", "TABLESAMPLE");

  /// From the loosest to the tightest.
  private enum Binding {
    OR,
    AND,
    NOT,
    COMPARISON,
    CONCATENATION,
    SUM,
    PRODUCT,
    SIGN,
    ATOM
  }

  private final IntFunction<String> columns;

  private SqlText(IntFunction<String> columns) {
    this.columns = columns;
  }

  /// The text of an expression over columns with these names.
  public static String of(Expr expr, List<String> columns) {
    return of(expr, index -> identifier(columns.get(index)));
  }

  /// The text of an expression, where `columns` gives each column's text, to be used as it is.
  public static String of(Expr expr, IntFunction<String> columns) {
    return new SqlText(columns).write(expr);
  }

  /// A name, quoted unless it is a plain word and no keyword.
  public static String identifier(String name) {
    String word = name.toUpperCase(Locale.ROOT);
    return name.matches("[A-Za-z_][A-Za-z0-9_$]*")
            && !RESERVED.contains(word)
            && !MISREAD.contains(word)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String literal(@Nullable Object value, DataType type) {
    boolean struct = type.kind() == Kind.STRUCT;
    return switch (value) {
      case null -> "NULL";
      case Boolean truth -> truth ? "TRUE" : "FALSE";
      case Double real when !Double.isFinite(real) -> "CAST('" + real + "' AS " + type + ")";
      case Number _ -> ValueText.of(value, type);
      case String text -> ValueText.quote(text);
      case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
      case List<?> items ->
          IntStream.range(0, items.size())
              .mapToObj(i -> literal(items.get(i), type.item(i)))
              .collect(Collectors.joining(", ", struct ? "ROW(" : "ARRAY[", struct ? ")" : "]"));
      default -> keyword(type.kind()) + " '" + ValueText.of(value, type) + "'";
    };
  }

  private static String keyword(Kind kind) {
    return kind == Kind.TIMESTAMP_TZ
        ? "TIMESTAMP WITH TIME ZONE"
        : kind == Kind.INTERVAL_MONTHS ? "INTERVAL" : kind.name();
  }

  private String write(Expr expr) {
    return switch (expr) {
      case Expr.Column column -> columns.apply(column.index());
      case Expr.Variable variable -> columns.apply(variable.number());
      case Expr.Literal literal -> literal(literal.value(), literal.type());
      case Expr.Call call ->
          call.function() instanceof Builtin operator ? operator(operator, call) : byName(call);
    };
  }

  private String byName(Expr.Call call) {
    return call.function().sqlName() + "(" + list(call.args()) + ")";
  }

  private String operator(Builtin function, Expr.Call call) {
    List<Expr> args = call.args();

    String symbol = symbol(function);
    if (symbol != null) {
      boolean pattern = binding(call) == Binding.COMPARISON && args.size() == 3;
      return IntStream.range(1, args.size())
          .mapToObj(i -> (pattern && i == 2 ? " ESCAPE " : " " + symbol + " ") + operand(call, i))
          .collect(Collectors.joining("", operand(call, 0), ""));
    }
    return switch (function) {
      case NOT -> "NOT " + operand(call, 0);
      case NEGATE -> "-" + operand(call, 0);
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_FALSE ->
          operand(call, 0) + " " + function.name().replace('_', ' ');
      case IN -> operand(call, 0) + " IN (" + list(args.subList(1, args.size())) + ")";
      case BETWEEN ->
          operand(call, 0) + " BETWEEN " + operand(call, 1) + " AND " + operand(call, 2);
      case CASE ->
          IntStream.range(0, args.size() / 2)
              .mapToObj(
                  i -> "WHEN " + write(args.get(2 * i)) + " THEN " + write(args.get(2 * i + 1)))
              .collect(Collectors.joining(" ", "CASE ", " ELSE " + write(args.getLast()) + " END"));
      case CAST, TRY_CAST -> function + "(" + write(args.getFirst()) + " AS " + call.type() + ")";
      case TRY -> "TRY(" + write(args.getFirst()) + ")";
      case IMPLIED -> write(args.getFirst());
      case FIELD -> operand(call, 0) + "." + identifier(fieldName(call));
      case ITEM -> operand(call, 0) + "[" + write(args.get(1)) + "]";
      case SLICE -> operand(call, 0) + "[" + write(args.get(1)) + ":" + write(args.get(2)) + "]";

      case MAKE_LIST -> "ARRAY[" + list(args) + "]";
      case MAKE_STRUCT -> "ROW(" + list(args) + ")";
      default -> byName(call);
    };
  }

  private static String fieldName(Expr.Call call) {
    Long position = (Long) Objects.requireNonNull(((Expr.Literal) call.args().get(1)).value());
    return call.args().getFirst().type().children().get(position.intValue()).name();
  }

  private String operand(Expr.Call call, int index) {
    Expr arg = call.args().get(index);
    Binding outer = binding(call);
    int order = binding(arg).compareTo(outer);
    boolean chains =
        switch (outer) {
          case OR, AND, NOT, ATOM -> true;
          case CONCATENATION, SUM, PRODUCT -> index == 0;
          case COMPARISON, SIGN -> false;
        };
    boolean clearer = outer == Binding.NOT && binding(arg) == Binding.COMPARISON;
    return clearer || order < 0 || (order == 0 && !chains) ? "(" + write(arg) + ")" : write(arg);
  }

  private String list(List<Expr> args) {
    return args.stream().map(this::write).collect(Collectors.joining(", "));
  }

  private static @Nullable String symbol(Builtin function) {
    return switch (function) {
      case AND, OR, LIKE, ILIKE -> function.name();
      case SIMILAR_TO -> "SIMILAR TO";
      case EQUAL -> "=";
      case NOT_EQUAL -> "<>";
      case LESS -> "<";
      case LESS_OR_EQUAL -> "<=";
      case GREATER -> ">";
      case GREATER_OR_EQUAL -> ">=";
      case NOT_DISTINCT -> "IS NOT DISTINCT FROM";
      case CONCATENATE -> "||";
      case ADD -> "+";
      case SUBTRACT -> "-";
      case MULTIPLY -> "*";
      case DIVIDE -> "/";
      case MODULO -> "%";
      default -> null;
    };
  }

  private static Binding binding(Expr expr) {
    if (!(expr instanceof Expr.Call call && call.function() instanceof Builtin operator)) {
      boolean signed =
          expr instanceof Expr.Literal(Number number, DataType type)
              && literal(number, type).startsWith("-");
      return signed ? Binding.SIGN : Binding.ATOM;
    }
    return switch (operator) {
      case IMPLIED -> binding(call.args().getFirst());
      case OR -> Binding.OR;
      case AND -> Binding.AND;
      case NOT -> Binding.NOT;
      case EQUAL,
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
          LIKE,
          ILIKE,
          SIMILAR_TO ->
          Binding.COMPARISON;
      case CONCATENATE -> Binding.CONCATENATION;
      case ADD, SUBTRACT -> Binding.SUM;
      case MULTIPLY, DIVIDE, MODULO -> Binding.PRODUCT;
      case NEGATE -> Binding.SIGN;
      default -> Binding.ATOM;
    };
  }
}
