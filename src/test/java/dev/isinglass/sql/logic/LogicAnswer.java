package dev.isinglass.sql.logic;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/// Writes rows as the logic tests record them: one value a line, or the hash of those lines.
final class LogicAnswer {
  private LogicAnswer() {}

  static List<String> of(LogicRecord query, List<List<Object>> rows) {
    String types = query.header().get(1);
    String order = query.header().size() > 2 ? query.header().get(2) : "nosort";
    List<String[]> texts = new ArrayList<>();
    for (List<Object> row : rows) {
      String[] text = new String[row.size()];
      Arrays.setAll(text, i -> text(row.get(i), i < types.length() ? types.charAt(i) : 'T'));
      texts.add(text);
    }
    if (order.equals("rowsort")) {
      texts.sort(Arrays::compare);
    }
    Stream<String> flat = texts.stream().flatMap(Stream::of);
    List<String> values = (order.equals("valuesort") ? flat.sorted() : flat).toList();
    boolean hashed =
        query.expected().size() == 1 && query.expected().getFirst().contains(" values hashing to ");
    return hashed ? List.of(values.size() + " values hashing to " + md5(values)) : values;
  }

  private static String text(Object value, char type) {
    return switch (value) {
      case null -> "NULL";
      case Boolean truth -> text(truth ? 1L : 0L, type);
      case Double number when !Double.isFinite(number) -> number.toString();
      case Number number when type == 'I' -> Long.toString(number.longValue());
      case Number number when type == 'R' ->
          new BigDecimal(number.doubleValue()).setScale(3, RoundingMode.HALF_EVEN).toPlainString();
      // SQLite's runner reads a column as the record's type says, and text with no digits as 0.
      case String word when type == 'I' && word.matches("[a-z]*") -> "0";
      default -> value.toString().isEmpty() ? "(empty)" : value.toString();
    };
  }

  private static String md5(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
