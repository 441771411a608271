package dev.isinglass.storage.format;

import dev.isinglass.storage.ColumnNotes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/// What an Arrow schema, in an Arrow file or a Parquet footer, says about its columns.
public final class ArrowMetadata {
  /// Entries may share their bytes, so a small schema could otherwise stand for a great deal.
  private static final int MOST_ENTRIES = 64;

  private static final int LONGEST_VALUE = 1024;

  private ArrowMetadata() {}

  /// Adds the entries that describe a column to its metadata, by its name.
  public static void read(Schema schema, Map<String, Map<String, String>> metadata) {
    for (int column = 0; column < schema.fieldsLength(); column++) {
      Field field = schema.fields(column);
      for (int i = 0; i < Math.min(field.customMetadataLength(), MOST_ENTRIES); i++) {
        KeyValue entry = field.customMetadata(i);
        if (isShort(entry.keyAsByteBuffer())
            && isShort(entry.valueAsByteBuffer())
            && ColumnNotes.DESCRIBING.contains(entry.key())) {
          metadata
              .computeIfAbsent(Objects.requireNonNullElse(field.name(), ""), _ -> new HashMap<>())
              .put(entry.key(), entry.value());
        }
      }
    }
    IntStream.range(0, Math.min(schema.customMetadataLength(), MOST_ENTRIES))
        .mapToObj(schema::customMetadata)
        .filter(entry -> GeoMetadata.KEY.equals(entry.key()) && entry.value() != null)
        .findFirst()
        .ifPresent(entry -> GeoMetadata.split(entry.value(), metadata));
  }

  private static boolean isShort(@Nullable ByteBuffer text) {
    return text != null && text.hasRemaining() && text.remaining() <= LONGEST_VALUE;
  }
}
