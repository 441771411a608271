package dev.isinglass.sql.parser;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import java.util.HexFormat;
import java.util.List;

/// Respells binary strings, typed literals and `::`, for [TokenRewriter].
record LiteralSyntax(Lexemes in, TokenStream out, Nesting nesting) {

  void binary(Lexeme digits) {
    if (digits.text().length() % 2 != 0 || !digits.text().chars().allMatch(HexFormat::isHexDigit)) {
      throw in.error(ErrorCode.SYNTAX, digits, "A binary string holds pairs of hexadecimal digits");
    }
    out.binary(digits);
  }

  /// `DATE '2020-01-03'` becomes a cast of the string.
  boolean typedLiteral(Lexeme word) {
    if (word.is("INTERVAL") && in.next().is("(")) {
      String unit = IntervalSyntax.unitAfterParentheses(in);
      if (unit != null) {
        out.mark(word, new Mark.IntervalOf(unit));
        return true;
      }
    }
    if (word.is("INTERVAL")) {
      Lexeme sign = in.peek(-2);
      boolean added =
          sign.isAny("+", "-")
              && (in.peek(-3).type() != Lexeme.Type.SYMBOL || in.peek(-3).isAny(")", "]"));
      String text = IntervalSyntax.text(in);
      if (text != null) {
        boolean whole = !added || in.next().isAny("*", "/", "%", "^", "::", "[", "AT");
        List<String> terms = whole ? List.of(text) : IntervalSyntax.terms(text);
        castString(word, terms.getFirst(), new TypeName(DataType.INTERVAL));
        if (terms.size() > 1) {
          out.add(sign, sign.key());
          castString(word, terms.getLast(), new TypeName(DataType.INTERVAL));
        }
      }
      return text != null;
    }
    in.seek(in.position() - 1);
    if (!TypeParser.atTypedLiteral(in)) {
      in.take();
      return false;
    }
    TypeName type = TypeParser.parse(in);
    castString(word, in.take().text(), type);
    return true;
  }

  private void castString(Lexeme first, String text, TypeName type) {
    out.string(in.spanFrom(first), text);
    cast(in.spanFrom(first), type);
  }

  /// A subscript binds as tightly as `::` does.
  void cast(Lexeme origin, TypeName type) {
    nesting.countOperators(1);
    out.add(origin, "[");
    out.mark(origin, new Mark.Cast(type));
    out.add(origin, "]");
  }
}
