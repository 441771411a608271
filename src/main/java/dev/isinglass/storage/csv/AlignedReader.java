package dev.isinglass.storage.csv;

import java.io.IOException;
import java.io.Reader;

/// Turns columns that are aligned with blanks into cells between tabs, for the CSV parser. Blanks
/// at either end of a line are dropped, and those in quotes are kept.
final class AlignedReader extends Reader {
  static final String SEPARATOR = "\t";

  private final Reader text;
  private final String quote;
  private final String comment;
  private final char[] buffer = new char[4 << 10];
  private int at;
  private int end;
  private Place place = Place.LINE_START;

  private enum Place {
    LINE_START,
    /// In the blanks after a cell.
    GAP,
    CELL_START,
    PLAIN,
    QUOTED,
    /// After a quote that closes its cell, unless another follows.
    CLOSED,
    COMMENT
  }

  AlignedReader(Reader text, CsvOptions options) {
    this.text = text;
    this.quote = options.quote();
    this.comment = options.comment();
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int written = 0;
    while (written < length) {
      if (at == end) {
        at = 0;
        end = Math.max(0, text.read(buffer));
        if (end == 0) {
          return written > 0 ? written : -1;
        }
      }
      char next = buffer[at];
      boolean blank = next == ' ' || next == '\t';
      if (blank && place != Place.QUOTED && place != Place.COMMENT) {
        place = place == Place.LINE_START ? place : Place.GAP;
        at++;
      } else if (place == Place.GAP && next != '\r' && next != '\n') {
        target[offset + written++] = '\t';
        place = Place.CELL_START;
      } else {
        target[offset + written++] = next;
        place = after(next);
        at++;
      }
    }
    return written;
  }

  private Place after(char next) {
    boolean isQuote = quote.indexOf(next) == 0;
    if (place == Place.QUOTED) {
      return isQuote ? Place.CLOSED : place;
    }
    if (next == '\n') {
      return Place.LINE_START;
    }
    if (place == Place.LINE_START && comment.indexOf(next) == 0) {
      return Place.COMMENT;
    }
    return switch (place) {
      case PLAIN, COMMENT -> place;
      default -> isQuote ? Place.QUOTED : Place.PLAIN;
    };
  }

  @Override
  public void close() {}
}
