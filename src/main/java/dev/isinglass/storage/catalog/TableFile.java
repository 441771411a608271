package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.DataFile;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.format.StoredIntervals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A file seen through its table's schema.
final class TableFile implements DataFile {
  /// In place of a file's column: the file lacks it.
  static final int MISSING = -1;

  /// In place of a file's column: the value comes from the file's path.
  static final int FROM_PATH = -2;

  /// In place of a file's column: the table's files disagree on its type.
  static final int CLASHING = -3;

  private static final int REMEMBERED = 8;

  private final SourceFile source;
  private final Schema schema;
  private final int[] fileColumns;
  private final Map<Integer, Object> constants;
  private final List<RowGroup> rowGroups;
  private final long rows;
  // Every query asks every file about the same few columns. Threads race harmlessly for the slots.
  private final @Nullable Remembered[] remembered = new Remembered[REMEMBERED];

  private record Remembered(int column, int revision, Interval interval) {}

  /// @param fileColumns for each column of the table
  /// @param constants the values, other than NULL, that come from the path, by column
  TableFile(SourceFile source, Schema schema, int[] fileColumns, Map<Integer, Object> constants) {
    this.source = source;
    this.schema = schema;
    this.fileColumns = fileColumns;
    this.constants = constants;
    FileContents contents = source.contents();
    this.rowGroups =
        contents == null
            ? List.of()
            : IntStream.range(0, contents.blocks())
                .<RowGroup>mapToObj(block -> new Block(contents, block))
                .toList();
    this.rows = rowGroups.stream().mapToLong(RowGroup::rows).sum();
  }

  @Override
  public long bytes() {
    return source.stored().size();
  }

  @Override
  public String path() {
    return source.path();
  }

  @Override
  public Optional<IsinglassException> damage() {
    return Optional.ofNullable(source.damage());
  }

  @Override
  public List<RowGroup> rowGroups() {
    return rowGroups;
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public Interval interval(int column) {
    DataType type = schema.type(column);
    if (source.damage() != null && fileColumns[column] != FROM_PATH) {
      return StoredIntervals.unknown(type);
    }
    if (fileColumns[column] < 0) {
      return unstored(column);
    }
    FileContents contents = source.contents();
    if (contents == null || rowGroups.isEmpty()) {
      return StoredIntervals.empty(type);
    }
    int revision = contents.revision();
    Remembered known = remembered[column % REMEMBERED];
    if (known == null || known.column() != column || known.revision() != revision || revision < 0) {
      known = new Remembered(column, revision, hull(column));
      remembered[column % REMEMBERED] = known;
    }
    return known.interval();
  }

  private Interval unstored(int column) {
    return fileColumns[column] == CLASHING
        ? StoredIntervals.unknown(schema.type(column))
        : StoredIntervals.point(schema.type(column), constant(column));
  }

  private Interval hull(int column) {
    Interval hull = rowGroups.getFirst().interval(column);
    for (int block = 1; block < rowGroups.size(); block++) {
      hull = hull.hull(rowGroups.get(block).interval(column));
    }
    return hull;
  }

  StorageFormat format() {
    return source.format();
  }

  /// The file's own column for one of the table's; negative if the value is a [#constant].
  int fileColumn(int column) {
    return fileColumns[column];
  }

  @Nullable Object constant(int column) {
    return constants.get(column);
  }

  private static DataType memberType(DataType struct, List<Integer> path) {
    return path.isEmpty()
        ? struct
        : memberType(struct.child(path.getFirst()), path.subList(1, path.size()));
  }

  /// A row group of this file.
  final class Block implements RowGroup {
    private final FileContents contents;
    private final int index;

    private Block(FileContents contents, int index) {
      this.contents = contents;
      this.index = index;
    }

    TableFile file() {
      return TableFile.this;
    }

    FileContents contents() {
      return contents;
    }

    int index() {
      return index;
    }

    @Override
    public long rows() {
      return contents.rows(index);
    }

    @Override
    public Interval interval(int column) {
      if (fileColumns[column] < 0) {
        return unstored(column);
      }
      if (isStored(column) && schema.type(column).kind() == Kind.VARCHAR) {
        return contents.textInterval(index, fileColumns[column]);
      }
      return isStored(column)
          ? widen(contents.interval(index, fileColumns[column]), column)
          : StoredIntervals.unknown(schema.type(column));
    }

    @Override
    public Optional<Interval> memberInterval(int column, List<Integer> path) {
      if (!isStored(column)) {
        return fileColumns[column] == MISSING
            ? Optional.of(StoredIntervals.onlyNull(memberType(schema.type(column), path)))
            : Optional.empty();
      }
      DataType wanted = schema.type(column);
      DataType stored = storedType(column);
      DataType result = memberType(wanted, path);
      List<Integer> storedPath = new ArrayList<>();
      for (int position : path) {
        int found = stored.equals(wanted) ? position : Widening.member(stored, wanted, position);
        if (found < 0 || stored.child(found).kind() == Kind.NULL) {
          return Optional.of(StoredIntervals.onlyNull(result));
        }
        storedPath.add(found);
        stored = stored.child(found);
        wanted = wanted.child(position);
      }
      DataType from = stored;
      return contents
          .memberInterval(index, fileColumns[column], storedPath)
          .map(values -> Widening.interval(values, from, result));
    }

    @Override
    public List<Page> pages(int column) {
      if (!isStored(column)) {
        return List.of();
      }
      return naming(() -> contents.pages(index, fileColumns[column])).stream()
          .map(page -> new Page(page.firstRow(), widen(page.values(), column)))
          .toList();
    }

    @Override
    public boolean mightContain(int column, Object value) {
      return !isStored(column)
          || !Widening.keepsBox(storedType(column), schema.type(column))
          || naming(() -> contents.mightContain(index, fileColumns[column], value));
    }

    OptionalLong distinctValues(int column) {
      return isStored(column)
          ? contents.distinctValues(index, fileColumns[column])
          : OptionalLong.of(1);
    }

    private boolean isStored(int column) {
      return fileColumns[column] >= 0 && contents.unreadable(fileColumns[column]).isEmpty();
    }

    private DataType storedType(int column) {
      return contents.schema().type(fileColumns[column]);
    }

    private Interval widen(Interval stored, int column) {
      return storedType(column).kind() == Kind.NULL
          ? StoredIntervals.onlyNull(schema.type(column))
          : Widening.interval(stored, storedType(column), schema.type(column));
    }

    private <T> T naming(Supplier<T> read) {
      try {
        return read.get();
      } catch (RuntimeException failure) {
        throw MalformedFileException.naming(path(), failure);
      }
    }
  }
}
