package dev.isinglass.storage.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import dev.isinglass.testing.TestEngine;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Filters on the fields of structs, over files that order, type and omit them differently.
class MemberPruningTest {
  private static final Field LAT = new Field("lat", DataType.DOUBLE);
  private static final Field SEA =
      new Field("sea", DataType.struct(List.of(new Field("name", DataType.VARCHAR))));

  private static TestEngine engine;

  @BeforeAll
  static void writeFiles() {
    engine = new TestEngine().withExamples();
    write(
        "a",
        DataType.struct(List.of(LAT, SEA)),
        list(1L, list(10.0, list("Baltic"))),
        list(2L, null),
        list(3L, list(20.0, list("North"))),
        list(4L, list(Double.NaN, null)));
    write(
        "b",
        DataType.struct(
            List.of(new Field("n", DataType.BIGINT), new Field("lat", DataType.INTEGER))),
        list(5L, list(1L, 70L)),
        list(6L, list(2L, 80L)));
    write("c", DataType.NULL, list(7L, null));
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "p.lat > 75 | [[6]] | 1",
        "p.lat < 15 | [[1]] | 1",
        "p.lat < 5 | [] | 0",
        "p.lat <> 20 | [[1], [4], [5], [6]] | 3",
        "NOT (p.lat < 50) | [[4], [5], [6]] | 2",
        "p.lat IS NULL | [[2], [7]] | 4",
        "p.sea.name = 'North' | [[3]] | 1",
        "p.sea.name IS NULL AND id > 3 | [[4], [5], [6], [7]] | 3",
        "p.n = 2 OR id = 1 | [[1], [6]] | 2",
        "example_in_box(id, p.lat, 0, 60, 9, 75) | [[5]] | 1"
      })
  void rowGroupsArePrunedByTheirLeaves(String filter, String ids, long rowGroups) {
    String sql = "SELECT id FROM t WHERE " + filter;
    QueryResult result = engine.query(sql);

    assertThat(result.rows())
        .hasToString(ids)
        .isEqualTo(engine.query(sql, QueryOptions.PLAIN).rows());
    assertThat(result.report().scans().getFirst().rowGroups().read()).isEqualTo(rowGroups);
  }

  @Test
  void theReportSaysWhyNothingWasPruned() {
    QueryResult result = engine.query("SELECT id FROM read_parquet('t/a.parquet') WHERE p.lat > 5");

    assertThat(result.report().scans().getFirst().reason()).contains("overlap the filter");
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  private static void write(String name, DataType place, List<Object>... rows) {
    ParquetFixtures.write(
        engine.data().resolve("t/" + name + ".parquet"),
        Schema.of(new Field("id", DataType.BIGINT), new Field("p", place)),
        2,
        Arrays.asList(rows));
  }

  private static List<Object> list(Object... values) {
    return Arrays.asList(values);
  }
}
