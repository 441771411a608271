package dev.isinglass.storage.array.model;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/// The values of an attribute: each a `String`, `Long`, `BigInteger`, `Float` or `Double`.
public record Attribute(List<Object> values) {
  public Attribute {
    values = List.copyOf(values);
  }

  public static Attribute of(Object value) {
    return new Attribute(List.of(value));
  }

  /// Text from a field that C programs end with a NUL.
  public static String text(byte[] bytes) {
    int length = bytes.length;
    while (length > 0 && bytes[length - 1] == 0) {
      length--;
    }
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return values.size() == 1
        ? values.getFirst().toString()
        : values.stream().map(Object::toString).collect(Collectors.joining(", "));
  }
}
