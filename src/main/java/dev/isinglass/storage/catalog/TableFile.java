package dev.isinglass.storage.catalog;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.FileReference;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.ScanTask.Origin;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.catalog.TableBounds.Subject;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.index.FileBounds;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.SegmentFiles;
import dev.isinglass.storage.index.StoredColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// One indexed file, seen through its table's schema. It is made when needed, for one thread.
final class TableFile {
  private final TableVersion table;
  private final int segment;
  private final int position;
  private final SegmentFiles neighbours;
  private final FileEntry entry;
  private int @Nullable [] fileColumns;
  private FileDescriptions.@Nullable Description description;
  private final Map<Subject, IntFunction<Interval>> unindexed = new HashMap<>();

  TableFile(TableVersion table, int segment, SegmentFiles neighbours, int position) {
    this.table = table;
    this.segment = segment;
    this.position = position;
    this.neighbours = neighbours;
    this.entry = neighbours.entries().get(position);
  }

  /// As [ScanPlan.Survivor#file].
  int number() {
    return table.files().firstEntry(segment) + position;
  }

  /// The number of its first block among all the table's.
  long firstBlock() {
    return table.files().firstBlock(segment) + neighbours.firstBlock(position);
  }

  Statistics statistics() {
    return TableBounds.statistics(
        entry.contents()::rows, subject -> bounds(subject).whole().values());
  }

  RowGroup block(int block) {
    return new Block(block);
  }

  /// The statistics of a block, or of the whole file if those of the block are not in the index.
  ///
  /// @param mayRead whether it is worth reading the file's metadata for the block's
  Statistics sampleOf(int block, boolean mayRead) {
    return mayRead || entry.contents().hasIndexedBlocks() ? block(block) : statistics();
  }

  ScanTask task(int block, List<Integer> columns) {
    Map<Integer, Origin> inPath = table.merge().valuesIn(entry.path());
    List<Origin> origins = new ArrayList<>(columns.size());
    for (int column : columns) {
      int stored = fileColumn(column);
      origins.add(
          stored >= 0 ? new Origin(stored, null, null) : inPath.getOrDefault(column, Origin.NULL));
    }
    return new ScanTask(reference(), entry.contents().fingerprint(), block, rows(block), origins);
  }

  private FileReference reference() {
    return table.origin().indexer().reference(entry.file(), entry.format());
  }

  private FileBounds bounds(Subject subject) {
    return table.bounds().ofSegment(segment, subject).byFile().get(position);
  }

  private long rows(int block) {
    return entry.contents().hasIndexedBlocks()
        ? entry.contents().blockRows().get(block)
        : contents().rows(block);
  }

  /// This may read the file.
  private FileContents contents() {
    if (description == null) {
      FileDescriptions files = table.origin().indexer().descriptions();
      description = naming(() -> files.of(reference(), entry.contents().fingerprint()));
    }
    return description.contents();
  }

  /// The file's own column for one of the table's; negative if it is not read from the file.
  private int fileColumn(int column) {
    if (fileColumns == null) {
      int[] columns = table.bounds().columnsOfSlots(segment);
      int[] slots = neighbours.slots(position);
      fileColumns = new int[table.merge().schema().size()];
      Arrays.fill(fileColumns, -1);
      for (int stored = 0; stored < slots.length; stored++) {
        if (columns[slots[stored]] >= 0) {
          fileColumns[columns[slots[stored]]] = stored;
        }
      }
    }
    return table.merge().clashes().containsKey(column) ? -1 : fileColumns[column];
  }

  private StoredColumn storedColumn(int fileColumn) {
    int slot = neighbours.slots(position)[fileColumn];
    return table.files().segments().get(segment).summary().slots().get(slot).column();
  }

  private Interval interval(int block, Subject subject) {
    return entry.contents().hasIndexedBlocks() || fileColumn(subject.column()) < 0
        ? bounds(subject).block(block).values()
        : unindexed.computeIfAbsent(subject, this::fromContents).apply(block);
  }

  private IntFunction<Interval> fromContents(Subject subject) {
    int fileColumn = fileColumn(subject.column());
    StoredColumn stored = storedColumn(fileColumn);
    BoundsReading reading = table.bounds().reading(stored, subject);
    return block ->
        reading.widen().apply(stored.measure(reading.measure(), contents(), block, fileColumn));
  }

  private <T> T naming(Supplier<T> read) {
    try {
      return read.get();
    } catch (RuntimeException failure) {
      IsinglassException named = MalformedFileException.naming(entry.path(), failure);
      table.failed(entry.path(), named);
      throw named;
    }
  }

  private final class Block implements RowGroup {
    private final int index;

    Block(int index) {
      this.index = index;
    }

    @Override
    public long rows() {
      return TableFile.this.rows(index);
    }

    @Override
    public Interval interval(int column) {
      return TableFile.this.interval(index, new Subject(column, List.of()));
    }

    @Override
    public Optional<Interval> memberInterval(int column, List<Integer> path) {
      return Optional.of(TableFile.this.interval(index, new Subject(column, path)));
    }

    @Override
    public List<Page> pages(int column) {
      int stored = fileColumn(column);
      if (stored < 0 || storedColumn(stored).unreadable()) {
        return List.of();
      }
      FileContents contents = contents();
      List<Page> pages = naming(() -> contents.pages(index, stored));
      UnaryOperator<Interval> widen =
          table.bounds().reading(storedColumn(stored), new Subject(column, List.of())).widen();
      return pages.stream()
          .map(page -> new Page(page.firstRow(), widen.apply(page.values())))
          .toList();
    }

    @Override
    public boolean mightContain(int column, Object value) {
      int stored = fileColumn(column);
      if (stored < 0
          || storedColumn(stored).unreadable()
          || !Widening.keepsBox(storedColumn(stored).type(), table.merge().schema().type(column))) {
        return true;
      }
      FileContents contents = contents();
      return naming(() -> contents.mightContain(index, stored, value));
    }
  }
}
