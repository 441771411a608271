package dev.isinglass.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.stream.MappedSource;
import dev.isinglass.report.Decisions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// What one query may do to another, and to itself, when threads or memory are short.
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharingTest {
  private static final List<DataType> LONGS = List.of(DataType.BIGINT);

  private final MemoryPool pool = new MemoryPool(64L << 20);
  private final Scheduler scheduler = new Scheduler(2);
  private final List<QueryContext> queries = new ArrayList<>();

  @AfterEach
  void close() {
    queries.forEach(query -> query.memory().close());
    scheduler.close();
    pool.close();
    assertThat(pool.headroom()).isEqualTo(48L << 20);
  }

  private QueryContext query() {
    queries.add(
        new QueryContext(
            pool.open(),
            scheduler,
            new Cancellation(),
            new Decisions(),
            Path.of("target", "unused-spill")));
    return queries.getLast();
  }

  private static RowSource zeros(int rows, Memory parent) {
    Memory memory = parent.child();
    Vector column = new Vector(DataType.BIGINT, memory);
    column.reset(rows);
    column.values().fill(0, 8L * rows, 0);
    return new RowSource(Batch.of(rows, column), null, rows, memory::close);
  }

  private static Collected collect(int rows, long extraPerRow, QueryContext context) {
    try (Source source = zeros(rows, context.memory());
        Exchange input = new Exchange(source, LONGS, Exchange.LARGE_CHUNKS, true, context)) {
      return Collected.from(input, LONGS, extraPerRow, context);
    }
  }

  @Test
  void stepsThatHoldEveryThreadKeepNoOtherQueryFromEndingOrRunning() {
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    Task stuck = () -> release.join() ? Task.Progress.DONE : Task.Progress.MORE;
    try (Job hog = new Job(query())) {
      hog.start(List.of(stuck, stuck));
      try {
        List<String> events = new CopyOnWriteArrayList<>();
        Task noting =
            new Task() {
              @Override
              public Progress step() {
                events.add("step");
                return Progress.DONE;
              }

              @Override
              public void close() {
                events.add("close");
              }
            };
        try (Job dropped = new Job(query())) {
          dropped.start(List.of(noting));
        }
        query().run(List.of(noting));
        assertThat(events).containsExactly("close", "step", "close");
      } finally {
        release.complete(true);
      }
    }
  }

  @Test
  void theEarliestSplitsErrorWinsEvenWhenItComesLast() {
    QueryContext context = query();
    CompletableFuture<Boolean> laterFailed = new CompletableFuture<>();
    Source source =
        new MappedSource(
            zeros(100_000, context.memory()),
            true,
            memory -> {
              memory.onClose(() -> laterFailed.complete(true));
              return batch -> batch;
            });
    Sink failing =
        (split, _) -> {
          if (split == 0) {
            laterFailed.join();
            LockSupport.parkNanos(20_000_000);
          }
          throw new IsinglassException(ErrorCode.BAD_VALUE, "in split " + split);
        };
    assertThatThrownBy(() -> Sink.drain(source, context, 2, () -> failing))
        .hasMessageContaining("in split 0");
  }

  @Test
  void twoQueriesDoNotCountOnTheSameRoom() {
    QueryContext first = query();
    assertThat(collect(250_000, 100, first).complete()).isTrue();
    assertThat(collect(250_000, 100, query()).complete()).isFalse();
    first.memory().close();
    queries.getLast().memory().close();
    assertThat(collect(250_000, 100, query()).complete()).isTrue();
  }

  @Test
  void readingAheadIsBoundedByTheMemoryHeldAndNotByTheFewRowsInIt() {
    QueryContext context = query();
    Source sparse =
        new MappedSource(
            new ConcatSource(
                Stream.<Source>generate(() -> zeros(Batch.CAPACITY + 1, context.memory()))
                    .limit(200)
                    .toList()),
            false,
            _ -> batch -> Batch.of(1, batch.column(0)));
    int rows = 0;
    try (sparse;
        Exchange input = new Exchange(sparse, LONGS, Exchange.LARGE_CHUNKS, true, context)) {
      LockSupport.parkNanos(300_000_000);
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        rows += batch.size();
      }
    }
    assertThat(rows).isEqualTo(400);
    assertThat(context.memory().peak()).isLessThan(20L << 20);
  }

  @Test
  void codesThatWouldNotFitAsStringsStayCodes() {
    Memory memory = query().memory();
    Vector plain = new Vector(DataType.VARCHAR, memory);
    Values.append(plain, "long ".repeat(200));
    Vector coded = new Vector(DataType.VARCHAR, memory);
    coded.resetCodes(100_000, plain);
    coded.values().fill(0, 400_000, 0);
    Vector other = new Vector(DataType.VARCHAR, memory);
    Values.append(other, "other");
    other.appendNull();
    RowBuffer rows = new RowBuffer(List.of(DataType.VARCHAR), true, memory);
    rows.append(Batch.of(100_000, coded));
    rows.append(Batch.of(2, other));
    assertThat(Stream.of(99_999, 100_000, 100_001).map(row -> Values.get(rows.column(0), row)))
        .containsExactly("long ".repeat(200), "other", null);
    assertThat(rows.byteSize()).isGreaterThan(4 * 100_002 + 1000);
  }

  @Test
  void nestedValuesCountAgainstTheBudget() {
    Memory memory = query().memory();
    DataType type = DataType.list(DataType.BIGINT);
    Vector lists = new Vector(type, memory);
    for (long row = 0; row < 100; row++) {
      Values.append(lists, Collections.nCopies(1000, row));
    }
    try (RowBuffer rows = new RowBuffer(List.of(type), true, memory)) {
      rows.append(Batch.of(100, lists));
      assertThat(Math.min(rows.byteSize(), pool.used())).isGreaterThan(100 * 1000 * 8);
    }
    lists.release();
    assertThat(pool.used()).isLessThan(10_000);
  }

  @Test
  void aSourceThatHasBeenReadIsFreedBeforeTheNextIs() {
    Memory memory = query().memory();
    try (Source both = new ConcatSource(List.of(zeros(500_000, memory), zeros(1, memory)));
        Cursor cursor = both.cursor(memory)) {
      for (int split = 0; split < both.splits(); split++) {
        assertThat(memory.used()).isGreaterThan(4_000_000);
        cursor.start(split);
      }
      assertThat(memory.used()).isLessThan(100_000);
    }
  }
}
