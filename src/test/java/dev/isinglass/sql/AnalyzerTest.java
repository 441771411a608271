package dev.isinglass.sql;

import static dev.isinglass.sql.Analyses.failure;
import static dev.isinglass.sql.Analyses.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.query.Analyzer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalyzerTest {
  /// `»` stands where the error must point.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          »SELEC 1 | SYNTAX | Did you mean SELECT?
          SELECT abs(1 + ») FROM obs | SYNTAX | Syntax error at )
          SELECT id, »FROM obs | SYNTAX | double quotes
          SELECT id FROM obs WHERE» | SYNTAX | the end of the text
          SELECT »'abc | SYNTAX | never closed
          SELECT abs»(1 FROM obs | SYNTAX | never closed
          SELECT »CASE WHEN true THEN 1 | SYNTAX | no END
          SELECT »1_000 | SYNTAX | Malformed number
          SELECT 1 FROM obs »JOIN ships | SYNTAX | exactly one of
          SELECT »longitude FROM obs | VALIDATION | Did you mean lon?
          SELECT '😀'::text, time + INTERVAL '6 hours', »pasl FROM obs | VALIDATION | Did you mean psal?
          SELECT 1 FROM »obz | VALIDATION | Did you mean obs?
          SELECT »sqr(lon) FROM obs | VALIDATION | Did you mean sqrt?
          SELECT 1::»intger | VALIDATION | Did you mean INTEGER?
          SELECT »home.prot FROM ships | VALIDATION | Did you mean Port?
          SELECT »obs.id FROM obs o | VALIDATION | No table in FROM is named obs
          SELECT »id FROM obs, ships | VALIDATION | obs.id or ships.id
          SELECT »NAME FROM ships | VALIDATION | ambiguous
          SELECT »_file FROM (SELECT * FROM obs) | VALIDATION | Unknown column
          SELECT count(*), »platform FROM obs | VALIDATION | Platform must appear in GROUP BY
          SELECT count(*), (SELECT »o.id) FROM obs o | VALIDATION | must appear in GROUP BY
          SELECT 1 FROM obs WHERE »sum(id) > 1 | VALIDATION | cannot be used in WHERE
          SELECT sum(»sum(id)) FROM obs | VALIDATION | cannot be used in an aggregate
          SELECT 1 FROM obs WHERE »id | VALIDATION | must be BOOLEAN
          SELECT »rank() FROM obs | VALIDATION | OVER
          SELECT id FROM obs ORDER BY »2 | VALIDATION | not in the select list
          SELECT DISTINCT id FROM obs ORDER BY »lon | VALIDATION | DISTINCT
          SELECT 1 UNION »SELECT 1, 2 | VALIDATION | 2 columns
          SELECT 1 FROM obs WHERE »platform = id | VALIDATION | (VARCHAR, BIGINT)
          SELECT 1 FROM obs WHERE »time > 'soon' | BAD_VALUE | 'soon'
          »INSERT INTO obs VALUES (1) | UNSUPPORTED | read-only
          SELECT * »INTO copy FROM obs | UNSUPPORTED | INTO
          SELECT 1 FROM obs »ASOF FULL JOIN ships ON true | UNSUPPORTED | ASOF
          SELECT 1 FROM obs »RIGHT SEMI JOIN ships ON true | UNSUPPORTED | RIGHT SEMI
          SELECT java.lang.System.»exit(1) | VALIDATION | Unknown function
          SELECT »st_geomfromtext('POINT(0 0)') | VALIDATION | Unknown function
          SELECT »xmltransform('', '') | VALIDATION | Unknown function
          SELECT * FROM »read_text('a') | VALIDATION | Unknown table function
          SELECT * FROM read_csv(»'a' = 'b') | VALIDATION | Expected a literal
          """)
  void anErrorNamesItsCauseAndPlace(String marked, ErrorCode code, String detail) {
    IsinglassException failure = failure("-- first line\r\n" + marked.replace("»", ""));

    assertThat(failure).hasMessageContaining(detail);
    assertThat(failure.code()).isEqualTo(code);
    int column = marked.codePointCount(0, marked.indexOf('»')) + 1;
    assertThat(failure.position()).contains(new IsinglassException.Position(2, column));
  }

  @Test
  void resultColumnsKeepTheFilesSpellingOrTheQuerysText() {
    assertThat(
            query(
                    """
                    SELECT DISTINCT ON (id) (id + 1) * 2, PLATFORM, o.lon::int, id AS "Key",
                      lag(id IGNORE NULLS)   OVER (), id IN (SELECT 1 + 1), id FROM obs o\
                    """)
                .columnNames())
        .containsExactly(
            "(id + 1) * 2",
            "Platform",
            "lon",
            "Key",
            "lag(id IGNORE NULLS) OVER ()",
            "id IN (SELECT 1 + 1)",
            "id");
  }

  @Test
  void theFileColumnIsThereOnlyByName() {
    assertThat(query("SELECT *, s.* FROM ships s").columnNames())
        .hasSize(12)
        .doesNotContain("_file");
    assertThat(query("SELECT _FILE FROM ships").columnNames()).containsExactly("_file");
  }

  @Test
  void aParameterIsTypedAsTheSameLiteralWouldBe() {
    assertThat(
            Analyses.expression(
                Functions.empty(),
                "psal = ? AND time < ? AND id IN (?, ?)",
                35.1,
                "2020-01-03",
                7,
                null))
        .isEqualTo(
            Analyses.expression(
                Functions.empty(), "psal = 35.1 AND time < '2020-01-03' AND id IN (7, NULL)"));
    assertThat(Analyses.expression(Functions.empty(), "$2 || $1 || $2", "'; --", "?"))
        .isEqualTo(Analyses.expression(Functions.empty(), "'?' || '''; --' || '?'"));
    assertThat(Analyses.expression(Functions.empty(), "id = ANY(?)", List.of(1, 2)))
        .isEqualTo(Analyses.expression(Functions.empty(), "id IN (1, 2)"));
  }

  @Test
  void parametersMustFit() {
    assertThat(failure("SELECT ?, '?'")).hasMessageContaining("1 parameters, but 0");
    assertThat(failure("SELECT 1", 1)).hasMessageContaining("0 parameters, but 1");
    assertThat(failure("SELECT ?", Map.of()).code()).isEqualTo(ErrorCode.VALIDATION);
    assertThat(failure("SELECT 1 LIMIT ?", -1)).hasMessageContaining("0 or more");
    assertThat(failure("SELECT 1 LIMIT ?", 1.5)).hasMessageContaining("whole number");
  }

  @Test
  void tableFunctionsPassOnPathsAndOptions() {
    FakeTables tables = new FakeTables();
    Analyzer.analyze(
        "SELECT 1 FROM READ_CSV(['a.csv', ?], Header => false, skip = 2, null := ['NA', '-']),"
            + " read_arrow('*.arrow')",
        List.of("b/**"),
        tables,
        Functions.empty(),
        SqlLimits.DEFAULT,
        new Workspace());

    assertThat(tables.reads)
        .containsExactly(
            "csv [a.csv, b/**] {header=false, skip=2, null=NA,-}", "arrow [*.arrow] {}");
  }

  @Test
  void eachLimitGivesLimit() {
    StringBuilder doubling = new StringBuilder("WITH t0 AS (SELECT 1)");
    for (int i = 1; i < 60; i++) {
      doubling.append(
          ", t%d AS (SELECT * FROM t%d UNION ALL SELECT * FROM t%d)".formatted(i, i - 1, i - 1));
    }
    assertThat(
            List.of(
                "SELECT 1" + " ".repeat(SqlLimits.DEFAULT.length()),
                "SELECT " + "(".repeat(20_000) + "1" + ")".repeat(20_000),
                "SELECT " + "CASE WHEN ".repeat(300),
                "SELECT 1" + "+1".repeat(1_001),
                "SELECT 1" + "+1".repeat(400_000),
                "SELECT " + "NOT ".repeat(100_000) + "true",
                "SELECT 1" + " UNION SELECT 1".repeat(50_000),
                "SELECT 1 FROM obs" + ", obs".repeat(SqlLimits.DEFAULT.joins() + 1),
                "SELECT " + "(".repeat(40) + "true" + " BETWEEN false AND true)".repeat(40),
                "SELECT 1 FROM obs GROUP BY CUBE (id" + ", id".repeat(40) + ")",
                "SELECT 1" + ", 1".repeat(20_000),
                "WITH w AS (SELECT 1)" + ", w AS (SELECT 1)".repeat(20_000) + " SELECT 1",
                "SELECT DISTINCT ON (1" + ", 1".repeat(20_000) + ") 1",
                "SELECT 1 GROUP BY (1" + ", 1".repeat(20_000) + ")",
                "SELECT 1" + (" * (1" + "+1".repeat(900) + ")").repeat(400),
                "SELECT 1"
                    + ", rank() OVER w500".repeat(500)
                    + " WINDOW w0 AS ()"
                    + IntStream.range(0, 500)
                        .mapToObj(i -> ", w%d AS (w%d)".formatted(i + 1, i))
                        .collect(Collectors.joining()),
                "SELECT ROW(a, a) a FROM (".repeat(60) + "SELECT 1 a" + ")".repeat(60),
                "SELECT *, *, * FROM (".repeat(60) + "SELECT 1" + ")".repeat(60),
                doubling + " SELECT * FROM t59"))
        .allSatisfy(sql -> assertThat(failure(sql).code()).isEqualTo(ErrorCode.LIMIT));
  }

  @Test
  void longStatementsOfRealUsePass() {
    assertThat(
            List.of(
                "SELECT " + "abs(".repeat(150) + "1" + ")".repeat(150),
                "SELECT 1" + "+1".repeat(1_000),
                "SELECT id = 0" + " OR id = 1".repeat(2_000) + " FROM obs",
                "SELECT true" + " OR platform LIKE 'a'".repeat(500) + " FROM obs",
                "SELECT id IN (0" + ", 1".repeat(20_000) + ") FROM obs",
                "SELECT 1" + " UNION ALL SELECT 1".repeat(1_000)))
        .allSatisfy(sql -> assertThat(query(sql).columnNames()).hasSize(1));
  }

  @Test
  void explainIsAskedOfAQuery() {
    assertThat(
            Analyzer.analyze(
                "explain analyze (select 1);",
                List.of(),
                new FakeTables(),
                Functions.empty(),
                SqlLimits.DEFAULT,
                new Workspace()))
        .matches(statement -> statement.explain() && statement.analyze());
    assertThatThrownBy(() -> query("EXPLAIN DELETE FROM obs")).hasMessageContaining("read-only");
  }

  /// Swapping, dropping and borrowing tokens makes text that is almost SQL.
  @Test
  void damagedStatementsGetAUsersErrorAndNoOther() {
    List<List<String>> seeds =
        Stream.of(
                "SELECT DISTINCT ON ( id ) id :: text || 'a' , - lon ^ 2 , CASE id WHEN 1 THEN NULL"
                    + " ELSE [ 1 ] END FROM obs ORDER BY 1 DESC NULLS LAST LIMIT 1 OFFSET 2",
                "SELECT sum ( DISTINCT id ) FILTER ( WHERE true ) OVER ( w RANGE BETWEEN 1"
                    + " PRECEDING AND CURRENT ROW ) FROM obs WINDOW w AS ( ORDER BY id )",
                "WITH t ( a ) AS ( VALUES ( 1 ) , ( 2 ) ) SELECT * FROM t LEFT JOIN LATERAL ("
                    + " SELECT a ) u USING ( a ) UNION ALL SELECT ( SELECT 1 )",
                "SELECT grouping ( id ) , count ( * ) , string_agg ( platform , ',' ORDER BY lon )"
                    + " FROM obs o GROUP BY ROLLUP ( id , lon ) HAVING id IN ( SELECT o . id )",
                "SELECT s . * , home . port , unnest ( crew ) , CAST ( id AS real ) FROM ships s ,"
                    + " UNNEST ( tags ) WITH ORDINALITY AS u ( k ) WHERE name NOT LIKE 'a' ESCAPE"
                    + " '!' AND id BETWEEN 1 AND 2",
                "SELECT time + INTERVAL '1' DAY , trim ( BOTH 'x' FROM platform ) , ( id , lon ) <"
                    + " ( 1 , 2 ) FROM read_csv ( 'a' , header => true ) t SEMI JOIN ships ON"
                    + " EXISTS ( SELECT 1 ) OR lon > ALL ( SELECT 2 ) IS NULL")
            .map(sql -> List.of(sql.split(" ")))
            .toList();
    List<String> words = seeds.stream().flatMap(List::stream).toList();
    Random random = new Random(5);
    Set<ErrorCode> codes = new HashSet<>();
    Map<String, String> crashes = new TreeMap<>();
    seeds.forEach(seed -> query(String.join(" ", seed)));
    for (int round = 0; round < Integer.getInteger("rounds", 5_000); round++) {
      List<String> tokens = new ArrayList<>(seeds.get(random.nextInt(seeds.size())));
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        int at = random.nextInt(tokens.size());
        switch (random.nextInt(3)) {
          case 0 -> tokens.remove(at);
          case 1 -> tokens.set(at, words.get(random.nextInt(words.size())));
          default -> tokens.add(at, words.get(random.nextInt(words.size())));
        }
      }
      try {
        query(String.join(" ", tokens));
      } catch (IsinglassException refusal) {
        codes.add(refusal.code());
      } catch (RuntimeException | AssertionError crash) {
        crashes.putIfAbsent(
            crash.getClass() + " " + Arrays.stream(crash.getStackTrace()).findFirst(),
            String.join(" ", tokens));
      }
    }
    assertThat(crashes).isEmpty();
    assertThat(codes)
        .contains(ErrorCode.SYNTAX, ErrorCode.VALIDATION)
        .doesNotContain(ErrorCode.INTERNAL);
  }
}
