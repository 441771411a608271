package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Values;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.index.OffHeapSorter;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Hive partition folders: `day=06/site=a%3Ab/part.parquet`.
final class HivePartitions {
  private static final String NULL_MARKER = "__HIVE_DEFAULT_PARTITION__";

  /// Other writers' spellings of NULL. Among words they are words.
  private static final Set<String> BLANKS = Set.of("", "NULL", "null");

  private static final Pattern TRUTH = Pattern.compile("(?i)true|false");
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");
  /// Without a point or a sign, `12e4` is more likely a code.
  private static final Pattern FRACTION =
      Pattern.compile("-?\\d{1,15}(\\.\\d+([eE][-+]?\\d{1,2})?|[eE][-+]\\d{1,2})?");
  /// `day=06` and `hour=007` are padded numbers, but `zip=02134` is a code.
  private static final Pattern CODE = Pattern.compile("-?0\\d{3,}(\\..*)?");

  private static final Map<String, Double> NOT_FINITE =
      Map.of(
          "nan",
          Double.NaN,
          "NaN",
          Double.NaN,
          "inf",
          Double.POSITIVE_INFINITY,
          "Infinity",
          Double.POSITIVE_INFINITY,
          "-inf",
          Double.NEGATIVE_INFINITY,
          "-Infinity",
          Double.NEGATIVE_INFINITY);
  private static final List<DataType> CANDIDATES =
      List.of(
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.DATE,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_TZ,
          DataType.BOOLEAN);

  private record Spelled(String value, String text) {}

  private HivePartitions() {}

  /// The keys and values in a file's folder names, outermost first. If a key repeats, the innermost
  /// value counts.
  private static Map<String, @Nullable String> of(String path) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    String[] names = path.split("/", -1);
    for (int i = 0; i < names.length - 1; i++) {
      int equals = names[i].indexOf('=');
      if (equals > 0) {
        String value = names[i].substring(equals + 1);
        values.put(
            decode(names[i].substring(0, equals)),
            value.equals(NULL_MARKER) ? null : decode(value));
      }
    }
    return values;
  }

  /// As [#of], with the keys as [distinct][ColumnNames#distinct] names of columns.
  static Map<String, @Nullable String> byColumn(String path) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    if (path.indexOf('=') > 0) {
      Map<String, @Nullable String> byKey = of(path);
      Iterator<String> names = ColumnNames.distinct(List.copyOf(byKey.keySet())).iterator();
      byKey.values().forEach(value -> values.put(names.next(), value));
    }
    return values;
  }

  /// The number of partition folders in a file's path, repeated keys included.
  static long count(String path) {
    String folders = path.substring(0, path.lastIndexOf('/') + 1);
    return Stream.of(folders.split("/", -1)).filter(name -> name.indexOf('=') > 0).count();
  }

  /// The first type that all the values are spelled in, and that keeps them apart.
  ///
  /// @param values there may be one for each file, so they are never all on the heap
  static DataType typeOf(Supplier<Stream<String>> values) {
    Supplier<Stream<String>> spelled = () -> values.get().filter(value -> !BLANKS.contains(value));
    if (spelled.get().anyMatch(CODE.asMatchPredicate())
        || spelled.get().allMatch(NOT_FINITE::containsKey)) {
      return DataType.VARCHAR;
    }
    return CANDIDATES.stream()
        .filter(type -> spelled.get().allMatch(value -> parse(value, type).isPresent()))
        .filter(type -> keepsApart(spelled.get(), type))
        .findFirst()
        .orElse(DataType.VARCHAR);
  }

  /// What a path gives a column, boxed in the column's type; null for NULL.
  static @Nullable Object value(ScanTask.Origin origin, DataType type) {
    DataType spelling =
        CANDIDATES.stream()
            .filter(candidate -> candidate.kind() == origin.spelling())
            .findFirst()
            .orElse(DataType.VARCHAR);
    return Optional.ofNullable(origin.text())
        .flatMap(text -> parse(text, spelling))
        .map(value -> Widening.value(value, spelling, type))
        .orElse(null);
  }

  /// The boxed value; empty if the text is not of the type, which after [#typeOf] means NULL.
  private static Optional<Object> parse(String text, DataType type) {
    try {
      return Optional.ofNullable(
          switch (type.kind()) {
            case BIGINT -> INTEGER.matcher(text).matches() ? Long.valueOf(text) : null;
            case DOUBLE ->
                FRACTION.matcher(text).matches() ? Double.valueOf(text) : NOT_FINITE.get(text);
            case DATE ->
                storable(DataType.TIMESTAMP, LocalDate.parse(text).atStartOfDay()).toLocalDate();
            case TIMESTAMP -> storable(type, LocalDateTime.parse(text.replace(' ', 'T')));
            case TIMESTAMP_TZ -> {
              OffsetDateTime time = OffsetDateTime.parse(text.replace(' ', 'T'));
              LocalDateTime utc = time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
              yield storable(DataType.TIMESTAMP, utc).toInstant(ZoneOffset.UTC);
            }
            case BOOLEAN -> TRUTH.matcher(text).matches() ? Boolean.valueOf(text) : null;
            default -> text;
          });
    } catch (NumberFormatException | DateTimeException | ArithmeticException _) {
      return Optional.empty();
    }
  }

  private static LocalDateTime storable(DataType type, LocalDateTime time) {
    if (!Values.box(type, Values.unbox(type, time)).equals(time)) {
      throw new ArithmeticException("Finer than " + type);
    }
    return time;
  }

  /// Whether no two spellings are of one value.
  private static boolean keepsApart(Stream<String> values, DataType type) {
    try (OffHeapSorter<Spelled> sorted =
        new OffHeapSorter<>(
            Comparator.comparing(Spelled::value),
            (spelled, out) -> out.text(spelled.value()).text(spelled.text()),
            in -> new Spelled(in.text(), in.text()))) {
      values.forEach(
          text -> {
            Object value = parse(text, type).orElseThrow();
            // The two zeros are one value.
            String printed = value instanceof Double real ? "" + (real + 0.0) : value.toString();
            sorted.add(new Spelled(printed, text));
          });
      Spelled last = null;
      for (Spelled next : sorted) {
        if (last != null && last.value().equals(next.value()) && !last.equals(next)) {
          return false;
        }
        last = next;
      }
      return true;
    }
  }

  /// Undoes `%XX` once. A `+` is no space here, and a `%` without two digits stands for itself.
  private static String decode(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    ByteArrayOutputStream decoded = new ByteArrayOutputStream();
    int at = 0;
    while (at < bytes.length) {
      if (bytes[at] == '%'
          && at + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[at + 1])
          && HexFormat.isHexDigit(bytes[at + 2])) {
        decoded.write(
            HexFormat.fromHexDigit(bytes[at + 1]) << 4 | HexFormat.fromHexDigit(bytes[at + 2]));
        at += 3;
      } else {
        decoded.write(bytes[at++]);
      }
    }
    return decoded.toString(StandardCharsets.UTF_8);
  }
}
