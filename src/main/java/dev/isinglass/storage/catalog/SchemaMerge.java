package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.format.FileContents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Makes one schema of many files: their columns by name, in the order of first appearance, then
/// the partition columns, then the hidden one.
final class SchemaMerge {
  private final IdentityHashMap<SourceFile, Variant> variants = new IdentityHashMap<>();
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final List<Column> disputed = new ArrayList<>();
  private final Map<Integer, String> clashes = new TreeMap<>();
  private final ColumnNames names;
  private final Schema schema;

  /// The files that have the same columns and partition keys, and so share a mapping.
  private static final class Variant {
    final SourceFile first;
    final List<String> columnNames;
    final List<String> partitionNames;
    final List<Column> columns = new ArrayList<>();
    int[] fileColumns = new int[0];

    Variant(SourceFile first, Collection<String> keys) {
      this.first = first;
      this.columnNames = ColumnNames.distinct(first.schema().names());
      this.partitionNames = ColumnNames.distinct(List.copyOf(keys));
    }
  }

  private static final class Column {
    final String name;
    // Each type that is read, with the first file that has it.
    final Map<DataType, String> types = new LinkedHashMap<>();
    final Set<String> partitionValues = new HashSet<>();
    // The files whose type for it is disregarded, and which read as if they lacked it.
    final Set<String> withoutValues = new HashSet<>();
    final Set<ColumnNotes> notes = new LinkedHashSet<>();
    @Nullable String firstPartitioned;
    DataType partitionType = DataType.VARCHAR;
    boolean storedAsText;
    boolean allReadAsText = true;
    boolean unreadable;
    int index;

    Column(String name) {
      this.name = name;
    }
  }

  /// @param files by path
  SchemaMerge(List<SourceFile> files) {
    Map<Schema, Integer> schemas = new HashMap<>();
    IdentityHashMap<Schema, Integer> sharedSchemas = new IdentityHashMap<>();
    Map<List<?>, Variant> distinct = new LinkedHashMap<>();
    for (SourceFile file : files) {
      int schemaId =
          sharedSchemas.computeIfAbsent(
              file.schema(), found -> schemas.computeIfAbsent(found, _ -> schemas.size()));
      List<String> keys = List.copyOf(HivePartitions.of(file.path()).keySet());
      variants.put(
          file,
          distinct.computeIfAbsent(
              List.of(schemaId, keys, file.format()), _ -> new Variant(file, keys)));
    }
    names =
        new ColumnNames(
            distinct.values().stream()
                .flatMap(variant -> Stream.of(variant.columnNames, variant.partitionNames))
                .toList());
    distinct.values().forEach(this::addColumns);
    files.forEach(this::addPartitions);
    files.forEach(this::addNotes);
    List<Field> fields = new ArrayList<>();
    for (Column column : columns.values()) {
      if (!column.allReadAsText && CommonType.of(column.types.keySet()).isEmpty()) {
        keepTypesOfValues(column, files);
      }
      column.index = fields.size();
      fields.add(new Field(column.name, resolve(column)));
    }
    fields.add(new Field(Table.FILE_COLUMN, DataType.VARCHAR));
    schema = new Schema(fields);
    distinct.values().forEach(this::map);
  }

  Schema schema() {
    return schema;
  }

  /// By column, why no type holds the values of all the files. Such a column has the type of its
  /// first file, but nothing is known of its values and it cannot be read.
  Map<Integer, String> clashes() {
    return clashes;
  }

  /// A file as a part of the table.
  TableFile bind(SourceFile file) {
    Map<Integer, Object> constants = new HashMap<>();
    constants.put(schema.size() - 1, file.path());
    forEachPartition(
        file,
        (column, text) -> {
          Optional.ofNullable(text)
              .filter(_ -> !clashes.containsKey(column.index))
              .flatMap(spelled -> HivePartitions.parse(spelled, column.partitionType))
              .map(value -> Widening.value(value, column.partitionType, schema.type(column.index)))
              .ifPresent(value -> constants.put(column.index, value));
        });
    int[] fileColumns = variant(file).fileColumns;
    for (Column column : disputed) {
      if (column.withoutValues.contains(file.path()) && !clashes.containsKey(column.index)) {
        fileColumns = fileColumns.clone();
        fileColumns[column.index] = TableFile.MISSING;
      }
    }
    return new TableFile(file, schema, fileColumns, Map.copyOf(constants));
  }

  private Variant variant(SourceFile file) {
    return Objects.requireNonNull(variants.get(file));
  }

  private Column column(String name) {
    return columns.computeIfAbsent(names.key(name), _ -> new Column(name));
  }

  private void addColumns(Variant variant) {
    SourceFile file = variant.first;
    Set<String> inPath =
        variant.partitionNames.stream().map(names::key).collect(Collectors.toSet());
    for (int index = 0; index < variant.columnNames.size(); index++) {
      String name = variant.columnNames.get(index);
      Column column = column(name);
      variant.columns.add(column);
      DataType type = file.schema().type(index);
      column.storedAsText |= type.kind() == Kind.VARCHAR;
      if (!inPath.contains(names.key(name))) {
        column.types.putIfAbsent(type, file.path());
        column.allReadAsText &=
            file.format().canReadAsText()
                || type.kind() == Kind.VARCHAR
                || type.kind() == Kind.NULL;
        column.unreadable |=
            file.contents() != null && file.contents().unreadable(index).isPresent();
      }
    }
  }

  /// A writer that saw no value had to guess the type, as pandas takes a blank column for floats.
  private void keepTypesOfValues(Column column, List<SourceFile> files) {
    String key = names.key(column.name);
    disputed.add(column);
    column.types.clear();
    for (SourceFile file : files) {
      Variant variant = variant(file);
      int index = variant.columnNames.stream().map(names::key).toList().indexOf(key);
      if (index < 0 || variant.partitionNames.stream().map(names::key).anyMatch(key::equals)) {
        continue;
      }
      if (file.mayHaveValues(index)) {
        column.types.putIfAbsent(file.schema().type(index), file.path());
      } else {
        column.withoutValues.add(file.path());
      }
    }
  }

  private void addNotes(SourceFile file) {
    FileContents contents = file.contents();
    Variant variant = variant(file);
    for (int index = 0; contents != null && index < variant.columns.size(); index++) {
      variant.columns.get(index).notes.add(contents.notes(index));
    }
  }

  /// By column.
  List<ColumnNotes> notes() {
    return Stream.concat(
            columns.values().stream().map(column -> ColumnNotes.merge(column.notes)),
            Stream.of(ColumnNotes.HIDDEN))
        .toList();
  }

  private void addPartitions(SourceFile file) {
    forEachPartition(
        file,
        (column, text) -> {
          if (column.firstPartitioned == null) {
            column.firstPartitioned = file.path();
          }
          if (text != null) {
            column.partitionValues.add(text);
          }
        });
  }

  private void forEachPartition(SourceFile file, BiConsumer<Column, @Nullable String> action) {
    Iterator<String> partitionNames = variant(file).partitionNames.iterator();
    for (String text : HivePartitions.of(file.path()).values()) {
      action.accept(column(partitionNames.next()), text);
    }
  }

  private DataType resolve(Column column) {
    if (column.firstPartitioned != null) {
      // Files that also store the column know whether 007 is a number.
      if (!column.storedAsText) {
        column.partitionType = HivePartitions.typeOf(column.partitionValues);
      }
      if (!column.partitionValues.isEmpty() || column.types.isEmpty()) {
        column.types.putIfAbsent(column.partitionType, column.firstPartitioned);
        column.allReadAsText &= column.partitionType.kind() == Kind.VARCHAR;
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

  private void map(Variant variant) {
    int[] fileColumns = new int[schema.size()];
    Arrays.fill(fileColumns, TableFile.MISSING);
    for (int index = 0; index < variant.columnNames.size(); index++) {
      fileColumns[column(variant.columnNames.get(index)).index] = index;
    }
    variant.partitionNames.forEach(name -> fileColumns[column(name).index] = TableFile.FROM_PATH);
    fileColumns[schema.size() - 1] = TableFile.FROM_PATH;
    clashes.keySet().forEach(column -> fileColumns[column] = TableFile.CLASHING);
    variant.fileColumns = fileColumns;
  }
}
