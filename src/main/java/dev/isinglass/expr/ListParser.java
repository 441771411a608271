package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads a list as [ValueText] writes it: `{1,NULL,"a b"}`.
final class ListParser {
  private final String text;
  private int at;

  private ListParser(String text) {
    this.text = text;
  }

  /// Whether text can hold a value of the type: a list, in which no struct or map lies.
  static boolean reads(DataType type) {
    return type.kind() == Kind.LIST && (!type.child(0).kind().isNested() || reads(type.child(0)));
  }

  /// @throws IllegalArgumentException if the text is no such list
  static List<@Nullable Object> parse(String text, DataType type) {
    ListParser parser = new ListParser(text.strip());
    List<@Nullable Object> items = parser.list(type.child(0));
    require(parser.at == parser.text.length());
    return items;
  }

  private List<@Nullable Object> list(DataType element) {
    require(skip('{'));
    List<@Nullable Object> items = new ArrayList<>();
    while (!skip('}')) {
      require(items.isEmpty() || skip(','));
      items.add(element.kind() == Kind.LIST && sees('{') ? list(element.child(0)) : item(element));
    }
    return items;
  }

  private @Nullable Object item(DataType type) {
    boolean quoted = skip('"');
    int start = at;
    StringBuilder item = new StringBuilder();
    while (at < text.length() && (quoted ? "\"" : "\"{},").indexOf(text.charAt(at)) < 0) {
      at += text.charAt(at) == '\\' && at + 1 < text.length() ? 1 : 0;
      item.append(text.charAt(at++));
    }
    if (!quoted && text.substring(start, at).strip().equalsIgnoreCase("NULL")) {
      return null;
    }
    require(type.kind() != Kind.LIST && (quoted ? skip('"') : at > start));
    Object value =
        Casts.tryConvert(
            quoted ? item.toString() : item.toString().strip(), DataType.VARCHAR, type);
    require(value != null);
    return value;
  }

  /// Passes over white space, and tells whether this character comes next.
  private boolean sees(char character) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at < text.length() && text.charAt(at) == character;
  }

  private boolean skip(char character) {
    boolean seen = sees(character);
    at += seen ? 1 : 0;
    return seen;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("Not a list");
    }
  }
}
