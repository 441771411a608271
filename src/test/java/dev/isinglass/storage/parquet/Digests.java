package dev.isinglass.storage.parquet;

import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/// A digest of a table's values that another reader can compute too; see `parquet_digests.py`.
final class Digests {
  private Digests() {}

  static String of(Table table) throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    List<List<Object>> rows = Folders.rows(table);
    for (List<Object> row : rows) {
      digest.update((text(row) + "\n").getBytes(StandardCharsets.UTF_8));
    }
    return rows.size() + " " + HexFormat.of().formatHex(digest.digest(), 0, 8);
  }

  private static String text(Object value) {
    return switch (value) {
      case null -> "null";
      case List<?> parts ->
          parts.stream().map(Digests::text).collect(Collectors.joining(",", "[", "]"));
      case Double number -> Long.toString(Double.doubleToLongBits(number));
      case BigDecimal decimal -> decimal.toPlainString();
      case LocalDate date -> Long.toString(date.toEpochDay());
      case LocalTime time -> Long.toString(time.toNanoOfDay());
      case LocalDateTime time -> text(time.toInstant(ZoneOffset.UTC));
      case Instant instant -> instant.getEpochSecond() + "s" + instant.getNano();
      default -> value.toString();
    };
  }
}
