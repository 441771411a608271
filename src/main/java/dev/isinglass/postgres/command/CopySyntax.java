package dev.isinglass.postgres.command;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.postgres.type.CopyFormat;
import dev.isinglass.postgres.type.CopyFormat.Style;
import dev.isinglass.sql.parser.Lexeme;
import dev.isinglass.sql.parser.Lexemes;
import java.util.Locale;

/// Parses the end of COPY, whose options may stand in parentheses or, as of old, without them.
record CopySyntax(Lexemes in) {
  /// What follows the table or the query.
  CopyFormat format() {
    if (!in.skip("TO", "STDOUT")) {
      throw in.error(
          ErrorCode.UNSUPPORTED,
          in.next(),
          "COPY only sends rows TO STDOUT; psql's \\copy writes them to a file");
    }
    in.skip("WITH");
    boolean enclosed = in.skip("(");
    Style style = Style.TEXT;
    boolean header = false;
    boolean formulaGuard = true;
    String delimiter = null;
    String nullText = null;
    while (!in.atEnd() && !in.next().is(")")) {
      Lexeme option = in.take();
      switch (option.key()) {
        case "FORMAT" -> style = Style.valueOf(oneOf("TEXT", "CSV", "BINARY"));
        case "CSV", "BINARY" -> style = Style.valueOf(option.key());
        case "HEADER" -> header = !enclosed || truth();
        case "FORMULA_GUARD" -> formulaGuard = truth();
        case "DELIMITER" -> delimiter = string();
        case "NULL" -> nullText = string();
        case "ENCODING" -> oneOf("UTF8", "UTF-8");
        default ->
            throw in.error(
                ErrorCode.UNSUPPORTED,
                option,
                "COPY takes the options FORMAT, HEADER, DELIMITER, NULL, ENCODING and FORMULA_GUARD");
      }
      in.skip(",");
    }
    if (enclosed) {
      in.expect(")");
    }
    boolean csv = style == Style.CSV;
    return new CopyFormat(
        style,
        header,
        delimiter != null ? delimiter : csv ? "," : "\t",
        nullText != null ? nullText : csv ? "" : "\\N",
        formulaGuard);
  }

  private boolean truth() {
    return in.next().isAny(",", ")")
        || oneOf("TRUE", "FALSE", "ON", "OFF", "1", "0").matches("TRUE|ON|1");
  }

  private String string() {
    in.skip("AS");
    if (in.next().type() != Lexeme.Type.STRING) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Expected a string");
    }
    return in.take().text();
  }

  /// A value, which may be quoted.
  private String oneOf(String... values) {
    Lexeme next = in.take();
    for (String value : values) {
      if (next.type() != Lexeme.Type.PARAMETER
          && value.equals(next.text().toUpperCase(Locale.ROOT))) {
        return value;
      }
    }
    throw in.error(ErrorCode.SYNTAX, next, "Expected " + String.join(" or ", values));
  }
}
