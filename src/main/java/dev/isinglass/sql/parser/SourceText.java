package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/// The user's text, which turns offsets into the positions that errors show.
///
/// Calcite is told that every token is on line 1, in the column one past its offset.
public record SourceText(String text) {
  public IsinglassException error(ErrorCode code, SqlNode at, String detail) {
    return error(code, start(at), detail);
  }

  /// The text that a node was parsed from.
  public String of(SqlNode node) {
    SqlParserPos span = node.getParserPosition();
    int end = Math.clamp(span.getEndColumnNum(), 0, text.length());
    return text.substring(Math.min(start(node), end), end);
  }

  public IsinglassException.Position position(SqlNode node) {
    return position(start(node));
  }

  IsinglassException error(ErrorCode code, int offset, String detail) {
    return new IsinglassException(code, detail, position(offset), null);
  }

  IsinglassException.Position position(int offset) {
    int end = Math.clamp(offset, 0, text.length());
    int lineStart = text.lastIndexOf('\n', end - 1) + 1;
    int line = 1 + (int) text.chars().limit(lineStart).filter(c -> c == '\n').count();
    return new IsinglassException.Position(line, text.codePointCount(lineStart, end) + 1);
  }

  public static int start(SqlNode node) {
    return Math.max(0, node.getParserPosition().getColumnNum() - 1);
  }
}
