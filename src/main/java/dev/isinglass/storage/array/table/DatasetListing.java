package dev.isinglass.storage.array.table;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.LazyBatch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Declaration;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Variable;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.RowRangeCursor;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.format.StoredIntervals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `netcdf_variables` and `netcdf_attributes`: what a dataset holds, as rows.
public final class DatasetListing implements StorageFormat {
  private static final Schema VARIABLES =
      text("group", "name", "type")
          .concat(
              List.of(
                  new Field("dimensions", DataType.list(DataType.VARCHAR)),
                  new Field("shape", DataType.list(DataType.BIGINT))))
          .concat(text("units", "long_name", "standard_name", "problem").fields());
  private static final Schema ATTRIBUTES = text("group", "variable", "name", "value");

  private final boolean variables;
  private final DatasetOpener opener;

  private DatasetListing(boolean variables, DatasetOpener opener) {
    this.variables = variables;
    this.opener = opener;
  }

  /// A row for each variable of a NetCDF file or a Zarr store.
  public static DatasetListing ofVariables(DatasetOpener opener) {
    return new DatasetListing(true, opener);
  }

  /// A row for each of their attributes.
  public static DatasetListing ofAttributes(DatasetOpener opener) {
    return new DatasetListing(false, opener);
  }

  private static Schema text(String... names) {
    return new Schema(Stream.of(names).map(name -> new Field(name, DataType.VARCHAR)).toList());
  }

  @Override
  public String name() {
    return variables ? "netcdf_variables" : "netcdf_attributes";
  }

  @Override
  public Declaration function() {
    return new Declaration(
        name() + "(paths)",
        "The %s of NetCDF files or Zarr stores.".formatted(variables ? "variables" : "attributes"));
  }

  @Override
  public List<String> extensions() {
    return List.of();
  }

  @Override
  public boolean alsoReads(StorageFormat other) {
    return other.holdsArrays();
  }

  @Override
  public void checkOptions(Map<String, String> options) {
    if (!options.isEmpty()) {
      throw new IsinglassException(ErrorCode.VALIDATION, name() + " has no options");
    }
  }

  @Override
  public FileContents describe(StoredFile file, Map<String, String> options) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Dataset.Group group : opener.describe(file, (dataset, _) -> dataset.groups())) {
      if (variables) {
        group.variables().forEach(variable -> rows.add(row(group, variable)));
      } else {
        addAttributes(group, null, group.attributes(), rows);
        group.variables().forEach(it -> addAttributes(group, it.name(), it.attributes(), rows));
      }
    }
    return new Listed(variables ? VARIABLES : ATTRIBUTES, rows);
  }

  private static List<@Nullable Object> row(Dataset.Group group, Variable variable) {
    List<@Nullable Object> row = new ArrayList<>();
    Collections.addAll(
        row,
        group.path(),
        variable.name(),
        variable.element().toString(),
        variable.dimensions().stream().map(Dimension::name).toList(),
        variable.dimensions().stream().map(Dimension::length).toList());
    ColumnNotes.DESCRIBING.forEach(name -> row.add(variable.text(name).orElse(null)));
    row.add(variable.storage() instanceof ArrayStorage.Unreadable(String why) ? "It " + why : null);
    return row;
  }

  private static void addAttributes(
      Dataset.Group group,
      @Nullable String variable,
      Map<String, Attribute> attributes,
      List<List<@Nullable Object>> rows) {
    attributes.forEach(
        (name, value) ->
            rows.add(
                Arrays.<@Nullable Object>asList(group.path(), variable, name, value.toString())));
  }

  @Override
  public BlockReader reader(Memory memory) {
    return new ListedReader(memory);
  }

  private record Listed(Schema schema, List<List<@Nullable Object>> values)
      implements FileContents {
    @Override
    public int blocks() {
      return values.isEmpty() ? 0 : 1;
    }

    @Override
    public long rows(int block) {
      return values.size();
    }

    @Override
    public Interval interval(int block, int column) {
      return StoredIntervals.unknown(schema.type(column));
    }

    @Override
    public long heapBytes() {
      return 60L * values.size() * schema.size() + values.toString().length();
    }
  }

  private static final class ListedReader extends LazyBatch implements BlockReader {
    private final RowRangeCursor batches = new RowRangeCursor();
    private final Map<Integer, Vector> vectors = new HashMap<>();
    private final Memory memory;
    private Listed file = new Listed(Schema.of(), List.of());
    private List<Request> columns = List.of();

    ListedReader(Memory memory) {
      super(memory);
      this.memory = memory.child();
    }

    @Override
    public void open(FileContents listed, int block, List<Request> requests, List<RowRange> rows) {
      file = (Listed) listed;
      columns = requests;
      batches.open(rows);
    }

    @Override
    public @Nullable Batch next() {
      if (!batches.next()) {
        return null;
      }
      restart(batches.size());
      return this;
    }

    @Override
    protected Vector compute(int position) {
      int column = columns.get(position).column();
      Vector vector =
          vectors.computeIfAbsent(column, _ -> new Vector(file.schema().type(column), memory));
      vector.clear();
      for (int row = 0; row < size(); row++) {
        Values.append(vector, file.values().get((int) batches.firstRow() + row).get(column));
      }
      return vector;
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    public void close() {
      memory.close();
    }
  }
}
