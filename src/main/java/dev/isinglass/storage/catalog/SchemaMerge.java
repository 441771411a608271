package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.SegmentSummary.Partition;
import dev.isinglass.storage.index.SegmentSummary.Slot;
import dev.isinglass.storage.index.StoredColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Makes one schema of the summaries of many files: their columns by name, in the order of first
/// appearance, then the partition columns, then the hidden one.
final class SchemaMerge {
  private final IndexSnapshot files;
  private final boolean skipDamaged;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final Map<Integer, String> clashes = new TreeMap<>();
  private final Map<Integer, DataType> spellings = new HashMap<>();
  private final ColumnNames names;
  private final Schema schema;
  private boolean repeatsKeys;

  private static final class Column {
    final String name;
    // Each type that is read, with the first file that has it.
    final Map<DataType, String> types = new LinkedHashMap<>();
    final Map<DataType, String> typesOfValues = new LinkedHashMap<>();
    final List<ColumnNotes> notes = new ArrayList<>();
    @Nullable String firstPartitioned;
    boolean hasPartitionValues;
    boolean storedAsText;
    boolean allReadAsText = true;
    boolean unreadable;
    // Whether files without values, which then read as if they lacked it, had no say in its type.
    boolean disputed;
    int index;

    Column(String name) {
      this.name = name;
    }
  }

  SchemaMerge(IndexSnapshot files, boolean skipDamaged) {
    this.files = files;
    this.skipDamaged = skipDamaged;
    Set<String> twins = new HashSet<>();
    slots()
        .filter(slot -> slot.column().twin())
        .forEach(slot -> twins.add(ColumnNames.fold(slot.column().name())));
    partitions()
        .forEach(path -> twins.addAll(ColumnNames.twins(HivePartitions.byColumn(path).keySet())));
    names = ColumnNames.ofTwins(twins);
    slots().forEach(this::add);
    partitions().forEach(this::addPartitions);
    List<Field> fields = new ArrayList<>();
    for (Column column : columns.values()) {
      // A writer that saw no value had to guess the type, as pandas takes a blank column for
      // floats.
      column.disputed = !column.allReadAsText && CommonType.of(column.types.keySet()).isEmpty();
      if (column.disputed) {
        column.types.clear();
        column.types.putAll(column.typesOfValues);
      }
      column.index = fields.size();
      fields.add(new Field(column.name, resolve(column)));
    }
    fields.add(new Field(Table.FILE_COLUMN, DataType.VARCHAR));
    schema = new Schema(fields);
  }

  Schema schema() {
    return schema;
  }

  /// By column.
  List<ColumnNotes> notes() {
    return Stream.concat(columns.values().stream().map(this::notes), Stream.of(ColumnNotes.HIDDEN))
        .toList();
  }

  private ColumnNotes notes(Column column) {
    ColumnNotes merged = ColumnNotes.merge(column.notes);
    String clash = clashes.get(column.index);
    return clash == null ? merged : merged.refused(clash);
  }

  /// By column, why no type holds the values of all the files. Such a column has the type of its
  /// first file, but nothing is known of its values and it cannot be read.
  Map<Integer, String> clashes() {
    return clashes;
  }

  /// The table's column that is read from a file's; negative if none is.
  int columnOf(StoredColumn stored) {
    Column column = Objects.requireNonNull(columns.get(names.key(stored.name())));
    boolean disregarded = column.disputed && !column.typesOfValues.containsKey(stored.type());
    return isInPath(stored) || disregarded ? -1 : column.index;
  }

  boolean isPartition(int column) {
    return spellings.containsKey(column);
  }

  /// Whether a folder's name settles the value of a column for all the files below it.
  boolean canSkipFolders() {
    return !spellings.isEmpty() && !repeatsKeys;
  }

  /// The values that a path gives, by column. Keys that the table lacks are left out.
  Map<Integer, ScanTask.Origin> valuesIn(String path) {
    Map<Integer, ScanTask.Origin> values = new HashMap<>();
    if (!spellings.isEmpty()) {
      HivePartitions.byColumn(path)
          .forEach(
              (name, text) -> {
                Column column = columns.get(names.key(name));
                DataType spelling = column == null ? null : spellings.get(column.index);
                if (column != null && spelling != null) {
                  values.put(column.index, new ScanTask.Origin(-1, text, spelling.kind()));
                }
              });
    }
    values.put(schema.size() - 1, new ScanTask.Origin(-1, path, Kind.VARCHAR));
    return values;
  }

  private Stream<Slot> slots() {
    return files.segments().stream().flatMap(segment -> segment.summary().slots().stream());
  }

  /// The path of a file in each partition, with a repeat now and then.
  private Stream<String> partitions() {
    return files.segments().stream()
        .flatMap(segment -> segment.summary().partitions().stream())
        .filter(partition -> !(skipDamaged && partition.damaged()))
        .map(Partition::firstPath);
  }

  private Column column(String name) {
    return columns.computeIfAbsent(names.key(name), _ -> new Column(name));
  }

  private boolean isInPath(StoredColumn stored) {
    String key = stored.partitionKey();
    return key != null && names.key(key).equals(names.key(stored.name()));
  }

  private void add(Slot slot) {
    StoredColumn stored = slot.column();
    Column column = column(stored.name());
    DataType type = stored.type();
    addNotes(column.notes, stored.notes());
    column.storedAsText |= type.kind() == Kind.VARCHAR;
    if (!isInPath(stored)) {
      column.types.putIfAbsent(type, slot.firstPath());
      if (slot.firstWithValues() != null) {
        column.typesOfValues.putIfAbsent(type, slot.firstWithValues());
      }
      column.allReadAsText &=
          stored.readsAsText() || type.kind() == Kind.VARCHAR || type.kind() == Kind.NULL;
      column.unreadable |= stored.unreadable();
    }
  }

  /// Keeps only notes that make a difference, since every file may have its own.
  private static void addNotes(List<ColumnNotes> kept, ColumnNotes notes) {
    if (!kept.contains(notes)) {
      ColumnNotes before = kept.isEmpty() ? null : ColumnNotes.merge(kept);
      kept.add(notes);
      if (ColumnNotes.merge(kept).equals(before)) {
        kept.removeLast();
      }
    }
  }

  private void addPartitions(String path) {
    Set<Column> seen = new HashSet<>();
    HivePartitions.byColumn(path)
        .forEach(
            (name, text) -> {
              Column column = column(name);
              seen.add(column);
              column.hasPartitionValues |= text != null;
              if (column.firstPartitioned == null) {
                column.firstPartitioned = path;
              }
            });
    repeatsKeys |= seen.size() < HivePartitions.count(path);
  }

  private DataType spelling(Column column) {
    // Files that also store the column know whether 007 is a number.
    if (column.storedAsText) {
      return DataType.VARCHAR;
    }
    String key = names.key(column.name);
    return HivePartitions.typeOf(
        () ->
            partitions()
                .flatMap(path -> HivePartitions.byColumn(path).entrySet().stream())
                .filter(value -> names.key(value.getKey()).equals(key))
                .flatMap(value -> Stream.ofNullable(value.getValue())));
  }

  private DataType resolve(Column column) {
    if (column.firstPartitioned != null) {
      DataType spelling = spelling(column);
      spellings.put(column.index, spelling);
      if (column.hasPartitionValues || column.types.isEmpty()) {
        column.types.putIfAbsent(spelling, column.firstPartitioned);
        column.allReadAsText &= spelling.kind() == Kind.VARCHAR;
      }
    }
    Optional<DataType> common =
        CommonType.of(column.types.keySet())
            .or(() -> Optional.of(DataType.VARCHAR).filter(_ -> column.allReadAsText));
    if (common.isEmpty()) {
      clashes.put(column.index, clash(column));
      return column.types.keySet().stream()
          .filter(type -> type.kind() != Kind.NULL)
          .findFirst()
          .orElseThrow();
    }
    DataType type = common.get();
    // A planner may take a NULL-typed column for NULL without reading it.
    return type.kind() == Kind.NULL && column.unreadable ? DataType.VARBINARY : type;
  }

  private static String clash(Column column) {
    List<DataType> types = List.copyOf(column.types.keySet());
    List<DataType> pair = List.of(types.getFirst(), types.getLast());
    for (int second = types.size() - 1; second > 0; second--) {
      for (int first = second - 1; first >= 0; first--) {
        List<DataType> candidate = List.of(types.get(first), types.get(second));
        pair = CommonType.of(candidate).isEmpty() ? candidate : pair;
      }
    }
    return "Column %s is %s in %s but %s in %s, and no type holds both"
        .formatted(
            column.name,
            pair.get(0),
            column.types.get(pair.get(0)),
            pair.get(1),
            column.types.get(pair.get(1)));
  }
}
