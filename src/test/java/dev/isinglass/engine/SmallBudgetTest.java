package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Vector;
import dev.isinglass.http.format.Compression;
import dev.isinglass.http.format.Encoder;
import dev.isinglass.http.format.EncoderOptions;
import dev.isinglass.http.format.Format;
import dev.isinglass.http.format.Outlet;
import dev.isinglass.testing.TestEngine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Queries whose data is larger than the budget, though what they must hold of it is not.
class SmallBudgetTest {
  private static final long BUDGET = 48L << 20;
  private static TestEngine tested;

  @BeforeAll
  static void start() throws SQLException {
    tested = new TestEngine(builder -> builder.memoryLimit(BUDGET));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement duck = connection.createStatement()) {
      copy(duck, "wide.parquet", "SELECT " + columns(400, "i + %d") + " FROM range(20000) t(i)");
      copy(
          duck,
          "words.parquet",
          "SELECT " + columns(600, "'w' || (i + %d) %% 7") + " FROM range(3000) t(i)");
      copy(duck, "sheet.csv", "SELECT " + columns(600, "(i + %d) %% 7") + " FROM range(5000) t(i)");
      copy(duck, "long.parquet", "SELECT " + columns(6, "i + %d") + " FROM range(400000) t(i)");
      copy(
          duck,
          "broad.parquet",
          "SELECT " + columns(31, "i %% 1000 + %d") + " FROM range(300000) t(i)");
      copy(duck, "few.parquet", "SELECT if(i = 13, 77, i % 100) AS v FROM range(1500000) t(i)");
    }
  }

  private static String columns(int count, String value) {
    return IntStream.range(0, count)
        .mapToObj(column -> value.formatted(column) + " AS c" + column)
        .collect(Collectors.joining(", "));
  }

  private static void copy(Statement duck, String file, String query) throws SQLException {
    duck.execute("COPY (%s) TO '%s'".formatted(query, tested.data().resolve(file)));
  }

  @AfterAll
  static void stop() {
    tested.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"wide", "words", "sheet"})
  void aFewRowsOfAWideTable(String table) {
    List<List<Object>> rows =
        tested.query("SELECT * FROM " + table + " LIMIT 5 OFFSET 2600").rows();
    assertThat(rows.stream().map(List::getLast).toList())
        .hasSize(5)
        .isEqualTo(
            column(
                "SELECT c%d FROM %s LIMIT 5 OFFSET 2600"
                    .formatted(rows.getFirst().size() - 1, table)));
  }

  @Test
  void aFewRowsOfAWideCompressedArrowFile() throws IOException {
    Files.write(tested.data().resolve("packed.arrows"), compressedArrow(400, 20_000));
    List<List<Object>> rows = tested.query("SELECT * FROM packed LIMIT 2 OFFSET 2700").rows();
    assertThat(rows.stream().map(List::getLast)).containsExactly(3099L, 3100L);
  }

  /// One batch, in which each value is its row's number plus its column's.
  private static byte[] compressedArrow(int width, int rows) throws IOException {
    Schema schema =
        new Schema(
            IntStream.range(0, width).mapToObj(n -> new Field("c" + n, DataType.BIGINT)).toList());
    try (MemoryPool pool = new MemoryPool(1L << 30);
        Memory memory = pool.open()) {
      Vector[] columns = Vector.allocate(schema.types(), memory);
      for (int column = 0; column < width; column++) {
        columns[column].reset(rows);
        for (int row = 0; row < rows; row++) {
          columns[column].values().setLong(row, row + column);
        }
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      Outlet outlet =
          new Outlet() {
            @Override
            public void write(MemorySegment part) {
              bytes.writeBytes(part.toArray(ValueLayout.JAVA_BYTE));
            }
          };
      Encoder encoder =
          Format.ARROW.encoder(outlet, new EncoderOptions(Compression.ZSTD, false, false), memory);
      encoder.start(schema);
      encoder.write(Batch.of(rows, columns));
      encoder.finish(() -> new byte[0]);
      return bytes.toByteArray();
    }
  }

  /// Columns of one type outgrow their buffers in the same step, at a point that their number
  /// decides.
  @ParameterizedTest
  @ValueSource(ints = {20, 23, 24, 25, 31})
  void aSortOfWideRowsSpillsBeforeTheyAllGrow(int width) {
    String sum =
        IntStream.range(0, width).mapToObj(n -> "c" + n).collect(Collectors.joining(" + "));
    // The filter hides the number of rows, so no room is made for them beforehand.
    assertThat(
            column(
                "SELECT sum(%s) FROM (SELECT * FROM broad WHERE c0 %% 7 < 7 ORDER BY c0 LIMIT 999999) t"
                    .formatted(sum)))
        .containsExactly(width * 150_000L * (999 + width - 1));
  }

  @Test
  void aggregatesOfFewDistinctValues() {
    // The values are 0 to 99, 15,000 times each, but for one 13 that became a 77.
    assertThat(
            tested
                .query(
                    "SELECT mode(v), median(v), percentile_disc(0.25) WITHIN GROUP (ORDER BY v DESC),"
                        + " quantile_cont(v, 0.14) FROM few")
                .rows())
        .containsExactly(List.of(77L, 50.0, 75L, 14.0));
    assertThat(column("SELECT mode(v) FROM few GROUP BY v < 0")).containsExactly(77L);
  }

  @Test
  void clientsThatStopReadingLeaveRoom() throws Exception {
    try (TestEngine server = new TestEngine(builder -> builder.memoryLimit(128L << 20))) {
      Files.copy(tested.data().resolve("long.parquet"), server.data().resolve("long.parquet"));
      CompletableFuture<Void> resume = new CompletableFuture<>();
      List<Future<Long>> sums = new ArrayList<>();
      try {
        for (int client = 0; client < 8; client++) {
          sums.add(stall(server.engine(), resume));
        }
        // Workers read ahead at first, and then give back what they can.
        Thread.sleep(600);
        for (int wait = 0; wait < 200 && server.engine().memory().used() > 80L << 20; wait++) {
          Thread.sleep(50);
        }
        assertThat(server.engine().memory().used()).isLessThan(80L << 20);
        assertThat(server.query("SELECT count(DISTINCT c1) FROM long").rows())
            .containsExactly(List.of(400_000L));
      } finally {
        resume.complete(null);
      }
      for (Future<Long> sum : sums) {
        assertThat(sum.get()).isEqualTo(400_000L * 399_999 / 2 + 5 * 400_000L);
      }
    }
  }

  /// Starts a client that waits at its first rows, and afterwards adds up the last column.
  private static Future<Long> stall(Engine engine, CompletableFuture<Void> resume)
      throws InterruptedException {
    Semaphore stalled = new Semaphore(0);
    var sink =
        new ResultSink() {
          long sum;

          @Override
          public void write(Batch batch) {
            stalled.release();
            resume.join();
            for (int row = 0; row < batch.size(); row++) {
              sum += batch.column(5).values().getLong(row);
            }
          }
        };
    FutureTask<Long> client =
        new FutureTask<>(
            () -> {
              try {
                engine
                    .submit(QueryRequest.of("SELECT * FROM long", QueryOptions.DEFAULT))
                    .run(sink);
                return sink.sum;
              } finally {
                stalled.release();
              }
            });
    Thread.ofPlatform().start(client);
    stalled.acquire();
    return client;
  }

  private static List<Object> column(String sql) {
    return tested.query(sql).rows().stream().map(List::getFirst).toList();
  }
}
