package dev.isinglass.expr;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.DATE;
import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.column.DataType.TIME;
import static dev.isinglass.column.DataType.TIMESTAMP;
import static dev.isinglass.column.DataType.TIMESTAMP_TZ;
import static dev.isinglass.column.DataType.VARBINARY;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.TypeRule.atLeast;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.TypeRule.optional;
import static dev.isinglass.expr.TypeRule.unchanged;

import dev.isinglass.column.DataType;

/// The table of operators and scalar functions.
final class BuiltinDefinitions {
  private static final DataType TEXTS = DataType.list(VARCHAR);
  private static final TypeRule CONNECTIVE = atLeast(2, GenericRules::logical);
  private static final TypeRule TRUTH = fixed(BOOLEAN, BOOLEAN);
  private static final TypeRule COMPARISON = arity(2, GenericRules::comparison);
  private static final TypeRule NULL_TEST = arity(1, args -> unchanged(args, BOOLEAN));
  private static final TypeRule ANY_OF = atLeast(1, GenericRules::anyOf);
  private static final TypeRule SIGNED = arity(1, ArithmeticRules::signed);
  private static final TypeRule WHOLE = arity(1, ArithmeticRules::rounding);
  private static final TypeRule ROUNDING = arity(1, 2, ArithmeticRules::rounding);
  private static final TypeRule INTEGERS = arity(2, ArithmeticRules::integers);
  private static final TypeRule SHIFT =
      fixed(INTEGER, INTEGER, BIGINT).or(fixed(BIGINT, BIGINT, BIGINT));
  private static final TypeRule MATH = fixed(DOUBLE, DOUBLE);
  private static final TypeRule MATH_OF_TWO = fixed(DOUBLE, DOUBLE, DOUBLE);
  private static final TypeRule FLOAT_TEST = fixed(BOOLEAN, DOUBLE);
  private static final TypeRule TEXT = fixed(VARCHAR, VARCHAR);
  private static final TypeRule TEXT_TEST = fixed(BOOLEAN, VARCHAR, VARCHAR);
  private static final TypeRule TEXT_OF_THREE = fixed(VARCHAR, VARCHAR, VARCHAR, VARCHAR);
  private static final TypeRule TEXT_AND_COUNT = fixed(VARCHAR, VARCHAR, BIGINT);
  private static final TypeRule PATTERN = optional(2, BOOLEAN, VARCHAR, VARCHAR, VARCHAR);
  private static final TypeRule PIECES = optional(2, TEXTS, VARCHAR, VARCHAR, VARCHAR);
  private static final TypeRule TRIM = optional(1, VARCHAR, VARCHAR, VARCHAR);
  private static final TypeRule PAD = optional(2, VARCHAR, VARCHAR, BIGINT, VARCHAR);
  private static final TypeRule SIZE = fixed(INTEGER, VARCHAR).or(fixed(INTEGER, VARBINARY));

  /// A cast's type is not among its arguments: [Coercion#cast] builds it.
  private static final TypeRule NEVER = _ -> null;

  private BuiltinDefinitions() {}

  static Definition of(Builtin function) {
    return switch (function) {
      case AND -> new Definition("a AND b", "True if both are.", CONNECTIVE);
      case OR -> new Definition("a OR b", "True if either is.", CONNECTIVE);
      case NOT -> new Definition("NOT a", "The opposite.", TRUTH);
      case EQUAL -> new Definition("a = b", "Equal.", COMPARISON);
      case NOT_EQUAL -> new Definition("a <> b", "Not equal.", COMPARISON);
      case LESS -> new Definition("a < b", "Less.", COMPARISON);
      case LESS_OR_EQUAL -> new Definition("a <= b", "Less or equal.", COMPARISON);
      case GREATER -> new Definition("a > b", "Greater.", COMPARISON);
      case GREATER_OR_EQUAL -> new Definition("a >= b", "Greater or equal.", COMPARISON);
      case NOT_DISTINCT ->
          new Definition(
              "a IS NOT DISTINCT FROM b", "Equal, with NULL and NaN as values.", COMPARISON);
      case IN ->
          new Definition(
              "a IN (b, …)", "Equal to one of the items.", atLeast(2, GenericRules::comparison));
      case BETWEEN ->
          new Definition(
              "a BETWEEN low AND high", "In the closed range.", arity(3, GenericRules::comparison));
      case IS_NULL -> new Definition("a IS NULL", "Missing.", NULL_TEST);
      case IS_NOT_NULL -> new Definition("a IS NOT NULL", "Present.", NULL_TEST);
      case IS_TRUE -> new Definition("a IS TRUE", "True, and not NULL.", TRUTH);
      case IS_FALSE -> new Definition("a IS FALSE", "False, and not NULL.", TRUTH);
      case CASE ->
          new Definition(
              "CASE WHEN a THEN b … ELSE c END",
              "The first branch that applies.",
              atLeast(3, GenericRules::choice));
      case COALESCE ->
          new Definition("coalesce|ifnull(a, …)", "The first value that is not NULL.", ANY_OF);
      case NULLIF ->
          new Definition("nullif(a, b)", "NULL if equal, else a.", arity(2, GenericRules::nullIf));
      case GREATEST -> new Definition("greatest(a, …)", "The largest, ignoring NULLs.", ANY_OF);
      case LEAST -> new Definition("least(a, …)", "The smallest, ignoring NULLs.", ANY_OF);
      case CAST -> new Definition("CAST(a AS type)", "The value in another type.", NEVER);
      case TRY_CAST -> new Definition("TRY_CAST(a AS type)", "NULL where CAST fails.", NEVER);
      case IMPLIED -> new Definition("IMPLIED(a)", "A predicate that a hook derived.", TRUTH);

      case ADD -> arithmetic(function, "a + b", "The sum.");
      case SUBTRACT -> arithmetic(function, "a - b", "The difference.");
      case MULTIPLY -> arithmetic(function, "a * b", "The product.");
      case DIVIDE -> arithmetic(function, "a / b", "The quotient, truncated for integers.");
      case MODULO -> arithmetic(function, "mod(a, b)", "The remainder, with a's sign; a % b.");
      case NEGATE -> new Definition("-a", "The negative.", SIGNED);
      case ABS -> new Definition("abs(x)", "The absolute value.", SIGNED);
      case SIGN -> new Definition("sign(x)", "-1, 0 or 1.", arity(1, ArithmeticRules::sign));
      case FLOOR -> new Definition("floor(x)", "Rounds down.", WHOLE);
      case CEIL -> new Definition("ceil|ceiling(x)", "Rounds up.", WHOLE);
      case ROUND -> new Definition("round(x [, digits])", "Rounds to the nearest.", ROUNDING);
      case TRUNC -> new Definition("trunc|truncate(x [, digits])", "Rounds to zero.", ROUNDING);
      case SQRT -> new Definition("sqrt(x)", "The square root.", MATH);
      case POWER -> new Definition("power|pow(x, y)", "x to the power y.", MATH_OF_TWO);
      case EXP -> new Definition("exp(x)", "e to the power x.", MATH);
      case LN -> new Definition("ln(x)", "The natural logarithm.", MATH);
      case SIN -> new Definition("sin(x)", "The sine of radians.", MATH);
      case COS -> new Definition("cos(x)", "The cosine of radians.", MATH);
      case TAN -> new Definition("tan(x)", "The tangent of radians.", MATH);
      case COT -> new Definition("cot(x)", "The cotangent of radians.", MATH);
      case ASIN -> new Definition("asin(x)", "The inverse sine.", MATH);
      case ACOS -> new Definition("acos(x)", "The inverse cosine.", MATH);
      case ATAN -> new Definition("atan(x)", "The inverse tangent.", MATH);
      case ATAN2 -> new Definition("atan2(y, x)", "The angle of a point.", MATH_OF_TWO);
      case SINH -> new Definition("sinh(x)", "The hyperbolic sine.", MATH);
      case COSH -> new Definition("cosh(x)", "The hyperbolic cosine.", MATH);
      case TANH -> new Definition("tanh(x)", "The hyperbolic tangent.", MATH);
      case ASINH -> new Definition("asinh(x)", "The inverse hyperbolic sine.", MATH);
      case ACOSH -> new Definition("acosh(x)", "The inverse hyperbolic cosine.", MATH);
      case ATANH -> new Definition("atanh(x)", "The inverse hyperbolic tangent.", MATH);
      case SIND -> new Definition("sind(x)", "The sine of degrees.", MATH);
      case COSD -> new Definition("cosd(x)", "The cosine of degrees.", MATH);
      case TAND -> new Definition("tand(x)", "The tangent of degrees.", MATH);
      case ASIND -> new Definition("asind(x)", "The inverse sine, in degrees.", MATH);
      case ACOSD -> new Definition("acosd(x)", "The inverse cosine, in degrees.", MATH);
      case ATAND -> new Definition("atand(x)", "The inverse tangent, in degrees.", MATH);
      case ATAN2D ->
          new Definition("atan2d(y, x)", "The angle of a point, in degrees.", MATH_OF_TWO);
      case CBRT -> new Definition("cbrt(x)", "The cube root.", MATH);
      case LOG ->
          new Definition(
              "log([base,] x)", "The logarithm; base 10 unless given.", MATH.or(MATH_OF_TWO));
      case LOG10 -> new Definition("log10(x)", "The logarithm to base 10.", MATH);
      case LOG2 -> new Definition("log2(x)", "The logarithm to base 2.", MATH);
      case DEGREES -> new Definition("degrees(x)", "Radians as degrees.", MATH);
      case RADIANS -> new Definition("radians(x)", "Degrees as radians.", MATH);
      case PI -> new Definition("pi()", "π.", fixed(DOUBLE));
      case DIV ->
          new Definition(
              "div(a, b)",
              "The truncated quotient.",
              INTEGERS.or(arity(2, ArithmeticRules::wholeQuotient)));
      case GCD -> new Definition("gcd(a, b)", "The greatest common divisor.", INTEGERS);
      case LCM -> new Definition("lcm(a, b)", "The least common multiple.", INTEGERS);
      case BITWISE_AND -> new Definition("bitand(a, b)", "The bits set in both.", INTEGERS);
      case BITWISE_OR -> new Definition("bitor(a, b)", "The bits set in either.", INTEGERS);
      case BITWISE_XOR -> new Definition("bitxor(a, b)", "The bits set in just one.", INTEGERS);
      case SHIFT_LEFT -> new Definition("shift_left(a, bits)", "a << bits.", SHIFT);
      case SHIFT_RIGHT -> new Definition("shift_right(a, bits)", "a >> bits.", SHIFT);
      case WIDTH_BUCKET ->
          new Definition(
              "width_bucket(x, low, high, count)",
              "The histogram bucket, from 1; 0 or count + 1 outside.",
              fixed(BIGINT, DOUBLE, DOUBLE, DOUBLE, BIGINT));
      case IS_NAN -> new Definition("isnan(x)", "Whether x is NaN.", FLOAT_TEST);
      case IS_FINITE -> new Definition("isfinite(x)", "Neither infinite nor NaN.", FLOAT_TEST);
      case IS_INFINITE -> new Definition("isinf(x)", "Whether x is infinite.", FLOAT_TEST);
      case RANDOM -> new Definition("random()", "A number from 0 up to 1.", fixed(DOUBLE));

      case LIKE -> new Definition("text LIKE pattern [ESCAPE c]", "Matches % and _.", PATTERN);
      case ILIKE -> new Definition("text ILIKE pattern [ESCAPE c]", "LIKE in any case.", PATTERN);
      case CONCATENATE ->
          new Definition(
              "a || b",
              "Joins text, binary strings or lists.",
              atLeast(2, GenericRules::concatenation));
      case SUBSTRING ->
          new Definition(
              "substring|substr(text, from [, length])",
              "The characters from a position, counted from 1.",
              optional(2, VARCHAR, VARCHAR, BIGINT, BIGINT)
                  .or(optional(2, VARBINARY, VARBINARY, BIGINT, BIGINT)));
      case STRPOS ->
          new Definition(
              "strpos|instr(text, sought)",
              "The first position, or 0.",
              fixed(INTEGER, VARCHAR, VARCHAR));
      case BTRIM -> new Definition("btrim|trim(text [, characters])", "Trims both ends.", TRIM);
      case LTRIM -> new Definition("ltrim(text [, characters])", "Trims the start.", TRIM);
      case RTRIM -> new Definition("rtrim(text [, characters])", "Trims the end.", TRIM);
      case UPPER -> new Definition("upper(text)", "In upper case.", TEXT);
      case LOWER -> new Definition("lower(text)", "In lower case.", TEXT);
      case LENGTH ->
          new Definition(
              "length|char_length|character_length(text)", "The number of characters.", SIZE);
      case OCTET_LENGTH ->
          new Definition("octet_length|strlen(text)", "The number of bytes.", SIZE);
      case CONCAT ->
          new Definition(
              "concat(a, …)",
              "Joins values as text, skipping NULLs.",
              atLeast(1, GenericRules::asText));
      case CONCAT_WS ->
          new Definition(
              "concat_ws(separator, a, …)",
              "As concat, with a separator.",
              atLeast(2, GenericRules::asText));
      case FORMAT ->
          new Definition(
              "format(format, a, …)", "Fills in each %s.", atLeast(1, GenericRules::asText));
      case LEFT ->
          new Definition(
              "left(text, n)", "The first n characters, or all but the last -n.", TEXT_AND_COUNT);
      case RIGHT ->
          new Definition(
              "right(text, n)", "The last n characters, or all but the first -n.", TEXT_AND_COUNT);
      case LPAD -> new Definition("lpad(text, length [, fill])", "Pads on the left.", PAD);
      case RPAD -> new Definition("rpad(text, length [, fill])", "Pads on the right.", PAD);
      case REPLACE -> new Definition("replace(text, from, to)", "Replaces all.", TEXT_OF_THREE);
      case OVERLAY ->
          new Definition(
              "overlay(text, replacement, from [, length])",
              "Replaces characters by position.",
              optional(3, VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT));
      case TRANSLATE ->
          new Definition("translate(text, from, to)", "Swaps characters.", TEXT_OF_THREE);
      case SPLIT_PART ->
          new Definition(
              "split_part(text, delimiter, n)",
              "The nth piece; from the end if n is negative.",
              fixed(VARCHAR, VARCHAR, VARCHAR, BIGINT));
      case STARTS_WITH -> new Definition("starts_with(text, prefix)", "Has the prefix.", TEXT_TEST);
      case ENDS_WITH -> new Definition("ends_with(text, suffix)", "Has the suffix.", TEXT_TEST);
      case CONTAINS -> new Definition("contains(text, sought)", "Has the text within.", TEXT_TEST);
      case REVERSE -> new Definition("reverse(text)", "The characters backwards.", TEXT);
      case REPEAT -> new Definition("repeat(text, n)", "The text n times.", TEXT_AND_COUNT);
      case INITCAP -> new Definition("initcap(text)", "Capitalises each word.", TEXT);
      case CHR ->
          new Definition("chr(code)", "The character of a code point.", fixed(VARCHAR, BIGINT));
      case ASCII ->
          new Definition("ascii(text)", "The first code point, or 0.", fixed(INTEGER, VARCHAR));
      case TO_HEX ->
          new Definition(
              "to_hex(n)",
              "An integer in hexadecimal.",
              fixed(VARCHAR, INTEGER).or(fixed(VARCHAR, BIGINT)));
      case MD5 ->
          new Definition(
              "md5(text)", "The MD5 hash in hexadecimal.", TEXT.or(fixed(VARCHAR, VARBINARY)));
      case SHA256 ->
          new Definition(
              "sha256(text)",
              "The SHA-256 hash as a binary string.",
              fixed(VARBINARY, VARCHAR).or(fixed(VARBINARY, VARBINARY)));
      case ENCODE ->
          new Definition(
              "encode(binary, format)",
              "As 'hex' or 'base64' text.",
              fixed(VARCHAR, VARBINARY, VARCHAR));
      case DECODE ->
          new Definition(
              "decode(text, format)",
              "From 'hex' or 'base64' text.",
              fixed(VARBINARY, VARCHAR, VARCHAR));
      case STRING_TO_ARRAY ->
          new Definition(
              "string_to_array|string_split(text, delimiter [, null_text])",
              "The list of pieces.",
              PIECES);

      case SIMILAR_TO ->
          new Definition(
              "text SIMILAR TO pattern [ESCAPE c]", "Matches a SQL regular expression.", PATTERN);
      case REGEXP_LIKE ->
          new Definition(
              "regexp_like|regexp_matches(text, pattern [, flags])",
              "Matches somewhere; text ~ pattern.",
              PATTERN);
      case REGEXP_REPLACE ->
          new Definition(
              "regexp_replace(text, pattern, replacement [, flags])",
              "Replaces the first match, or all with the flag g.",
              optional(3, VARCHAR, VARCHAR, VARCHAR, VARCHAR, VARCHAR));
      case REGEXP_MATCH ->
          new Definition(
              "regexp_match(text, pattern [, flags])", "The groups of the first match.", PIECES);
      case REGEXP_SUBSTR ->
          new Definition(
              "regexp_substr(text, pattern [, from [, n [, flags [, group]]]])",
              "The nth match.",
              optional(2, VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT, VARCHAR, BIGINT));
      case REGEXP_COUNT ->
          new Definition(
              "regexp_count(text, pattern [, from [, flags]])",
              "The number of matches.",
              optional(2, INTEGER, VARCHAR, VARCHAR, BIGINT, VARCHAR));
      case REGEXP_SPLIT_TO_ARRAY ->
          new Definition(
              "regexp_split_to_array(text, pattern [, flags])",
              "The pieces between matches.",
              PIECES);

      case EXTRACT ->
          new Definition(
              "date_part(field, time)",
              "A part of a time; EXTRACT(field FROM time).",
              arity(2, GenericRules::extract));
      case DATE_TRUNC ->
          new Definition(
              "date_trunc(unit, time)",
              "The start of the unit that holds a time.",
              arity(2, GenericRules::dateTrunc));
      case DATE_BIN ->
          new Definition(
              "date_bin(stride, time [, origin])",
              "The start of the stride that holds a time; from 1970 unless given.",
              arity(2, 3, GenericRules::dateBin));
      case AT_TIME_ZONE ->
          new Definition(
              "timezone(zone, time)",
              "To or from a zone's clock; time AT TIME ZONE zone.",
              arity(2, GenericRules::atTimeZone));
      case AGE_PART ->
          new Definition(
              "age_part(field, later, earlier)",
              "EXTRACT(field FROM age(later, earlier)).",
              arity(3, GenericRules::agePart));
      case MAKE_DATE ->
          new Definition(
              "make_date(year, month, day)", "A date.", fixed(DATE, BIGINT, BIGINT, BIGINT));
      case MAKE_TIME ->
          new Definition(
              "make_time(hour, minute, second)",
              "A time of day.",
              fixed(TIME, BIGINT, BIGINT, DOUBLE));
      case MAKE_TIMESTAMP ->
          new Definition(
              "make_timestamp(year, month, day, hour, minute, second)",
              "A timestamp.",
              fixed(TIMESTAMP, BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE));
      case TO_CHAR ->
          new Definition(
              "to_char(time or number, format)",
              "A value as text.",
              arity(2, GenericRules::toChar));
      case TO_DATE ->
          new Definition("to_date(text, format)", "Reads a date.", fixed(DATE, VARCHAR, VARCHAR));
      case TO_TIMESTAMP ->
          new Definition(
              "to_timestamp(seconds or text [, format])",
              "The instant of seconds since 1970, or of text in a format.",
              fixed(TIMESTAMP_TZ, DOUBLE).or(fixed(TIMESTAMP_TZ, VARCHAR, VARCHAR)));

      case FIELD,
          ITEM,
          SLICE,
          MAKE_LIST,
          MAKE_STRUCT,
          GENERATE_SERIES,
          CARDINALITY,
          ARRAY_LENGTH,
          ARRAY_POSITION,
          ARRAY_CONTAINS,
          ARRAY_HAS_ALL,
          ARRAY_HAS_ANY,
          ARRAY_REMOVE,
          ARRAY_SORT,
          ARRAY_TO_STRING,
          MAP_KEYS,
          MAP_VALUES,
          SORT_KEY ->
          NestedDefinitions.of(function);
    };
  }

  private static Definition arithmetic(Builtin operator, String usage, String description) {
    return new Definition(usage, description, ArithmeticRules.operator(operator));
  }
}
