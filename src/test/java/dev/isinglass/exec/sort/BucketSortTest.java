package dev.isinglass.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Workers;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.DeviceSession;
import dev.isinglass.offload.device.DeviceStatus;
import dev.isinglass.offload.device.TestDevices;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Sorting by buckets gives what one stable sort of all the rows gives.
class BucketSortTest {
  private static final List<DataType> TYPES =
      List.of(
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.VARCHAR,
          DataType.VARCHAR,
          DataType.decimal(38, 0),
          DataType.BOOLEAN,
          DataType.INTEGER);
  private static final int CODED = 3;
  private static final AtomicInteger SORTS_UNTIL_FAILURE = new AtomicInteger(-1);
  private static final TestEngine ENGINE =
      new TestEngine(builder -> builder.devices(List.of(unreliableCpu())));
  private static final DuckDb DUCK = new DuckDb(ENGINE);

  @BeforeAll
  static void store() {
    DUCK.store(
        "t",
        100_000,
        """
        SELECT i AS id, nullif(hash(i, 1) % 50000, 7)::BIGINT AS k, 'https://example.org/' || hash(i, 2) % 900000 AS url
        FROM range(1100000) r(i)
        """);
  }

  @AfterAll
  static void close() {
    DUCK.close();
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void everyLayoutAsAKeyAndAsALoad(int key) {
    Random random = new Random(key);
    for (int round = 0; round < 8; round++) {
      try (MemoryPool pool = new MemoryPool(1 << 28);
          Memory memory = pool.open()) {
        RowBuffer rows = rows(random, memory);
        List<SortKey> keys =
            List.of(new SortKey(key, round % 2 == 0, round % 4 < 2), new SortKey(5, false, false));
        long fetch = round < 6 ? Long.MAX_VALUE : random.nextInt(rows.size());
        BucketSort.Permuter sort =
            (batch, scope) -> Sorting.permutation(batch, keys, Workers.INLINE, scope).segment();
        MemorySegment order = sort.permutation(rows, memory);
        List<List<Object>> expected =
            IntStream.range(0, (int) Math.min(fetch, rows.size()))
                .mapToObj(place -> row(rows, order.getAtIndex(ValueLayout.JAVA_INT, place)))
                .toList();

        Splitters splitters =
            new Splitters(rows.column(key), keys.getFirst(), 2 + random.nextInt(40), memory);
        SortBuckets buckets =
            new SortBuckets(rows, splitters, 64 * (1 + random.nextInt(9)), Workers.INLINE, memory);

        assertThat(buckets.count()).isGreaterThan(1);
        assertThat(read(new BucketSort(buckets, fetch, sort, () -> {}), memory))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void theRangeFinderCountsTheBoundsBelow() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      long[] values = random.longs(500).map(value -> value >> (1 + random.nextInt(63))).toArray();
      values[0] = Long.MAX_VALUE >> 1;
      values[1] = Long.MIN_VALUE >> 1;
      long[] bounds =
          Arrays.stream(values).skip(round % 3).limit(1 + round).sorted().distinct().toArray();
      int[] found = new int[values.length];
      new RangeFinder(bounds).find(values, values.length, found);
      assertThat(found)
          .isEqualTo(
              Arrays.stream(values)
                  .mapToInt(
                      value -> (int) Arrays.stream(bounds).filter(bound -> bound < value).count())
                  .toArray());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"ORDER BY k DESC", "ORDER BY url", "PARTITION BY k ORDER BY url"})
  void aMillionRows(String window) {
    String sql =
        "SELECT sum(id * place %% 9973), sum(length(url) * place) FROM (SELECT id, url, row_number() OVER (%s) AS place FROM t) q";
    List<List<Object>> expected = DUCK.rows(sql.formatted(window + ", id"));
    for (QueryOptions mode :
        List.of(QueryOptions.PLAIN, QueryOptions.DEFAULT.withOffload(OffloadMode.ALL))) {
      assertThat(ENGINE.query(sql.formatted(window), mode).rows()).isEqualTo(expected);
    }
  }

  @Test
  void theEngineSortsABucketOnWhichTheDeviceFails() {
    String sql = "SELECT id FROM t ORDER BY k%s LIMIT 150000";
    SORTS_UNTIL_FAILURE.set(3);
    QueryResult result =
        ENGINE.query(sql.formatted(""), QueryOptions.DEFAULT.withOffload(OffloadMode.ALL));
    assertThat(result.report().offload())
        .extracting(OffloadDecision::outcome)
        .containsExactly(OffloadDecision.Outcome.FALLBACK);
    assertThat(result.rows()).isEqualTo(DUCK.rows(sql.formatted(", id")));
  }

  /// With ties and NULLs throughout. A few strings lack the prefix that a sample finds in all.
  private static RowBuffer rows(Random random, Memory memory) {
    int count = 1000 + random.nextInt(3000);
    Vector[] columns = Vector.allocate(TYPES, memory);
    Vector entries = new Vector(DataType.VARCHAR, memory);
    random.ints(50, 0, 40).forEach(entry -> Values.append(entries, "entry " + entry));
    columns[CODED].resetCodes(count, entries);
    for (int row = 0; row < count; row++) {
      long number = random.nextInt(-300, 300);
      Values.append(columns[0], number << random.nextInt(64));
      Values.append(columns[1], number % 50 == 1 ? Double.NaN : number % 3 * (double) number);
      Values.append(
          columns[2],
          row % 1500 == 9
              ? "az".substring(row % 7 % 3)
              : "https://é.org/" + number + "x".repeat(row % 3 * 30));
      columns[CODED].values().setInt(row, random.nextInt(entries.size()));
      Values.append(columns[4], new BigDecimal(number).movePointRight(row % 4 * 9).setScale(0));
      Values.append(columns[5], number > 0);
      Values.append(columns[6], (long) row);
      columns[random.nextInt(6)].setNull(row);
    }
    RowBuffer rows = new RowBuffer(TYPES, true, memory);
    rows.append(Batch.of(count, columns));
    return rows;
  }

  private static List<List<Object>> read(Source source, Memory memory) {
    List<List<Object>> rows = new ArrayList<>();
    Cursor cursor = source.cursor(memory);
    for (int split = 0; split < source.splits(); split++) {
      cursor.start(split);
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        for (int row = 0; row < batch.size(); row++) {
          rows.add(row(batch, row));
        }
      }
    }
    assertThat(source.rows()).isEqualTo(rows.size());
    return rows;
  }

  private static List<Object> row(Batch batch, int row) {
    return IntStream.range(0, TYPES.size())
        .mapToObj(column -> Values.get(batch.column(column), row))
        .toList();
  }

  private static Device unreliableCpu() {
    Device cpu = TestDevices.cpu();
    return new Device() {
      @Override
      public String name() {
        return cpu.name();
      }

      @Override
      public DeviceStatus status() {
        return cpu.status();
      }

      @Override
      public DeviceSession open(Runnable checkpoint) throws DeviceException {
        DeviceSession real = cpu.open(checkpoint);
        return (DeviceSession)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DeviceSession.class},
                (_, method, arguments) -> {
                  if (method.getName().equals("sort")
                      && SORTS_UNTIL_FAILURE.getAndDecrement() == 0) {
                    throw new DeviceException("refused by the test");
                  }
                  try {
                    return method.invoke(real, arguments);
                  } catch (InvocationTargetException thrown) {
                    throw thrown.getCause();
                  }
                });
      }
    };
  }
}
