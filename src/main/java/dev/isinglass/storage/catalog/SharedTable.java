package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.FileReference;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.TableShare;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StoredIntervals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/// A [TableShare] as a table. It needs no listing and no index: bounds come with the share, and
/// pages and bloom filters from the files. A scan of it reads all its columns, in their order.
public final class SharedTable implements Table {
  private final TableShare share;
  private final FileDescriptions files;
  private final Set<String> opened = ConcurrentHashMap.newKeySet();

  SharedTable(TableShare share, FileDescriptions files) {
    this.share = share;
    this.files = files;
  }

  /// The [numbers][ScanPlan.Survivor#file] of the files whose rows were read.
  public List<Integer> filesRead() {
    return share.blocks().stream()
        .filter(block -> opened.contains(block.task().file().path()))
        .map(TableShare.Block::file)
        .distinct()
        .toList();
  }

  @Override
  public String name() {
    return share.name();
  }

  @Override
  public TableKey key() {
    return new TableKey(name(), List.of(), Map.of());
  }

  @Override
  public Schema schema() {
    return share.schema();
  }

  @Override
  public Size size() {
    List<ScanTask> tasks = share.blocks().stream().map(TableShare.Block::task).toList();
    List<FileReference> distinct = tasks.stream().map(ScanTask::file).distinct().toList();
    return new Size(
        distinct.size(),
        tasks.size(),
        tasks.stream().mapToLong(ScanTask::rows).sum(),
        distinct.stream().mapToLong(FileReference::size).sum());
  }

  /// Only the engine that made the share knows.
  @Override
  public Instant listed() {
    return Instant.EPOCH;
  }

  @Override
  public ScanPlan plan(List<Integer> columns, ScanFilter predicate) {
    List<ScanPlan.Survivor> survivors = new ArrayList<>();
    List<ScanTask> tasks = new ArrayList<>();
    for (TableShare.Block block : share.blocks()) {
      RowGroup group = new Group(block);
      BitSet undecided = predicate.undecided(group, predicate.conditions());
      if (undecided != null) {
        survivors.add(new ScanPlan.Survivor(block.file(), group, undecided));
        tasks.add(block.task());
      }
    }
    return new Listed(survivors, tasks, tasks.size() < share.blocks().size());
  }

  @Override
  public List<Statistics> sample(int most) {
    return MergedTable.spread(share.blocks().size(), most)
        .<Statistics>mapToObj(at -> new Group(share.blocks().get((int) at)))
        .filter(group -> group.rows() > 0)
        .toList();
  }

  @Override
  public List<SkippedFile> skipped() {
    return List.of();
  }

  @Override
  public OptionalLong distinctValues(int column) {
    return OptionalLong.empty();
  }

  @Override
  public TableReader reader(List<Integer> columns, Memory memory) {
    MergedReader.Listener listener =
        new MergedReader.Listener() {
          @Override
          public void left(String path, FileContents contents) {
            opened.add(path);
          }
        };
    return new MergedReader(schema(), files, listener, memory);
  }

  @Override
  public int requestsAtOnce() {
    return files.store().traffic().isPresent() ? files.store().concurrency() : 0;
  }

  private record Listed(List<Survivor> survivors, List<ScanTask> planned, boolean anyPruned)
      implements ScanPlan {
    @Override
    public int size() {
      return survivors.size();
    }

    @Override
    public Survivor survivor(int number) {
      return survivors.get(number);
    }

    @Override
    public ScanTask task(int number) {
      return planned.get(number);
    }

    @Override
    public BitSet undecided() {
      BitSet any = new BitSet();
      survivors.forEach(survivor -> any.or(survivor.undecided()));
      return any;
    }

    @Override
    public Optional<IsinglassException> damage() {
      return Optional.empty();
    }
  }

  private final class Group implements RowGroup {
    private final TableShare.Block block;
    private final ScanTask task;

    Group(TableShare.Block block) {
      this.block = block;
      this.task = block.task();
    }

    @Override
    public long rows() {
      return task.rows();
    }

    @Override
    public Interval interval(int column) {
      DataType type = schema().type(column);
      TableShare.Extent known = block.bounds().get(column);
      if (known == null) {
        return StoredIntervals.unknown(type);
      }
      Interval values =
          known.hasValues()
              ? StoredIntervals.between(type, known.low(), known.high()).orElseThrow()
              : StoredIntervals.empty(type);
      return values.withNull(known.mayBeNull()).withNaN(known.mayBeNaN());
    }

    @Override
    public List<Page> pages(int column) {
      return ask(column, List.of(), (contents, stored) -> contents.pages(task.block(), stored));
    }

    @Override
    public boolean mightContain(int column, Object value) {
      return ask(
          column, true, (contents, stored) -> contents.mightContain(task.block(), stored, value));
    }

    /// Asks the file about a column, if it holds that in the table's terms.
    private <T> T ask(int column, T otherwise, BiFunction<FileContents, Integer, T> question) {
      int stored = task.columns().get(column).column();
      if (stored < 0) {
        return otherwise;
      }
      try {
        FileContents contents = files.of(task.file(), task.fingerprint()).contents();
        return contents.unreadable(stored).isEmpty()
                && contents.schema().type(stored).equals(schema().type(column))
            ? question.apply(contents, stored)
            : otherwise;
      } catch (RuntimeException failure) {
        throw MalformedFileException.naming(task.file().path(), failure);
      }
    }
  }
}
