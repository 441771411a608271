package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.expr.function.RowOutput;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// What `regexp_replace` writes for a match. `\1` to `\9` stand for groups, `\&` for the match and
/// `\\` for a backslash.
final class Replacement {
  private static final String ESCAPES = "&123456789\\";

  /// One more than there are groups: the text before each, and after the last.
  private final byte[][] literals;

  private final int[] groups;
  private final int lastGroup;

  Replacement(String template) {
    List<byte[]> done = new ArrayList<>();
    IntStream.Builder named = IntStream.builder();
    StringBuilder literal = new StringBuilder();
    int at = 0;
    while (at < template.length()) {
      char next = template.charAt(at++);
      int group =
          next == '\\' && at < template.length() ? ESCAPES.indexOf(template.charAt(at)) : -1;
      if (group < 0 || group > 9) {
        literal.append(next);
      } else {
        done.add(literal.toString().getBytes(StandardCharsets.UTF_8));
        literal.setLength(0);
        named.add(group);
      }
      at += group < 0 ? 0 : 1;
    }
    done.add(literal.toString().getBytes(StandardCharsets.UTF_8));
    literals = done.toArray(byte[][]::new);
    groups = named.build().toArray();
    lastGroup = IntStream.of(groups).max().orElse(0);
  }

  int lastGroup() {
    return lastGroup;
  }

  /// @param given the length of the text that was matched in
  void write(RegexMatcher matcher, Buffer text, int given, RowOutput out) {
    for (int i = 0; i < literals.length; i++) {
      if (literals[i].length > 0) {
        out.append(literals[i]);
      }
      if (i < groups.length && groups[i] <= matcher.groupCount() && matcher.end(groups[i]) >= 0) {
        out.append(text, matcher.start(groups[i]), matcher.end(groups[i]));
      }
      out.checkLength(given);
    }
  }
}
