package dev.isinglass.sql.parser;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.expr.TypeName;
import dev.isinglass.sql.parser.Syntax.Cast;
import dev.isinglass.sql.parser.Syntax.Constant;
import dev.isinglass.sql.parser.Syntax.Operation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Parses operators by their precedence; [OperandParser] parses what stands between them.
record ExpressionParser(Lexemes in, QueryParser queries) {
  /// Each operator nests its left side one deeper, and the planner's walks are recursive.
  private static final int LONGEST_RUN = 1000;

  /// From the loosest to the tightest, each with the operators that follow an operand.
  private enum Level {
    NONE(""),
    OR("OR"),
    AND("AND"),
    NOT(""),
    TEST(
        "IS NULL,IS NOT NULL,ISNULL,NOTNULL,IS UNKNOWN,IS NOT UNKNOWN,"
            + "IS TRUE,IS NOT TRUE,IS FALSE,IS NOT FALSE"),
    COMPARISON("=,==,<>,!=,<,<=,>,>=,IS DISTINCT FROM,IS NOT DISTINCT FROM"),
    MEMBERSHIP("IN,NOT IN,BETWEEN,NOT BETWEEN"),
    MATCH("LIKE,NOT LIKE,ILIKE,NOT ILIKE,SIMILAR TO,NOT SIMILAR TO,~~,!~~,~~*,!~~*"),
    OTHER("||,~,~*,!~,!~*,&,|,<<,>>,@>,<@,&&,->,->>"),
    SUM("+,-"),
    PRODUCT("*,/,%"),
    POWER("^"),
    ZONE("AT TIME ZONE"),
    SIGN(""),
    SUFFIX("::,[,.,COLLATE");

    private final String operators;

    Level(String operators) {
      this.operators = operators;
    }
  }

  private record Operator(String text, Level level) {}

  private static final Map<String, List<Operator>> BY_FIRST_WORD =
      Stream.of(Level.values())
          .filter(level -> !level.operators.isEmpty())
          .flatMap(
              level -> Stream.of(level.operators.split(",")).map(it -> new Operator(it, level)))
          .collect(Collectors.groupingBy(it -> it.text.replaceFirst(" .*", "")));

  Syntax expression() {
    return expression(Level.NONE, "");
  }

  /// An expression that ends at `stop`, though that is an operator too.
  Syntax before(String stop) {
    return expression(Level.NONE, stop);
  }

  /// What parentheses may hold. A query's first operand may have parentheses of its own.
  Syntax queryOrExpression() {
    return queries.atQuery() ? queries.query() : queries.continued(expression());
  }

  /// @param bound only operators tighter than this are taken
  private Syntax expression(Level bound, String stop) {
    int at = in.next().start();
    Syntax left = prefixed(stop);
    for (int count = 1; ; count++) {
      Operator next = in.next().is(stop) ? null : operator(bound);
      if (next == null) {
        return left;
      }
      if (count > LONGEST_RUN) {
        throw in.source.error(
            ErrorCode.LIMIT, at, "More than " + LONGEST_RUN + " operators in a row");
      }
      queries.spend(count);
      left = apply(at, left, next, stop);
    }
  }

  private Syntax prefixed(String stop) {
    Lexeme first = in.next();
    if (in.skip("NOT")) {
      return new Operation(first.start(), "NOT", expression(Level.NOT, stop));
    }
    if (!in.skipAny("-", "+")) {
      return new OperandParser(in, queries).operand();
    }
    // The sign is part of a number, so that the least BIGINT is one.
    return switch (expression(Level.SIGN, stop)) {
      case Constant(_, BigDecimal exact) ->
          new Constant(first.start(), first.is("-") ? exact.negate() : exact);
      case Constant(_, Double real) -> new Constant(first.start(), first.is("-") ? 0 - real : real);
      case Syntax other -> new Operation(first.start(), first.is("-") ? "NEGATE" : "PLUS", other);
    };
  }

  /// Takes the next operator, if it is tighter than `bound`.
  private @Nullable Operator operator(Level bound) {
    int start = in.position();
    boolean qualified = in.skip("OPERATOR", "(", "PG_CATALOG", ".");
    for (Operator operator : BY_FIRST_WORD.getOrDefault(in.next().key(), List.of())) {
      Level level =
          operator.level == Level.COMPARISON && isQuantifier(in.peek(1))
              ? Level.MEMBERSHIP
              : operator.level;
      if (level.compareTo(bound) > 0
          && in.skip(operator.text.split(" "))
          && (!qualified || in.skip(")"))) {
        return operator;
      }
    }
    in.seek(start);
    return null;
  }

  private Syntax apply(int at, Syntax left, Operator operator, String stop) {
    String text = operator.text;
    Level level = operator.level;
    List<Syntax> operands = new ArrayList<>(List.of(left));
    if (level == Level.SUFFIX) {
      return suffix(at, left, text);
    } else if (level == Level.OR || level == Level.AND) {
      do {
        operands.add(expression(level, stop));
        queries.spend(operands.size());
      } while (in.skip(text));
    } else if (text.endsWith("BETWEEN")) {
      text += !in.skip("ASYMMETRIC") && in.skip("SYMMETRIC") ? " SYMMETRIC" : "";
      operands.add(before("AND"));
      in.expect("AND");
      operands.add(expression(level, stop));
    } else if (level == Level.MEMBERSHIP || (isQuantifier(in.next()) && level != Level.TEST)) {
      String form = level == Level.MEMBERSHIP ? "AMONG" : in.take().is("ALL") ? "ALL" : "ANY";
      operands.add(
          new Operation(in.peek(-1).start(), form, in.enclosedList(this::queryOrExpression)));
    } else if (level != Level.TEST) {
      operands.add(expression(level, stop));
      if (level == Level.MATCH && in.peek(1).isConstant() && in.skip("ESCAPE")) {
        operands.add(expression(level, stop));
      }
    }
    if (level == Level.SUM
        && operands.getLast()
            instanceof Cast(int place, Constant(_, String length), TypeName type, boolean tried)
        && !tried
        && type.type().equals(DataType.INTERVAL)) {
      for (String term : IntervalSyntax.terms(length)) {
        left =
            new Operation(at, text, left, new Cast(place, new Constant(place, term), type, false));
      }
      return left;
    }
    return new Operation(at, text, operands);
  }

  private Syntax suffix(int at, Syntax left, String symbol) {
    Lexeme next = in.next();
    if (symbol.equals("::")) {
      return new Cast(at, left, TypeParser.parse(in), false);
    } else if (symbol.equals(".")) {
      return new Operation(at, ".", left, in.word());
    } else if (symbol.equals("[")) {
      // A bound of a slice that is left out is the list's end.
      List<Syntax> operands =
          new ArrayList<>(List.of(left, next.is(":") ? new Constant(at, 1) : expression()));
      if (in.skip(":")) {
        operands.add(in.next().is("]") ? new Constant(at, Integer.MAX_VALUE) : expression());
      }
      in.expect("]");
      return new Operation(at, operands.size() == 2 ? "[]" : "[:]", operands);
    }
    in.skip("PG_CATALOG", ".");
    if (!in.word().text().matches("(?i)default|c|posix|ucs_basic")) {
      throw in.error(
          ErrorCode.UNSUPPORTED,
          next,
          "Text is ordered by its bytes: only COLLATE \"C\" is supported");
    }
    return left;
  }

  private static boolean isQuantifier(Lexeme word) {
    return word.isAny("ANY", "SOME", "ALL");
  }
}
