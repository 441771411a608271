package dev.isinglass.view;

import static dev.isinglass.error.ErrorCode.CONFLICT;
import static dev.isinglass.error.ErrorCode.SYNTAX;
import static dev.isinglass.error.ErrorCode.VALIDATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.report.ScanReport;
import dev.isinglass.testing.Scratch;
import dev.isinglass.testing.TestEngine;
import dev.isinglass.view.store.ViewStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewTest {
  private final ViewRig rig = new ViewRig();

  @BeforeEach
  void writeFiles() {
    for (int day = 0; day < 3; day++) {
      rig.writeDay(day, 100);
    }
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void filtersAndHooksReachThroughViewsOfViews() {
    rig.engine().plugins().install(TestPlugins.exampleJar("example"));
    rig.run(
        "CREATE VIEW good AS SELECT CAST(id AS DOUBLE) AS n, ship FROM obs WHERE ship <> 'ship-0' -- checked");
    rig.run("create view public.better (m) as from good;");
    QueryResult result = rig.run("SELECT Better.m FROM BETTER WHERE example_add_one(m) = 100004");
    assertThat(result.rows()).containsExactly(List.of(100003.0));
    assertThat(result.report().scans().getFirst().files().read()).isOne();
  }

  @Test
  void aViewSeesNothingOfTheQueryAroundIt() {
    rig.run("CREATE VIEW total AS SELECT count(*) AS n FROM obs");
    assertThat(rig.rows("WITH obs AS (SELECT 1) SELECT a.n, b.n FROM total a, total b"))
        .containsExactly("300 300");
    assertThat(rig.rows("WITH total AS (SELECT 1) SELECT * FROM total")).containsExactly("1");
  }

  @Test
  void definitionsAndCommentsOutliveTheProcess() {
    rig.run(
        "CREATE FUNCTION twice(n BIGINT, \"by\" DECIMAL(4, 1)) RETURNS DOUBLE PRECISION RETURN n * \"by\"");
    rig.run("CREATE VIEW v AS SELECT twice(id, 2) AS n, ship FROM obs WHERE id = 4");
    rig.run("COMMENT ON VIEW v IS 'It''s good'");
    rig.run("COMMENT ON COLUMN V.N IS 'Doubled'");
    rig.run("COMMENT ON COLUMN public.obs.lat IS 'North'");
    rig.run("COMMENT ON TABLE OBS IS 'All'");
    rig.run("COMMENT ON FUNCTION twice IS 'Or more'");
    rig.restart();
    assertThat(rig.rows("FROM v")).containsExactly("8.0 ship-4");
    assertThat(rig.rows("DESCRIBE v")).containsExactly("n DOUBLE Doubled", "ship VARCHAR null");
    assertThat(
            rig.rows("SELECT table_name, table_type, table_comment FROM information_schema.tables"))
        .containsExactly("obs BASE TABLE All", "v VIEW It's good");
    assertThat(
            rig.rows(
                "SELECT table_name, column_name, ordinal_position, data_type FROM information_schema.columns WHERE column_comment > ''"))
        .containsExactly("obs lat 3 DOUBLE", "v n 1 DOUBLE");
    assertThat(
            rig.rows(
                "SELECT routine_name, routine_definition, routine_comment FROM information_schema.routines"))
        .containsExactly("twice n * \"by\" Or more");
    assertThat(rig.describe("V").relation().definition()).endsWith("id = 4");

    rig.run("CREATE OR REPLACE VIEW V AS SELECT 1 AS n");
    assertThat(rig.rows("DESCRIBE public.v")).containsExactly("n INTEGER Doubled");
    assertThat(rig.rows("DESCRIBE SELECT * REPLACE (2 AS n) FROM v")).containsExactly("n INTEGER");
    rig.run("COMMENT ON COLUMN v.n IS NULL");
    assertThat(rig.rows("DESCRIBE v")).containsExactly("n INTEGER");
    rig.run("DROP VIEW v");
    rig.run("CREATE VIEW v AS SELECT 1 AS n");
    assertThat(rig.describe("v").relation().comment()).isNull();
  }

  @Test
  void mistakesAreNamedAndPlacedInTheStatement() {
    assertThat(rig.fails("CREATE VIEW v AS SELECT lom FROM obs", VALIDATION, "lom").position())
        .contains(new IsinglassException.Position(1, 25));
    assertThat(rig.fails("CREATE VIEW v (a) AS SELECT lom FROM obs", VALIDATION, "lom").position())
        .contains(new IsinglassException.Position(1, 29));
    assertThat(
            rig.fails("CREATE FUNCTION f(a INT)\nRETURNS INT RETURN a +\n  b", VALIDATION, "b")
                .position())
        .contains(new IsinglassException.Position(3, 3));
    rig.fails("CREATE VIEW v AS SELECT id, id FROM obs", VALIDATION, "two columns named id");
    rig.fails("CREATE VIEW v AS SELECT ?", VALIDATION, "no parameters");
    rig.fails("CREATE VIEW v AS EXPLAIN SELECT 1", SYNTAX, "Expected a query");
    rig.fails(
        "CREATE VIEW v AS PIVOT obs ON ship USING count(*)",
        ErrorCode.UNSUPPORTED,
        "list its values");
    rig.fails("CREATE VIEW v AS", SYNTAX, "Expected a query");
    rig.fails("CREATE VIEW v (a) AS obs", SYNTAX, "Expected a query");
    rig.fails("CREATE VIEW v AS SELECT 1; DROP VIEW v", SYNTAX, "one statement at a time");
    rig.fails("CREATE VIEW v CLUSTER BY (a) AS SELECT 1 a", SYNTAX, "MATERIALIZED");
    rig.fails("CREATE VIEW \"a.b\" AS SELECT 1", VALIDATION, "no dot");
    rig.fails("CREATE VIEW other.v AS SELECT 1", VALIDATION, "schema public");
    rig.fails("CREATE OR REPLACE VIEW Obs AS SELECT 1", CONFLICT, "has a table named");
    rig.fails("CREATE TABLE t (a INT)", ErrorCode.UNSUPPORTED, "read-only");
    rig.fails("EXPLAIN DROP VIEW v", ErrorCode.UNSUPPORTED, "not a query");
    rig.fails("DROP VIEW v", VALIDATION, "Unknown view v");
    rig.fails("DROP FUNCTION f", VALIDATION, "no SQL-bodied function");
    rig.fails("COMMENT ON COLUMN obs.lom IS 'x'", VALIDATION, "Unknown column lom");
    rig.fails("COMMENT ON VIEW obs IS 'x'", VALIDATION, "is a table");
    rig.run("DROP VIEW IF EXISTS v");
    rig.run("DROP FUNCTION IF EXISTS f");
    assertThat(rig.engine().views().names()).containsExactly("obs");
  }

  @Test
  void aNameThatIsTakenIsReplacedOnlyWhenAsked() {
    rig.run("CREATE VIEW v AS SELECT 1");
    rig.run("CREATE FUNCTION f() RETURNS INT RETURN 1");
    rig.fails("CREATE VIEW V AS SELECT 2", CONFLICT, "OR REPLACE");
    rig.fails("CREATE FUNCTION f() RETURNS INT RETURN 2", CONFLICT, "OR REPLACE");
    rig.fails("CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT 2", CONFLICT, "drop it first");
    rig.fails("DROP MATERIALIZED VIEW v", VALIDATION, "is a view, not a materialized view");
    rig.run("CREATE VIEW IF NOT EXISTS v AS SELECT 2");
    rig.run("CREATE OR REPLACE FUNCTION f() RETURNS INT RETURN 3");
    assertThat(rig.rows("SELECT *, f() FROM v")).containsExactly("1 3");
  }

  @Test
  void whatAViewNeedsCannotBeTakenAway() {
    rig.engine().plugins().install(TestPlugins.exampleJar("example"));
    rig.run("CREATE FUNCTION f(n BIGINT) RETURNS BIGINT RETURN n + 1");
    rig.run("CREATE VIEW a AS SELECT id, lon FROM obs");
    rig.run("CREATE VIEW b AS SELECT * FROM a");
    rig.run("CREATE VIEW c AS SELECT f(id) AS n, example_add_one(lon) AS m FROM b");
    rig.fails("DROP VIEW a", CONFLICT, "view b");
    rig.fails("CREATE OR REPLACE VIEW a AS SELECT id FROM obs", CONFLICT, "view c", "lon");
    rig.fails(
        "CREATE OR REPLACE VIEW a AS SELECT * FROM b",
        VALIDATION,
        "cannot read itself: a reads b reads a");
    rig.fails("DROP FUNCTION f", CONFLICT, "view c");
    rig.fails("CREATE OR REPLACE FUNCTION f() RETURNS BIGINT RETURN 1", CONFLICT, "view c");
    ViewRig.fails(() -> rig.engine().plugins().undefine("f"), CONFLICT, "view c");
    ViewRig.fails(
        () -> rig.engine().plugins().remove("example"), CONFLICT, "view c", "example_add_one");
    rig.run("CREATE OR REPLACE VIEW a AS SELECT * FROM obs");
    assertThat(rig.rows("SELECT count(*) FROM c")).containsExactly("300");
    rig.run("DROP VIEW c");
    rig.run("DROP FUNCTION f");
    rig.engine().plugins().remove("example");
  }

  @Test
  void aViewWhoseFilesHaveGoneSaysSoAndKeepsWhatItNeeds() throws IOException {
    Files.writeString(rig.data().resolve("log.txt"), "a,b\n1,-999\n");
    rig.run("CREATE FUNCTION f(n BIGINT) RETURNS BIGINT RETURN n + 1");
    rig.run("CREATE VIEW v AS SELECT f(id) AS n FROM obs");
    rig.run("CREATE VIEW cruise AS SELECT * FROM read_csv('log.txt', nulls => ['-999'])");
    assertThat(rig.rows("FROM cruise")).containsExactly("1 null");
    Scratch.delete(rig.data().resolve("obs"));
    Files.delete(rig.data().resolve("log.txt"));
    assertThat(
            rig.fails(
                    "SELECT * FROM v",
                    VALIDATION,
                    "In the view v",
                    "table obs are no longer in the data folder")
                .position())
        .contains(new IsinglassException.Position(1, 15));
    rig.fails("FROM cruise", VALIDATION, "In the view cruise", "log.txt");
    assertThat(rig.describe("v").table().error()).hasMessageContaining("no longer");
    assertThat(rig.rows("SELECT count(*) FROM information_schema.columns")).containsExactly("0");
    rig.fails("DROP FUNCTION f", CONFLICT, "view v");
    rig.writeDay(0, 1);
    assertThat(rig.rows("FROM v")).containsExactly("2");
  }

  @Test
  void viewsThatDoubleEachOtherMeetTheLimit() {
    rig.run("CREATE VIEW v0 AS SELECT 1 AS n /* " + "long ".repeat(100_000) + "*/ WHERE true");
    ViewRig.fails(
        () ->
            IntStream.range(0, 30)
                .forEach(
                    n ->
                        rig.run(
                            "CREATE VIEW v%d AS FROM v%d".formatted(n + 1, n)
                                + " UNION ALL SELECT * FROM v"
                                + n)),
        ErrorCode.LIMIT,
        "too large");
  }

  @Test
  void listingColumnsOpensOnlyWhatItMust() throws IOException {
    Files.writeString(rig.data().resolve("broken.parquet"), "not Parquet");
    Files.createDirectory(rig.data().resolve("many"));
    for (int file = 0; file < 150; file++) {
      Files.writeString(
          rig.data().resolve("many/%03d.csv".formatted(file)), "n,own%d\n1,2\n".formatted(file));
    }
    String count = "SELECT count(*) FROM information_schema.columns WHERE table_name = 'many'";
    QueryResult sampled = rig.run(count);
    assertThat(sampled.rows()).containsExactly(List.of(17L));
    assertThat(sampled.report().scans().getFirst().rowGroups())
        .isEqualTo(new ScanReport.Count(3, 1));
    rig.run("SELECT count(*) FROM many");
    assertThat(rig.rows(count)).containsExactly("151");
    for (QueryOptions mode : TestEngine.MODES) {
      String sql =
          "SELECT t.table_name, count(column_name) FROM information_schema.tables t LEFT JOIN information_schema.columns USING (table_name) GROUP BY 1 ORDER BY 1";
      assertThat(rig.engine().query(QueryRequest.of(sql, mode)).rows())
          .containsExactly(List.of("broken", 0L), List.of("many", 151L), List.of("obs", 5L));
    }
  }

  @Test
  void anIndexOfALaterFormatIsRefusedAndLeftAlone() throws IOException {
    rig.run("CREATE VIEW v AS SELECT 1");
    Path index = rig.folder().resolve("views.json");
    Files.writeString(
        index, Files.readString(index).replaceFirst("\"format\" : 1", "\"format\" : 2"));
    ViewRig.fails(() -> new ViewStore(rig.folder()), ErrorCode.INTERNAL, "has format 2");
    assertThat(index).content().contains("SELECT 1");
  }
}
