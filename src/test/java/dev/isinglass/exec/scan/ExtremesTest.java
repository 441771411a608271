package dev.isinglass.exec.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExtremesTest {
  @TempDir Path data;
  @TempDir Path state;

  @Test
  void minAndMaxReadOnlyTheRowGroupsThatCouldHoldThem() throws IOException {
    write(
        IntStream.range(0, 200)
            .mapToObj(n -> List.<Object>of((long) n, (double) (n % 2)))
            .toList());
    try (Engine engine = Engine.builder(data, state).threads(1).build()) {
      assertThat(read(engine, "SELECT min(n), max(n) FROM t", 0L, 199L)).isEqualTo(2);
      assertThat(read(engine, "SELECT min(x) FROM t", 0.0)).isEqualTo(1);
      assertThat(read(engine, "SELECT min(n) FROM t WHERE reverse(n::text) = '52'", 25L))
          .isEqualTo(3);
      assertThat(read(engine, "SELECT min(n), count(*) FROM t", 0L, 200L)).isEqualTo(20);
    }
  }

  @Test
  void answersAreThoseWithoutPruning() throws IOException {
    Random random = new Random(1);
    List<Object> longs = Arrays.asList(null, null, Long.MIN_VALUE, Long.MAX_VALUE, 0L, 5L, -3L);
    List<Object> doubles =
        Arrays.asList(
            null, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -0.0, 0.0, 2.5);
    for (int trial = 0; trial < 15; trial++) {
      List<List<Object>> rows = new ArrayList<>();
      for (int run = 0; run < 6; run++) {
        rows.addAll(
            Collections.nCopies(
                1 + random.nextInt(15),
                Arrays.asList(longs.get(random.nextInt(7)), doubles.get(random.nextInt(7)))));
      }
      write(rows);
      try (Engine engine = Engine.builder(data, state).build()) {
        for (String calls :
            List.of("min(n)", "max(n)", "min(x)", "max(x)", "max(x), min(n), max(n)")) {
          for (String filter : List.of("", " WHERE n <> 5", " WHERE x < 1")) {
            String sql = "SELECT " + calls + " FROM t" + filter;
            assertThat(engine.query(sql).rows())
                .as("%s of %s", sql, rows)
                .isEqualTo(engine.query(QueryRequest.of(sql, QueryOptions.PLAIN)).rows());
          }
        }
      }
    }
  }

  private void write(List<List<Object>> rows) throws IOException {
    ParquetFixtures.write(
        data.resolve("t.parquet"),
        Schema.of(new Field("n", DataType.BIGINT), new Field("x", DataType.DOUBLE)),
        WriterOptions.DEFAULT.withRowGroupRows(10),
        rows);
  }

  private static long read(Engine engine, String sql, Object... answer) {
    QueryResult result = engine.query(sql);
    assertThat(result.rows()).containsExactly(List.of(answer));
    return result.report().scans().getFirst().rowGroups().read();
  }
}
