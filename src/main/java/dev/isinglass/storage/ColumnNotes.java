package dev.isinglass.storage;

import dev.isinglass.column.Schema;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What is known of a column beside its name and type.
///
/// @param metadata such as `units`, which goes wherever the column's values go unchanged
/// @param hidden whether `*` leaves it out
/// @param refusal why no query may name it, as a sentence
public record ColumnNotes(Map<String, String> metadata, boolean hidden, @Nullable String refusal) {
  public static final ColumnNotes NONE = new ColumnNotes(Map.of(), false, null);
  public static final ColumnNotes HIDDEN = new ColumnNotes(Map.of(), true, null);

  /// The keys that describe a column to people.
  public static final List<String> DESCRIBING = List.of("units", "long_name", "standard_name");

  public ColumnNotes {
    metadata = Map.copyOf(metadata);
  }

  public static ColumnNotes of(Map<String, String> metadata) {
    return metadata.isEmpty() ? NONE : new ColumnNotes(metadata, false, null);
  }

  /// These notes, for a column that no query may name. An earlier reason stays.
  public ColumnNotes refused(String reason) {
    return refusal == null ? new ColumnNotes(metadata, hidden, reason) : this;
  }

  /// For each column, from metadata by name.
  public static List<ColumnNotes> of(Schema schema, Map<String, Map<String, String>> metadata) {
    return schema.names().stream().map(name -> of(metadata.getOrDefault(name, Map.of()))).toList();
  }

  /// Of a column that several files have. It keeps what no file contradicts.
  public static ColumnNotes merge(Collection<ColumnNotes> all) {
    if (all.size() <= 1) {
      return all.stream().findAny().orElse(NONE);
    }
    Map<String, String> agreed = new HashMap<>();
    all.forEach(notes -> agreed.putAll(notes.metadata));
    all.forEach(
        notes ->
            notes.metadata.forEach(
                (key, value) ->
                    agreed.computeIfPresent(key, (_, it) -> it.equals(value) ? it : null)));
    return new ColumnNotes(
        agreed,
        all.stream().allMatch(ColumnNotes::hidden),
        all.stream().allMatch(notes -> notes.refusal != null)
            ? all.iterator().next().refusal
            : null);
  }
}
