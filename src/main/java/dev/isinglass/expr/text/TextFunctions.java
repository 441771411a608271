package dev.isinglass.expr.text;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.INTEGER;
import static dev.isinglass.column.DataType.VARBINARY;
import static dev.isinglass.column.DataType.VARCHAR;
import static dev.isinglass.expr.TypeRule.atLeast;
import static dev.isinglass.expr.TypeRule.fixed;
import static dev.isinglass.expr.TypeRule.optional;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.function.Implementation.fast;
import static dev.isinglass.expr.function.Implementation.inPlace;
import static dev.isinglass.expr.function.Implementation.inPlaceSeeingNullsFrom;
import static dev.isinglass.expr.function.Implementation.seeingNullsFrom;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Cost;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.GenericRules;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.range.TextRanges;
import java.util.List;

/// The text functions. Positions and lengths count code points.
public final class TextFunctions {
  private static final DataType TEXTS = DataType.list(VARCHAR);
  private static final TypeRule TEXT = fixed(VARCHAR, VARCHAR);
  private static final TypeRule TEXT_TEST = fixed(BOOLEAN, VARCHAR, VARCHAR);
  private static final TypeRule TEXT_OF_THREE = fixed(VARCHAR, VARCHAR, VARCHAR, VARCHAR);
  private static final TypeRule TEXT_AND_COUNT = fixed(VARCHAR, VARCHAR, BIGINT);
  private static final TypeRule PIECES = optional(2, TEXTS, VARCHAR, VARCHAR, VARCHAR);
  private static final TypeRule TRIM = optional(1, VARCHAR, VARCHAR, VARCHAR);
  private static final TypeRule PAD = optional(2, VARCHAR, VARCHAR, BIGINT, VARCHAR);
  private static final TypeRule SIZE = fixed(INTEGER, VARCHAR).or(fixed(INTEGER, VARBINARY));

  /// The kernel gives up only where some row fails, so the other rows' values are never seen.
  public static final BuiltinFunction SUBSTRING =
      function(
              "substring|substr(text, from [, length])",
              "The characters from a position, counted from 1.",
              optional(2, VARCHAR, VARCHAR, BIGINT, BIGINT)
                  .or(optional(2, VARBINARY, VARBINARY, BIGINT, BIGINT)))
          .propagatesNull()
          .cost(Cost.MODERATE)
          .bindsBy(TextFunctions::substringOrMatch)
          .failsIf(call -> call.args().size() == 3 && !Traits.isAtLeast(call.args().get(2), 0))
          .boundsFor(TextRanges::substring)
          .runs(
              _ ->
                  Implementation.of(
                      TextKernels::substring,
                      args -> TextEdits.checkLength(args.integer(2), args.get(0))));

  public static final BuiltinFunction STRPOS =
      function(
              "strpos|instr(text, sought)",
              "The first position, or 0.",
              fixed(INTEGER, VARCHAR, VARCHAR))
          .neverFails()
          .cost(Cost.MODERATE)
          .runs(call -> fast(new Searches(Searches.Mode.POSITION, call)));

  public static final BuiltinFunction LOWER =
      function("lower(text)", "In lower case.", TEXT)
          .neverFails()
          .propagatesNull()
          .cost(Cost.MODERATE)
          .runs(_ -> fast(TextKernels.changeCase(false)));

  public static final BuiltinFunction LENGTH =
      function("length|char_length|character_length(text)", "The number of characters.", SIZE)
          .neverFails()
          .propagatesNull()
          .cost(Cost.MODERATE)
          .runs(
              call ->
                  fast(
                      call.args().getFirst().type().kind() == Kind.VARBINARY
                          ? TextKernels::byteLength
                          : TextKernels::characterLength));

  public static final BuiltinFunction OCTET_LENGTH =
      function("octet_length|strlen(text)", "The number of bytes.", SIZE)
          .neverFails()
          .cost(Cost.CHEAP)
          .kernel(TextKernels::byteLength);

  public static final BuiltinFunction STRING_TO_ARRAY =
      function(
              "string_to_array|string_split(text, delimiter [, null_text])",
              "The list of pieces.",
              PIECES)
          .runs(_ -> seeingNullsFrom(1, TextEdits::toList));

  public static final List<BuiltinFunction> ALL =
      List.of(
          SUBSTRING,
          STRPOS,
          LOWER,
          LENGTH,
          OCTET_LENGTH,
          STRING_TO_ARRAY,
          function("upper(text)", "In upper case.", TEXT)
              .neverFails()
              .propagatesNull()
              .cost(Cost.MODERATE)
              .runs(_ -> fast(TextKernels.changeCase(true))),
          function("initcap(text)", "Capitalises each word.", TEXT)
              .neverFails()
              .byRow(args -> TextEdits.capitalise(args.text(0))),
          function("starts_with(text, prefix)", "Has the prefix.", TEXT_TEST)
              .neverFails()
              .cost(Cost.CHEAP)
              .boundsFor(TextRanges::startsWith)
              .runs(call -> fast(new Searches(Searches.Mode.PREFIX, call))),
          function("ends_with(text, suffix)", "Has the suffix.", TEXT_TEST)
              .neverFails()
              .cost(Cost.CHEAP)
              .runs(call -> fast(new Searches(Searches.Mode.SUFFIX, call))),
          function("contains(text, sought)", "Has the text within.", TEXT_TEST)
              .neverFails()
              .cost(Cost.MODERATE)
              .runs(call -> fast(new Searches(Searches.Mode.ANYWHERE, call))),
          function(
                  "left(text, n)",
                  "The first n characters, or all but the last -n.",
                  TEXT_AND_COUNT)
              .neverFails()
              .cost(Cost.MODERATE)
              .boundsFor(TextRanges::prefix)
              .runs(_ -> fast(TextKernels.side(true))),
          function(
                  "right(text, n)",
                  "The last n characters, or all but the first -n.",
                  TEXT_AND_COUNT)
              .neverFails()
              .cost(Cost.MODERATE)
              .runs(_ -> fast(TextKernels.side(false))),
          function("btrim|trim(text [, characters])", "Trims both ends.", TRIM)
              .neverFails()
              .cost(Cost.MODERATE)
              .runs(call -> TextEdits.trim(call, true, true)),
          function("ltrim(text [, characters])", "Trims the start.", TRIM)
              .neverFails()
              .cost(Cost.MODERATE)
              .runs(call -> TextEdits.trim(call, true, false)),
          function("rtrim(text [, characters])", "Trims the end.", TRIM)
              .neverFails()
              .cost(Cost.MODERATE)
              .runs(call -> TextEdits.trim(call, false, true)),
          function("lpad(text, length [, fill])", "Pads on the left.", PAD)
              .byRow(args -> TextEdits.pad(args.text(0), args.integer(1), args.text(2, " "), true)),
          function("rpad(text, length [, fill])", "Pads on the right.", PAD)
              .byRow(
                  args -> TextEdits.pad(args.text(0), args.integer(1), args.text(2, " "), false)),
          function(
                  "concat(a, …)",
                  "Joins values as text, skipping NULLs.",
                  atLeast(1, GenericRules::asText))
              .runs(
                  _ -> inPlaceSeeingNullsFrom(0, (args, out) -> TextPieces.join(args, false, out))),
          function(
                  "concat_ws(separator, a, …)",
                  "As concat, with a separator.",
                  atLeast(2, GenericRules::asText))
              .runs(
                  _ -> inPlaceSeeingNullsFrom(1, (args, out) -> TextPieces.join(args, true, out))),
          function("format(format, a, …)", "Fills in each %s.", atLeast(1, GenericRules::asText))
              .runs(_ -> seeingNullsFrom(1, TextFormat::write)),
          function("replace(text, from, to)", "Replaces all.", TEXT_OF_THREE)
              .runs(_ -> inPlace(new TextPieces()::replace)),
          function(
                  "overlay(text, replacement, from [, length])",
                  "Replaces characters by position.",
                  optional(3, VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT))
              .byRow(TextEdits::overlay),
          function("translate(text, from, to)", "Swaps characters.", TEXT_OF_THREE)
              .neverFails()
              .byRow(args -> TextEdits.translate(args.text(0), args.text(1), args.text(2))),
          function(
                  "split_part(text, delimiter, n)",
                  "The nth piece; from the end if n is negative.",
                  fixed(VARCHAR, VARCHAR, VARCHAR, BIGINT))
              .runs(_ -> inPlace(new TextPieces()::part)),
          function("reverse(text)", "The characters backwards.", TEXT)
              .neverFails()
              .byRow(args -> new StringBuilder(args.text(0)).reverse().toString()),
          function("repeat(text, n)", "The text n times.", TEXT_AND_COUNT)
              .byRow(args -> TextEdits.repeat(args.text(0), args.integer(1))));

  private TextFunctions() {}

  /// With a pattern in place of the position, it is `regexp_substr` of the first group.
  private static Expr substringOrMatch(BuiltinFunction substring, List<Expr> args) {
    if (args.size() != 2 || args.get(1).type().kind() != Kind.VARCHAR) {
      return substring.coerced(args);
    }
    Expr first = new Expr.Literal(1L, BIGINT);
    return RegexFunctions.REGEXP_SUBSTR.call(
        args.get(0), args.get(1), first, first, Exprs.text(""), first);
  }
}
