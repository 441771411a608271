package dev.isinglass.view;

import com.google.common.base.Suppliers;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.FileReference;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.file.BlockBytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A [StateTable] as one query sees it. Each part is a row group, whose statistics are what is
/// known of it beforehand.
final class StateRows implements Table {
  private static final long GUESSED_ROWS_IN_PART = 10;

  private final StateTable table;
  private final Supplier<List<Part>> parts;
  private final Instant listed = Instant.now();

  StateRows(StateTable table, Namespace names) {
    this.table = table;
    this.parts =
        Suppliers.memoize(() -> table.parts().apply(names).stream().map(Part::new).toList());
  }

  private final class Part implements RowGroup {
    final Map<String, Object> known;
    final Supplier<List<List<@Nullable Object>>> values;
    volatile long rows = GUESSED_ROWS_IN_PART;

    Part(StateTable.Part part) {
      this.known = part.known();
      this.values = Suppliers.memoize(part.rows()::get);
    }

    @Override
    public long rows() {
      return rows;
    }

    @Override
    public Interval interval(int column) {
      Object value = known.get(schema().name(column));
      DataType type = schema().type(column);
      return value == null ? Intervals.open(type) : Intervals.point(new Expr.Literal(value, type));
    }

    @Override
    public List<Page> pages(int column) {
      return List.of();
    }

    @Override
    public boolean mightContain(int column, Object value) {
      return true;
    }
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public TableKey key() {
    return new TableKey(name(), List.of(), Map.of());
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public ColumnNotes notes(int column) {
    return ColumnNotes.NONE;
  }

  @Override
  public Size size() {
    List<Part> all = parts.get();
    return new Size(all.size(), all.size(), all.stream().mapToLong(Part::rows).sum(), 0);
  }

  @Override
  public Home home() {
    return Home.ENGINE;
  }

  @Override
  public Instant listed() {
    return listed;
  }

  @Override
  public ScanPlan plan(List<Integer> columns, ScanFilter predicate) {
    List<Part> all = parts.get();
    List<ScanPlan.Survivor> left = new ArrayList<>();
    for (int number = 0; number < all.size(); number++) {
      Part part = all.get(number);
      BitSet undecided = predicate.undecided(part, predicate.conditions());
      if (undecided != null) {
        part.rows = part.values.get().size();
        left.add(new ScanPlan.Survivor(number, part, undecided));
      }
    }
    FileReference nowhere = new FileReference(name(), 0, "", false, "", Map.of());
    return new ScanPlan() {
      @Override
      public int size() {
        return left.size();
      }

      @Override
      public Survivor survivor(int number) {
        return left.get(number);
      }

      @Override
      public ScanTask task(int number) {
        return new ScanTask(
            nowhere, 0, survivor(number).file(), survivor(number).rowGroup().rows(), List.of());
      }

      @Override
      public BitSet undecided() {
        BitSet any = new BitSet();
        left.forEach(survivor -> any.or(survivor.undecided()));
        return any;
      }

      @Override
      public boolean anyPruned() {
        return left.size() < all.size();
      }

      @Override
      public Optional<IsinglassException> damage() {
        return Optional.empty();
      }
    };
  }

  @Override
  public List<Statistics> sample(int most) {
    return List.of();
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
  public TableReader reader(List<Integer> columns, Memory parent) {
    Memory memory = parent.child();
    Vector[] vectors = Vector.allocate(schema().select(columns).types(), memory);
    return new TableReader() {
      private Iterator<List<@Nullable Object>> rest = Collections.emptyIterator();

      @Override
      public void open(ScanTask task, List<RowRange> ranges) {
        List<List<@Nullable Object>> rows = parts.get().get(task.block()).values.get();
        rest =
            ranges.stream()
                .flatMap(range -> rows.subList((int) range.from(), (int) range.to()).stream())
                .iterator();
      }

      @Override
      public @Nullable Batch next() {
        Stream.of(vectors).forEach(Vector::clear);
        int count = 0;
        for (; count < Batch.CAPACITY && rest.hasNext(); count++) {
          List<@Nullable Object> row = rest.next();
          for (int at = 0; at < vectors.length; at++) {
            Values.append(vectors[at], row.get(columns.get(at)));
          }
        }
        return count == 0 ? null : Batch.of(count, vectors);
      }

      @Override
      public void readFrom(BlockBytes bytes) {}

      @Override
      public void locate(ScanTask task, List<RowRange> ranges, BlockBytes bytes) {}

      @Override
      public long bytesRead() {
        return 0;
      }

      @Override
      public void close() {
        memory.close();
      }
    };
  }

  @Override
  public String toString() {
    return name();
  }
}
