package dev.isinglass.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What a query sees of changes in the local partition folders that its filter rules out.
class SkippedFoldersTest {
  private static final byte[] PLAIN = file("id", DataType.INTEGER, 7L);
  private static final byte[] WIDER = file("id", DataType.DOUBLE, 7.0);
  private static final byte[] OTHER = file("extra", DataType.BIGINT, 1L);

  private final TestEngine engine = new TestEngine();

  @AfterEach
  void close() {
    engine.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "read_parquet('t/**/*.parquet')", "read_parquet('t/*/*/*')"})
  void filesThatComeAndGoCountAtOnce(String table) throws IOException {
    String half = "SELECT DISTINCT id / 2, typeof(day) FROM " + table + " WHERE year = 1";
    String all = "FROM " + table + " WHERE year = 1 LIMIT 1";
    fill(1000);
    Files.createDirectory(path("year=2/day=3"));
    assertThat(settled(half)).containsExactly(3L, "BIGINT");

    put("year=2/day=1/new.parquet", WIDER);
    assertThat(settled(half)).containsExactly(3.5, "BIGINT");
    put("year=2/day=1/next.tmp", PLAIN);
    Files.move(
        path("year=2/day=1/next.tmp"),
        path("year=2/day=1/new.parquet"),
        StandardCopyOption.REPLACE_EXISTING);
    assertThat(settled(half)).containsExactly(3L, "BIGINT");
    put("year=2/day=last/a.parquet", PLAIN);
    assertThat(settled(half)).containsExactly(3L, "VARCHAR");

    put("year=2/day=3/a.parquet", OTHER);
    assertThat(settled(all)).hasSize(4);
    Files.delete(path("year=2/day=3/a.parquet"));
    QueryResult result = engine.query(all);
    assertThat(result.schema().names()).containsExactly("id", "year", "day");
    assertThat(result.report().scans().getFirst().files().total()).isEqualTo(1003);
  }

  @ParameterizedTest
  @CsvSource({"10, DOUBLE", "1000, INTEGER"})
  void onlyALargeTableMissesAFileThatIsWrittenOverInPlace(int files, String seen)
      throws IOException {
    String type = "SELECT DISTINCT typeof(id) FROM t WHERE year = ";
    fill(files);
    assertThat(settled(type + 1)).containsExactly("INTEGER");

    put("year=2/day=1/0.parquet", WIDER);

    assertThat(engine.query(type + 1).rows()).containsExactly(List.of(seen));
    assertThat(engine.query(type + 2).rows()).containsExactly(List.of("DOUBLE"));
  }

  private void fill(int files) throws IOException {
    put("year=1/day=1/a.parquet", PLAIN);
    for (int file = 0; file < files; file++) {
      put("year=2/day=%d/%d.parquet".formatted(1 + file % 2, file), PLAIN);
    }
  }

  /// The first row. The table is then left with no folder that is too new to be skipped.
  private List<Object> settled(String sql) throws IOException {
    List<Object> row = engine.query(sql).rows().getFirst();
    try (Stream<Path> paths = Files.walk(path(""))) {
      for (Path folder : paths.filter(Files::isDirectory).toList()) {
        Instant time = Files.getLastModifiedTime(folder).toInstant();
        Files.setLastModifiedTime(folder, FileTime.from(time.minusSeconds(60)));
      }
    }
    assertThat(engine.query(sql).rows().getFirst()).isEqualTo(row);
    return row;
  }

  private void put(String name, byte[] bytes) throws IOException {
    Files.createDirectories(path(name).getParent());
    Files.write(path(name), bytes);
  }

  private Path path(String name) {
    return engine.data().resolve("t").resolve(name);
  }

  private static byte[] file(String column, DataType type, Object value) {
    return IndexedArchive.parquet(Schema.of(new Field(column, type)), List.of(List.of(value)));
  }
}
