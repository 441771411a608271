package dev.isinglass.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// SQL over what other programs write, in every mode, before and after statistics are learned.
class WritersTest {
  private static TestEngine engine;

  @BeforeAll
  static void start() throws IOException {
    engine = new TestEngine();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/writers"))) {
      for (Path file : files.toList()) {
        Path copy = Files.copy(file, engine.data().resolve(file.getFileName()));
        Files.setLastModifiedTime(copy, FileTime.fromMillis(0));
      }
    }
    Files.copy(engine.data().resolve("twice.parquet"), engine.data().resolve("short.pq"));
    engine.store("clash/a", 10, "SELECT 1 AS k, 7 AS ref");
    engine.store("clash/b", 10, "SELECT 2 AS k, 'x' AS ref");
    engine.store("pathclash/a", 10, "SELECT 1 AS k, 7 AS ref");
    engine.store("pathclash/ref=x/b", 10, "SELECT 2 AS k");
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT k FROM duckdb_ends WHERE t = TIME '00:00:00'                   | [[1]]
          SELECT k FROM duckdb_ends WHERE t = TIME '12:00:00'                   | [[2]]
          SELECT k, t FROM duckdb_ends WHERE t > TIME '23:59:59.999999'         | [[3, 23:59:59.999999999]]
          SELECT k FROM duckdb_ends_ipc WHERE t = TIME '12:00:00'               | [[2]]
          SELECT k FROM duckdb_ends_ipc ORDER BY t DESC LIMIT 1                 | [[3]]
          SELECT k FROM duckdb_ends WHERE ts < TIMESTAMP '2000-01-01 00:00'     | [[1]]
          SELECT k FROM duckdb_ends_ipc WHERE ts < TIMESTAMP '2000-01-01 00:00' | [[1]]
          SELECT k FROM duckdb_ends_ipc WHERE d > DATE '2100-01-01'             | [[3]]
          SELECT us, ns FROM timedeltas                                         | [[PT192H, PT192H], [PT-2H, PT-2H]]
          SELECT d FROM legacy WHERE d = DATE '1500-03-01'                      | [[1500-03-01]]
          SELECT m['a'], cardinality(m) FROM twice                              | [[2, 1]]
          SELECT count(*) FROM shapes WHERE g = X'010100000000000000000000400000000000000840' | [[1]]
          SELECT count(*) FROM 'short.pq'                                       | [[1]]
          SELECT count(*) FROM categories WHERE x = 100                         | [[1]]
          SELECT sum(k) FROM int128                                             | [[3]]
          SELECT sum(k) FROM int128_ipc                                         | [[3]]
          SELECT sum(k) FROM old_union                                          | [[3]]
          SELECT sum(k) FROM alp                                                | [[3]]
          SELECT sum(k) FROM clash                                              | [[3]]
          SELECT sum(k) FROM (SELECT * FROM pathclash) t                        | [[3]]
          """)
  void answers(String sql, String rows) {
    for (int round = 0; round < 2; round++) {
      for (QueryOptions mode : TestEngine.MODES) {
        assertThat(engine.query(sql, mode).rows()).hasToString(rows);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT d + d FROM overfull                   | BAD_FILE    | beyond the range of DECIMAL(3
          SELECT max(d) FROM overfull                  | BAD_FILE    | beyond the range of DECIMAL(3
          SELECT s FROM timedeltas                     | BAD_FILE    | timedelta64[s]
          SELECT w FROM int128                         | BAD_FILE    | over 64 bits
          SELECT w FROM int128_ipc                     | BAD_FILE    | column w
          SELECT w FROM old_union                      | BAD_FILE    | Union
          SELECT w FROM alp                            | UNSUPPORTED | alp.parquet: column w is in the ALP
          SELECT * FROM clash LIMIT 1                  | BAD_FILE    | but VARCHAR in clash/b.parquet
          SELECT count(*) FROM clash WHERE ref = 99    | BAD_FILE    | but VARCHAR in clash/b.parquet
          SELECT count(ref) FROM clash                 | BAD_FILE    | but VARCHAR in clash/b.parquet
          SELECT upper(ref) FROM clash                 | BAD_FILE    | but VARCHAR in clash/b.parquet
          SELECT sum(w) FROM int128                    | BAD_FILE    | over 64 bits
          SELECT count(*) FROM old_union WHERE w > 1   | BAD_FILE    | Union
          SELECT k FROM pathclash WHERE ref IS NULL    | BAD_FILE    | pathclash/ref=x/b.parquet
          """)
  void fails(String sql, ErrorCode code, String message) {
    for (QueryOptions mode : TestEngine.MODES) {
      assertThatThrownBy(() -> engine.query(sql, mode))
          .hasMessageContaining(message)
          .isInstanceOfSatisfying(
              IsinglassException.class, failure -> assertThat(failure.code()).isEqualTo(code));
    }
  }
}
