package dev.isinglass.storage.parquet;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.isinglass.storage.format.GeoMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/// What a footer's key-value metadata says about the meaning of its columns.
///
/// @param intervalUnits by [IntervalColumns#key], for the integers that are SQL intervals
/// @param unreadable by primitive column, why its annotation would misread it
/// @param metadata by column name: its units, and the like
/// @param dateCalendar of dates and annotated timestamps; null for SQL's own
/// @param int96Calendar likewise
record WriterNotes(
    Map<String, String> intervalUnits,
    Map<Integer, String> unreadable,
    Map<String, Map<String, String>> metadata,
    boolean bySpark,
    @Nullable HybridCalendar dateCalendar,
    @Nullable HybridCalendar int96Calendar) {
  private static final String SPARK = "org.apache.spark.";
  private static final ObjectMapper JSON = new ObjectMapper();

  static WriterNotes of(FileMetaData footer) {
    Map<String, String> stated = new HashMap<>();
    for (KeyValue entry :
        Objects.requireNonNullElse(footer.key_value_metadata, List.<KeyValue>of())) {
      stated.put(entry.key, Objects.requireNonNullElse(entry.value, ""));
    }
    List<SchemaElement> leaves =
        footer.schema.stream().skip(1).filter(SchemaReader::isLeaf).toList();
    Map<String, String> units = new HashMap<>(stated);
    units.keySet().removeIf(key -> !key.startsWith(IntervalColumns.KEY_PREFIX));
    Map<Integer, String> unreadable = new HashMap<>();
    Map<String, Map<String, String>> metadata = new HashMap<>();
    String arrow = stated.get(EmbeddedArrowSchema.KEY);
    if (arrow != null) {
      EmbeddedArrowSchema.read(arrow, leaves.size(), units, unreadable, metadata);
    }
    Optional.ofNullable(stated.get(GeoMetadata.KEY))
        .ifPresent(document -> GeoMetadata.split(document, metadata));
    String pandas = stated.get("pandas");
    if (pandas != null && leaves.stream().anyMatch(WriterNotes::isTime)) {
      findTimedeltas(pandas, leaves, units, unreadable);
    }
    return new WriterNotes(
        units,
        unreadable,
        metadata,
        stated.keySet().stream().anyMatch(key -> key.startsWith(SPARK)),
        // Hive's own key for the same calendar.
        "false".equals(stated.get("writer.date.proleptic"))
            ? new HybridCalendar("UTC")
            : sparkCalendar(stated, "legacyDateTime", List.of("1.", "2.")),
        sparkCalendar(stated, "legacyINT96", List.of("1.", "2.", "3.0.")));
  }

  /// @param flag the key by which later versions own up to the old calendar
  /// @param versions the starts of those that always used it; the oldest state no version
  private static @Nullable HybridCalendar sparkCalendar(
      Map<String, String> stated, String flag, List<String> versions) {
    String version = stated.get(SPARK + "version");
    boolean old =
        version == null
            ? stated.containsKey(SPARK + "sql.parquet.row.metadata")
            : versions.stream().anyMatch(version::startsWith);
    return old || stated.containsKey(SPARK + flag)
        ? new HybridCalendar(stated.getOrDefault(SPARK + "timeZone", "UTC"))
        : null;
  }

  /// fastparquet annotates pandas' durations as times of day.
  private static void findTimedeltas(
      String pandas,
      List<SchemaElement> leaves,
      Map<String, String> units,
      Map<Integer, String> unreadable) {
    Map<String, String> types = new HashMap<>();
    try {
      for (JsonNode column : JSON.readTree(pandas).path("columns")) {
        types.put(
            column.path("field_name").asText(column.path("name").asText()),
            column.path("numpy_type").asText());
      }
    } catch (JacksonException _) {
      return; // The annotation stands, and a value beyond it fails when it is read.
    }
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      String type = isTime(leaves.get(leaf)) ? types.getOrDefault(leaves.get(leaf).name, "") : "";
      if (type.equals("timedelta64[ns]") || type.equals("timedelta64[us]")) {
        units.put(IntervalColumns.key(leaf), "microseconds");
      } else if (type.startsWith("timedelta64")) {
        // It has been seen to store seconds and milliseconds unconverted, under this annotation.
        unreadable.put(
            leaf,
            "is annotated as microseconds but noted as %s, so its unit is not known; write it as timedelta64[us]"
                .formatted(type));
      }
    }
  }

  private static boolean isTime(SchemaElement leaf) {
    return leaf.converted_type == ConvertedType.TIME_MICROS;
  }
}
