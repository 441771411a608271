package dev.isinglass.sql.parser;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.expr.TypeName;
import dev.isinglass.sql.parser.Syntax.Cast;
import dev.isinglass.sql.parser.Syntax.Constant;
import dev.isinglass.sql.parser.Syntax.Operation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/// Parses what holds no operator outside its own brackets: literals, names, CASE and the like.
record OperandParser(Lexemes in, QueryParser queries) {
  Syntax operand() {
    ExpressionParser expressions = queries.expressions;
    Lexeme first = in.next();
    int at = first.start();
    if (first.isConstant() || first.type() == Lexeme.Type.BINARY) {
      return literal(in.take());
    } else if (in.skipAny("TRUE", "FALSE", "NULL")) {
      return new Constant(at, first.is("NULL") ? null : first.is("TRUE"));
    } else if (first.is("(") || (in.peek(1).is("(") && in.skip("ROW"))) {
      List<Syntax> fields = in.enclosedList(expressions::queryOrExpression);
      return fields.size() == 1 && first.is("(")
          ? fields.getFirst()
          : new Operation(at, "ROW", fields);
    } else if (in.skip("[") || in.skip("ARRAY", "[")) {
      List<Syntax> items = in.next().is("]") ? List.of() : in.list(expressions::expression);
      if (in.next().is(":")) {
        throw in.error(
            ErrorCode.SYNTAX, in.next(), "Only a subscript takes a colon, as in list[2:3]");
      }
      in.expect("]");
      return new Operation(at, "LIST", items);
    } else if (in.peek(1).is("(") && in.skipAny("EXISTS", "ARRAY")) {
      return new Operation(at, first.key(), in.enclosed(queries::query));
    } else if (in.skip("CASE")) {
      return choice(at, expressions);
    }
    String length = first.is("INTERVAL") ? IntervalSyntax.text(in) : null;
    if (length != null) {
      return new Cast(at, new Constant(at, length), new TypeName(DataType.INTERVAL), false);
    } else if (!first.is("INTERVAL") && TypeParser.atTypedLiteral(in)) {
      TypeName type = TypeParser.parse(in);
      return new Cast(at, new Constant(at, in.take().text()), type, false);
    } else if (!in.atName()) {
      throw in.expected("an expression");
    }
    return named();
  }

  /// A column or a table, `t.*`, or a call.
  Syntax named() {
    int at = in.next().start();
    List<String> parts = new ArrayList<>(in.name().parts());
    while (in.skip(".")) {
      if (in.skip("*")) {
        return new Syntax.Star(at, parts, List.of());
      }
      parts.add(in.word().text());
    }
    Syntax.Name name = new Syntax.Name(at, parts);
    return in.next().is("(") ? new CallParser(in, queries).call(name) : name;
  }

  private Syntax literal(Lexeme first) {
    int at = first.start();
    if (first.type() == Lexeme.Type.PARAMETER) {
      return new Syntax.Parameter(at, Integer.parseInt(first.text()));
    }
    if (first.type() == Lexeme.Type.NUMBER) {
      boolean exact = first.text().indexOf('e') < 0 && first.text().indexOf('E') < 0;
      return new Constant(at, exact ? new BigDecimal(first.text()) : finite(first));
    }
    StringBuilder text = new StringBuilder(first.text());
    while (in.next().type() == Lexeme.Type.STRING) {
      text.append(in.take().text());
    }
    try {
      return new Constant(
          at, first.type() == Lexeme.Type.STRING ? text.toString() : HexFormat.of().parseHex(text));
    } catch (IllegalArgumentException _) {
      throw in.error(ErrorCode.SYNTAX, first, "A binary string holds pairs of hexadecimal digits");
    }
  }

  private Double finite(Lexeme number) {
    double value = Double.parseDouble(number.text());
    if (Double.isInfinite(value)) {
      throw in.error(ErrorCode.ARITHMETIC, number, "This number is too large for a DOUBLE");
    }
    return value;
  }

  /// The operands are the subject, if there is one, then each WHEN and THEN, and last the ELSE.
  private Syntax choice(int at, ExpressionParser expressions) {
    List<Syntax> operands = new ArrayList<>();
    if (!in.next().is("WHEN")) {
      operands.add(expressions.expression());
    }
    in.expect("WHEN");
    do {
      operands.add(expressions.expression());
      in.expect("THEN");
      operands.add(expressions.expression());
    } while (in.skip("WHEN"));
    operands.add(in.skip("ELSE") ? expressions.expression() : new Constant(at, null));
    in.expect("END");
    return new Operation(at, "CASE", operands);
  }
}
