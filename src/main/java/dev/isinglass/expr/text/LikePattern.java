package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.expr.ValueText;
import dev.isinglass.expr.function.Errors;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/// A LIKE pattern, as the segments between its `%` signs. The first is held to the start and the
/// last to the end; each of the others takes its leftmost match, so nothing is ever tried twice.
final class LikePattern {
  private final Segment[] segments;

  /// @param escape one character, or none
  /// @param lowerCase whether the text to match has been put in lower case
  LikePattern(String pattern, String escape, boolean lowerCase) {
    int escapeCode = escapeCode(escape);
    List<Segment> done = new ArrayList<>();
    List<StringBuilder> pieces = new ArrayList<>(List.of(new StringBuilder()));
    int[] codes = pattern.codePoints().toArray();
    int next = 0;
    while (next < codes.length) {
      int code = codes[next++];
      if (code == escapeCode || (code != '%' && code != '_')) {
        if (code == escapeCode && next == codes.length) {
          throw Errors.badValue("A LIKE pattern must not end with its escape character");
        }
        int literal = code == escapeCode ? codes[next++] : code;
        pieces.getLast().appendCodePoint(lowerCase ? Character.toLowerCase(literal) : literal);
        continue;
      }
      if (code == '%') {
        done.add(new Segment(pieces));
        pieces.clear();
      }
      pieces.add(new StringBuilder());
    }
    done.add(new Segment(pieces));
    segments = done.toArray(Segment[]::new);
  }

  /// The code point of an ESCAPE clause, or -1 for the empty one.
  static int escapeCode(String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw Errors.badValue(
          "An escape must be one character, not " + ValueText.quoteBriefly(escape));
    }
    return escape.isEmpty() ? -1 : escape.codePointAt(0);
  }

  boolean matches(Buffer text, int start, int end) {
    int last = segments.length - 1;
    int at = segments[0].empty ? start : segments[0].matchAt(text, start, end);
    if (last == 0 || at < 0) {
      return at == end;
    }
    int tail = segments[last].empty ? end : segments[last].matchBefore(text, at, end);
    for (int i = 1; i < last && at >= 0 && tail >= 0; i++) {
      at = segments[i].find(text, at, tail);
    }
    return at >= 0 && tail >= 0;
  }

  /// Literal pieces with one `_` between each two. The methods give -1 for no match.
  private static final class Segment {
    private final Needle[] pieces;
    private final boolean empty;

    Segment(List<StringBuilder> literals) {
      pieces =
          literals.stream()
              .map(piece -> new Needle(piece.toString().getBytes(StandardCharsets.UTF_8)))
              .toArray(Needle[]::new);
      empty = pieces.length == 1 && pieces[0].length() == 0;
    }

    /// Where a match that begins at `start` ends.
    int matchAt(Buffer text, int start, int end) {
      int at = start;
      for (int i = 0; i < pieces.length; i++) {
        at = i == 0 ? at : Utf8.skip(text, at, end, 1);
        if (at < 0 || !pieces[i].isAt(text, at, end)) {
          return -1;
        }
        at += pieces[i].length();
      }
      return at;
    }

    /// Where a match that ends at `end` begins.
    int matchBefore(Buffer text, int start, int end) {
      int at = end;
      for (int i = pieces.length - 1; i >= 0; i--) {
        at = (i == pieces.length - 1 ? at : Utf8.skipBack(text, start, at, 1)) - pieces[i].length();
        if (at < start || !pieces[i].isAt(text, at, end)) {
          return -1;
        }
      }
      return at;
    }

    /// Where the leftmost match ends.
    int find(Buffer text, int start, int end) {
      int from = start;
      while (from >= 0) {
        int found = pieces[0].find(text, from, end);
        if (found < 0 || pieces.length == 1) {
          return found < 0 ? -1 : found + pieces[0].length();
        }
        int after = matchAt(text, found, end);
        if (after >= 0) {
          return after;
        }
        from = Utf8.skip(text, found, end, 1);
      }
      return -1;
    }
  }
}
