package dev.isinglass.storage.array.table;

import com.github.benmanes.caffeine.cache.Interner;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Schema;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StoredIntervals;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One group of a dataset as rows and columns.
final class ArrayTable implements FileContents {
  private static final Interner<Schema> SCHEMAS = Interner.newWeakInterner();
  private static final int SOURCE_BYTES = 400;

  private final Schema schema;
  private final List<ArrayColumn> columns;
  private final @Nullable ColumnSource[] sources;
  private final RowLayout layout;
  private final CoordinateBounds bounds;
  private final long heapBytes;

  /// @param listingBytes the heap that the dataset holds to find its files
  ArrayTable(Dataset dataset, ArrayOptions options, ArrayIo io, long listingBytes) {
    Dataset.Group group = group(dataset, options.group());
    Variables variables = new Variables(dataset, group);
    RowLayouts layouts = new RowLayouts(variables, options, dataset.hasDefaultFills(), io);
    layout = layouts.choose();
    CfDecoders decoders = new CfDecoders(options, dataset.hasDefaultFills());
    ArrayColumns listed = new ArrayColumns(group, variables, decoders, layouts, layout);
    columns = List.copyOf(listed.columns);
    schema = SCHEMAS.intern(new Schema(columns.stream().map(ArrayColumn::field).toList()));
    sources = new ColumnSource[listed.sources.keySet().stream().reduce(-1, Math::max) + 1];
    listed.sources.forEach((column, source) -> sources[column] = source);
    bounds = new CoordinateBounds(listed, layout, io);
    // A variable's attributes are mostly shared with other files, and the group's mostly not.
    heapBytes =
        listingBytes
            + 16L * columns.size()
            + (long) SOURCE_BYTES * listed.sources.size()
            + group.attributes().values().stream().mapToLong(a -> 200 + a.toString().length()).sum()
            + layout.heapBytes()
            + bounds.heapBytes();
  }

  private static Dataset.Group group(Dataset dataset, String path) {
    List<Dataset.Group> filled =
        dataset.groups().stream().filter(group -> !group.variables().isEmpty()).toList();
    if (filled.isEmpty()) {
      throw new MalformedFileException("it has no variables");
    }
    return filled.stream()
        .filter(group -> group.path().equals(path))
        .findFirst()
        .orElseThrow(
            () ->
                new MalformedFileException(
                    "it has no variables in the group %s; name one of these with group => '…': %s"
                        .formatted(
                            path,
                            filled.stream()
                                .limit(20)
                                .map(Dataset.Group::path)
                                .collect(Collectors.joining(", ")))));
  }

  RowLayout layout() {
    return layout;
  }

  ArrayColumn.Content content(int column) {
    return columns.get(column).content();
  }

  /// Of a column that is [ArrayColumn.Decoded].
  ColumnSource source(int column) {
    return Objects.requireNonNull(sources[column]);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public int blocks() {
    return layout.blocks();
  }

  @Override
  public long rows(int block) {
    return layout.rows(block);
  }

  @Override
  public Interval interval(int block, int column) {
    DataType type = schema.type(column);
    return switch (content(column)) {
      case ArrayColumn.Decoded _ -> bounds.interval(block, column, source(column));
      case ArrayColumn.Fixed fixed -> StoredIntervals.point(type, fixed.value());
      case ArrayColumn.Refused _ -> StoredIntervals.unknown(type);
    };
  }

  @Override
  public boolean isUniform(int column) {
    return !(content(column) instanceof ArrayColumn.Decoded);
  }

  @Override
  public Optional<String> unreadable(int column) {
    return content(column) instanceof ArrayColumn.Refused(String reason)
        ? Optional.of(reason)
        : Optional.empty();
  }

  @Override
  public ColumnNotes notes(int column) {
    return columns.get(column).notes();
  }

  @Override
  public Optional<String> grid() {
    return Optional.of(ArrayColumns.text(layout.dimensions()));
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }
}
