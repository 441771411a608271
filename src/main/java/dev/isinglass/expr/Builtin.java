package dev.isinglass.expr;

import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.atLeast;
import static dev.isinglass.expr.TypeRule.fixed;

import dev.isinglass.column.DataType;
import java.util.List;

/// The operators and special forms: what has syntax of its own, or evaluates its arguments in a way
/// of its own. Rewrites match on these. Any other function is a declaration in its family.
///
/// Meanings are PostgreSQL's unless noted, and a NULL argument gives NULL unless noted.
@SuppressWarnings("ImmutableEnumChecker")
public enum Builtin implements DeclaredCallee {
  /// Two or more arguments, three-valued. An argument is evaluated only for the rows that the
  /// earlier ones left open, as in `OR`, `CASE` and `COALESCE`.
  AND("a AND b", "True if both are.", atLeast(2, GenericRules::logical), Cost.CHEAP),
  OR("a OR b", "True if either is.", atLeast(2, GenericRules::logical), Cost.CHEAP),
  NOT("NOT a", "The opposite.", fixed(BOOLEAN, BOOLEAN), Cost.CHEAP),
  /// The comparisons take two arguments of one type. Floats follow IEEE 754: with a NaN only
  /// `NOT_EQUAL` is true, and the zeros are equal.
  EQUAL("a = b", "Equal.", arity(2, GenericRules::comparison), Cost.CHEAP),
  NOT_EQUAL("a <> b", "Not equal.", arity(2, GenericRules::comparison), Cost.CHEAP),
  LESS("a < b", "Less.", arity(2, GenericRules::comparison), Cost.CHEAP),
  LESS_OR_EQUAL("a <= b", "Less or equal.", arity(2, GenericRules::comparison), Cost.CHEAP),
  GREATER("a > b", "Greater.", arity(2, GenericRules::comparison), Cost.CHEAP),
  GREATER_OR_EQUAL("a >= b", "Greater or equal.", arity(2, GenericRules::comparison), Cost.CHEAP),
  /// Never NULL; equal as in GROUP BY, where NULL is one value and so is NaN.
  NOT_DISTINCT(
      "a IS NOT DISTINCT FROM b",
      "Equal, with NULL and NaN as values.",
      arity(2, GenericRules::comparison),
      Cost.CHEAP),
  /// `(value, item…)`: the items are literals of the value's type.
  IN(
      "a IN (b, …)",
      "Equal to one of the items.",
      atLeast(2, GenericRules::comparison),
      Cost.MODERATE),
  /// `(value, low, high)`, for a value that must be evaluated once; else it is two comparisons.
  BETWEEN(
      "a BETWEEN low AND high",
      "In the closed range.",
      arity(3, GenericRules::comparison),
      Cost.MODERATE),
  /// These four are never NULL.
  IS_NULL("a IS NULL", "Missing.", arity(1, GenericRules::nullTest), Cost.FREE),
  IS_NOT_NULL("a IS NOT NULL", "Present.", arity(1, GenericRules::nullTest), Cost.FREE),
  IS_TRUE("a IS TRUE", "True, and not NULL.", fixed(BOOLEAN, BOOLEAN), Cost.CHEAP),
  IS_FALSE("a IS FALSE", "False, and not NULL.", fixed(BOOLEAN, BOOLEAN), Cost.CHEAP),
  /// `(when, then, …, else)`
  CASE(
      "CASE WHEN a THEN b … ELSE c END",
      "The first branch that applies.",
      atLeast(3, GenericRules::choice),
      Cost.MODERATE),
  COALESCE(
      "coalesce|ifnull(a, …)",
      "The first value that is not NULL.",
      atLeast(1, GenericRules::anyOf),
      Cost.MODERATE),
  NULLIF("nullif(a, b)", "NULL if equal, else a.", arity(2, GenericRules::nullIf), Cost.MODERATE),
  /// These two ignore NULLs and order as ORDER BY does.
  GREATEST(
      "greatest(a, …)",
      "The largest, ignoring NULLs.",
      atLeast(1, GenericRules::anyOf),
      Cost.MODERATE),
  LEAST(
      "least(a, …)",
      "The smallest, ignoring NULLs.",
      atLeast(1, GenericRules::anyOf),
      Cost.MODERATE),
  /// To the call's type, as [Casts#convert] does.
  CAST("CAST(a AS type)", "The value in another type.", _ -> null, Cost.CONVERSION),
  /// NULL where `CAST` would fail.
  TRY_CAST("TRY_CAST(a AS type)", "NULL where CAST fails.", _ -> null, Cost.CONVERSION),
  /// NULL for the rows in which its argument fails by their values. Nothing may be moved out of the
  /// argument, or replaced in it by something that fails for other rows.
  TRY(
      "try(expression)",
      "NULL for the rows in which the expression fails.",
      arity(1, args -> TypeRule.unchanged(args, args.getFirst().type())),
      Cost.FREE),
  /// `(predicate)`: a conjunct that a hook derived, and that holds for every row that the filter it
  /// was derived from keeps. It serves pruning; dropping it never changes an answer.
  IMPLIED("IMPLIED(a)", "A predicate that a hook derived.", fixed(BOOLEAN, BOOLEAN), Cost.FREE),
  /// Integers and floats: both arguments have the result's type. Decimals keep their own precision
  /// and scale; a product or quotient with more decimals than the result's is rounded half away
  /// from zero. `ADD` and `SUBTRACT` also take dates, timestamps and intervals.
  ADD("a + b", "The sum.", ArithmeticRules::add, Cost.CHEAP),
  SUBTRACT("a - b", "The difference.", ArithmeticRules::subtract, Cost.CHEAP),
  MULTIPLY("a * b", "The product.", ArithmeticRules::multiply, Cost.CHEAP),
  DIVIDE("a / b", "The quotient, truncated for integers.", ArithmeticRules::divide, Cost.MODERATE),
  MODULO(
      "mod(a, b)", "The remainder, with a's sign; a % b.", ArithmeticRules::modulo, Cost.MODERATE),
  NEGATE("-a", "The negative.", arity(1, ArithmeticRules::signed), Cost.CHEAP),
  /// `(text, pattern [, escape])`, like `ILIKE`.
  LIKE("text LIKE pattern [ESCAPE c]", "Matches % and _.", GenericRules::pattern, Cost.MODERATE),
  ILIKE("text ILIKE pattern [ESCAPE c]", "LIKE in any case.", GenericRules::pattern, Cost.BOXED),
  /// `||`
  CONCATENATE(
      "a || b",
      "Joins text, binary strings or lists.",
      atLeast(2, GenericRules::concatenation),
      Cost.MODERATE),
  /// `(text, pattern [, escape])`
  SIMILAR_TO(
      "text SIMILAR TO pattern [ESCAPE c]",
      "Matches a SQL regular expression.",
      GenericRules::pattern,
      Cost.BOXED),
  /// `(struct, position)`: the position is an integer literal, from 0.
  FIELD("struct.field", "A field.", arity(2, GenericRules::structField), Cost.BOXED),
  /// `(list, position from 1)` or `(map, key)`
  ITEM(
      "list[n] or map[key]",
      "An element, from 1, or a key's value; else NULL.",
      arity(2, GenericRules::item),
      Cost.BOXED),
  /// `(list, first, last)`: positions from 1, which may lie outside the list.
  SLICE(
      "list[first:last]",
      "The elements between two positions.",
      arity(3, GenericRules::slice),
      Cost.BOXED),
  MAKE_LIST("ARRAY[a, …]", "A list.", GenericRules::makeList, Cost.BOXED),
  MAKE_STRUCT("ROW(a, …)", "A struct.", atLeast(1, GenericRules::makeStruct), Cost.BOXED),
  /// `(value, descending, nulls first, …)`: a binary string, never NULL, that ascends as rows in
  /// that order do. It stands in where a sort or a window cannot take the keys themselves.
  SORT_KEY(
      "SORT_KEY(a, descending, nulls_first, …)",
      "A row's place in an order.",
      GenericRules::sortKey,
      Cost.BOXED);

  private final Declaration declaration;
  private final Cost cost;

  Builtin(String usage, String description, TypeRule types, Cost cost) {
    this.declaration = new Declaration(usage, description, types);
    this.cost = cost;
  }

  @Override
  public Declaration declaration() {
    return declaration;
  }

  @Override
  public String key() {
    return name();
  }

  @Override
  public String sqlName() {
    return declaration.names().isEmpty() ? name() : declaration.names().getFirst();
  }

  /// Not for the casts, whose type is no argument: [Coercion#cast] builds those.
  @Override
  public Expr call(List<Expr> args) {
    return OperatorCalls.of(this, args);
  }

  @Override
  public boolean isVolatile() {
    return false;
  }

  @Override
  public int cost(Expr.Call call) {
    return cost.of(call);
  }

  @Override
  public boolean canFail(Expr.Call call) {
    List<Expr> args = call.args();
    DataType type = call.type();
    return switch (this) {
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
          TRY,
          IMPLIED,
          FIELD,
          ITEM,
          SLICE,
          MAKE_LIST,
          MAKE_STRUCT,
          SORT_KEY ->
          false;
      case CAST -> !Casts.isTotal(args.getFirst().type(), type);
      case ADD, SUBTRACT, MULTIPLY -> Traits.mayOverflow(type);
      case DIVIDE, MODULO ->
          !type.kind().isFloat() && !(type.kind().isInteger() && Traits.isAtLeast(args.get(1), 1));
      case NEGATE -> Traits.isLopsided(type);
      case LIKE, ILIKE ->
          args.size() == 3
              || !(args.get(1) instanceof Expr.Literal(String pattern, DataType _))
              || pattern.endsWith("\\");
      case SIMILAR_TO, CONCATENATE -> true;
    };
  }

  @Override
  public List<Expr> strictArguments(Expr.Call call) {
    return switch (this) {
      case IN, BETWEEN -> call.args().subList(0, 1);
      case NOT, CAST, TRY_CAST, TRY, ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE, LIKE, ILIKE ->
          call.args();
      default -> isComparison() ? call.args() : List.of();
    };
  }

  /// Whether this is one of the six from `EQUAL` to `GREATER_OR_EQUAL`.
  public boolean isComparison() {
    return compareTo(EQUAL) >= 0 && compareTo(GREATER_OR_EQUAL) <= 0;
  }

  /// The comparison that is true where this one is false, NaN aside.
  public Builtin opposite() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
      default -> throw new IllegalStateException(this + " is no comparison");
    };
  }

  /// The comparison that says the same with its arguments swapped.
  public Builtin mirrored() {
    return switch (this) {
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> this;
      default -> throw new IllegalStateException(this + " is no comparison");
    };
  }
}
