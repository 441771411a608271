package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.function.LastValue;
import dev.isinglass.expr.function.RowCursor;
import dev.isinglass.expr.function.RowOutput;
import java.nio.charset.StandardCharsets;

/// Cuts text at a delimiter, its second argument, and joins text; for one worker.
final class TextPieces {
  private final LastValue<String, Needle> delimiters =
      new LastValue<>(text -> new Needle(text.getBytes(StandardCharsets.UTF_8)));

  /// `concat`, or `concat_ws`, whose first argument is the separator.
  static void join(RowCursor args, boolean separated, RowOutput out) {
    out.begin();
    boolean first = true;
    for (int i = separated ? 1 : 0; i < args.count(); i++) {
      if (!args.isNull(i)) {
        if (separated && !first) {
          out.append(args, 0);
        }
        out.append(args, i).checkLength(0);
        first = false;
      }
    }
    out.endWithin(0);
  }

  void replace(RowCursor args, RowOutput out) {
    Needle sought = delimiters.of(args.text(1));
    Buffer text = args.bytes(0);
    int at = args.start(0);
    int end = args.end(0);
    int given = end - at;
    out.begin();
    for (int found; (found = endOfPiece(sought, text, at, end)) < end; ) {
      out.append(text, at, found).append(args, 2).checkLength(given);
      at = found + sought.length();
    }
    out.append(text, at, end).endWithin(given);
  }

  void part(RowCursor args, RowOutput out) {
    long position = args.integer(2);
    if (position == 0) {
      throw Errors.badValue("The position in split_part must not be 0");
    }
    Needle delimiter = delimiters.of(args.text(1));
    Buffer text = args.bytes(0);
    int start = args.start(0);
    int end = args.end(0);
    long before = position > 0 ? position - 1 : count(delimiter, text, start, end) + position;
    int stop = endOfPiece(delimiter, text, start, end);
    for (; before > 0 && stop < end; before--) {
      start = stop + delimiter.length();
      stop = endOfPiece(delimiter, text, start, end);
    }
    out.begin().append(text, start, before == 0 ? stop : start).end();
  }

  private static int endOfPiece(Needle delimiter, Buffer text, int start, int end) {
    int found = delimiter.length() == 0 ? -1 : delimiter.find(text, start, end);
    return found < 0 ? end : found;
  }

  private static int count(Needle delimiter, Buffer text, int start, int end) {
    int count = 1;
    for (int stop = endOfPiece(delimiter, text, start, end); stop < end; count++) {
      stop = endOfPiece(delimiter, text, stop + delimiter.length(), end);
    }
    return count;
  }
}
