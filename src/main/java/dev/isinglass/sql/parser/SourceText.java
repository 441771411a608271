package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;

/// The user's text, which turns offsets into the positions that errors show.
public record SourceText(String text) {
  public IsinglassException error(ErrorCode code, int offset, String detail) {
    return new IsinglassException(code, detail, position(offset), null);
  }

  public IsinglassException.Position position(int offset) {
    int end = Math.clamp(offset, 0, text.length());
    int lineStart = text.lastIndexOf('\n', end - 1) + 1;
    int line = 1 + (int) text.chars().limit(lineStart).filter(c -> c == '\n').count();
    return new IsinglassException.Position(line, text.codePointCount(lineStart, end) + 1);
  }
}
