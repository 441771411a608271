package dev.isinglass.storage.catalog;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.report.Warning;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.Draws;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.storage.TableReader;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// A table with one more column, which holds a sample's [Draws].
///
/// Draws that are shared by runs of rows show as a page index, so a filter on them spares reading
/// the other runs.
record SampledTable(MergedTable table, Draws draws) implements Table {
  private static final Interval ANY_DRAW = Interval.of(0.0, 1.0, false, false);

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public TableKey key() {
    TableKey key = table.key();
    return new TableKey(key.name(), key.globs(), key.options(), draws);
  }

  @Override
  public Schema schema() {
    return table.schema().concat(List.of(Draws.COLUMN));
  }

  @Override
  public ColumnNotes notes(int column) {
    return isDraw(column) ? ColumnNotes.HIDDEN : table.notes(column);
  }

  @Override
  public Size size() {
    return table.size();
  }

  @Override
  public Instant listed() {
    return table.listed();
  }

  @Override
  public ScanPlan plan(List<Integer> columns, ScanFilter predicate) {
    return new DrawingScan(table.plan(stored(columns), stored(predicate)), columns);
  }

  /// The same filter, for statistics that lack the draws.
  ScanFilter stored(ScanFilter predicate) {
    return new ScanFilter() {
      @Override
      public BitSet conditions() {
        return predicate.conditions();
      }

      @Override
      public @Nullable BitSet undecided(Statistics statistics, BitSet open) {
        return predicate.undecided(new WithDraws(statistics), open);
      }
    };
  }

  /// The path stands in for the draws, since it too is read from no file.
  private List<Integer> stored(List<Integer> columns) {
    return columns.stream().map(column -> isDraw(column) ? column - 1 : column).toList();
  }

  @Override
  public List<Statistics> sample(int most) {
    return table.sample(most).stream().<Statistics>map(WithDraws::new).toList();
  }

  @Override
  public List<SkippedFile> skipped() {
    return table.skipped();
  }

  @Override
  public List<Warning> warnings() {
    return table.warnings();
  }

  @Override
  public OptionalLong distinctValues(int column) {
    return isDraw(column) ? OptionalLong.empty() : table.distinctValues(column);
  }

  @Override
  public int requestsAtOnce() {
    return table.requestsAtOnce();
  }

  @Override
  public TableReader reader(List<Integer> columns, Memory memory) {
    return table.reader(stored(columns), schema().select(columns), memory);
  }

  private boolean isDraw(int column) {
    return column == table.schema().size();
  }

  private class WithDraws implements Statistics {
    private final Statistics stored;

    WithDraws(Statistics stored) {
      this.stored = stored;
    }

    @Override
    public long rows() {
      return stored.rows();
    }

    @Override
    public Interval interval(int column) {
      return isDraw(column) ? ANY_DRAW : stored.interval(column);
    }

    @Override
    public Optional<Interval> memberInterval(int column, List<Integer> path) {
      return stored.memberInterval(column, path);
    }
  }

  private final class DrawingRowGroup extends WithDraws implements RowGroup {
    private final RowGroup group;
    private final Supplier<ScanTask> task;

    DrawingRowGroup(RowGroup group, Supplier<ScanTask> task) {
      super(group);
      this.group = group;
      this.task = task;
    }

    @Override
    public List<Page> pages(int column) {
      if (!isDraw(column)) {
        return group.pages(column);
      }
      ScanTask own = task.get();
      Draws.InBlock block = draws.in(own.file().path(), own.block());
      return LongStream.iterate(0, row -> draws.byRuns() && row < rows(), row -> row + Draws.RUN)
          .mapToObj(row -> new Page(row, Interval.point(block.at(row))))
          .toList();
    }

    @Override
    public boolean mightContain(int column, Object value) {
      return isDraw(column) || group.mightContain(column, value);
    }
  }

  private final class DrawingScan implements ScanPlan {
    private final ScanPlan plan;
    private final List<Integer> columns;

    DrawingScan(ScanPlan plan, List<Integer> columns) {
      this.plan = plan;
      this.columns = columns;
    }

    @Override
    public int size() {
      return plan.size();
    }

    @Override
    public Survivor survivor(int number) {
      Survivor stored = plan.survivor(number);
      RowGroup group = new DrawingRowGroup(stored.rowGroup(), () -> plan.task(number));
      return new Survivor(stored.file(), group, stored.undecided());
    }

    @Override
    public ScanTask task(int number) {
      ScanTask task = plan.task(number);
      ScanTask.Origin drawn = new ScanTask.Origin(-1, null, null, draws);
      List<ScanTask.Origin> origins =
          IntStream.range(0, columns.size())
              .mapToObj(at -> isDraw(columns.get(at)) ? drawn : task.columns().get(at))
              .toList();
      return new ScanTask(task.file(), task.fingerprint(), task.block(), task.rows(), origins);
    }

    @Override
    public BitSet undecided() {
      return plan.undecided();
    }

    @Override
    public boolean anyPruned() {
      return plan.anyPruned();
    }

    @Override
    public Optional<IsinglassException> damage() {
      return plan.damage();
    }
  }
}
