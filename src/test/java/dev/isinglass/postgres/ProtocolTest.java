package dev.isinglass.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.report.QueryReport;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The messages that answer statements, one by one.
class ProtocolTest {
  private static TestServer server;
  private WireClient client;

  @BeforeAll
  static void start() throws IOException {
    server = new TestServer();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @BeforeEach
  void connect() throws IOException {
    client = WireClient.loggedIn(server);
  }

  @AfterEach
  void leaveNothingBehind() throws Exception {
    client.close();
    server.awaitIdle();
  }

  @Test
  void aSimpleQueryHoldsSeveralStatementsAndStopsAtAnError() throws IOException {
    assertThat(client.query("SELECT 1 AS a, ';' AS b; ; SELECT NULL AS c -- ;"))
        .containsExactly(
            "T a:23 b:25", "D 1 ;", "C SELECT 1", "T c:25", "D NULL", "C SELECT 1", "Z I");
    assertThat(client.query("SELECT '😀' AS a;\nSELECT\n nope; SELECT 3"))
        .containsExactly("T a:25", "D 😀", "C SELECT 1", "E 42703 26", "Z I");
    assertThat(client.query(" /* nothing */ ")).containsExactly("I", "Z I");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELEC 1                                 | 42601
          SELECT 'open                            | 42601
          SELECT * FROM nope                      | 42P01
          SELECT nope(1)                          | 42883
          SELECT sqrt(true)                       | 42883
          SELECT 1::nope                          | 42704
          SELECT id, count(*) FROM obs            | 42000
          SELECT 1 / (id - id) FROM obs           | 22012
          SELECT 2147483647 + depth FROM obs      | 22003
          SELECT 'x'::int                         | 22P02
          SELECT * FROM cut                       | XX001
          SELECT * FROM read_csv('../x.csv')      | 42501
          REFRESH TABLE obs                       | 42501
          INSERT INTO obs VALUES (1)              | 0A000
          SET TIME ZONE 'Europe/Oslo'             | 22023
          COPY obs FROM STDIN                     | 0A000
          COPY obs TO 'obs.csv'                   | 0A000
          COPY obs TO STDOUT (FORCE_QUOTE *)      | 0A000
          COPY obs TO STDOUT DELIMITER 'n'        | 22023
          COPY obs TO STDOUT CSV NULL ','         | 22023
          COPY (DROP VIEW v) TO STDOUT            | 42601
          SET nope = 1                            | 42704
          SET server_version = 9                  | 55P02
          SET ROLE admin                          | 55P02
          SAVEPOINT a                             | 25P01
          DECLARE c CURSOR FOR SELECT 1           | 25P01
          DECLARE c SCROLL CURSOR FOR SELECT 1    | 0A000
          FETCH BACKWARD 1 FROM c                 | 0A000
          FETCH 1 FROM c                          | 34000
          DEALLOCATE s                            | 26000
          """)
  void errorsHavePostgresCodes(String sql, String state) throws IOException {
    List<String> replies = client.query(sql);
    assertThat(replies.get(replies.size() - 2)).startsWith("E " + state);
    assertThat(client.query("SELECT 1")).contains("D 1");
  }

  @Test
  void aLateFailureNeverEndsInCommandComplete() throws IOException {
    List<String> replies =
        client.query("SELECT 1 / (n - 900000) FROM generate_series(1, 1000000) n");
    assertThat(replies).contains("D 0").noneMatch(reply -> reply.startsWith("C"));
    assertThat(replies).endsWith("E 22012", "Z I");
  }

  @Test
  void aPortalIsSuspendedAndTakenUpAgain() throws IOException {
    client.query("BEGIN");
    client.parse("s", "SELECT id FROM obs WHERE id < $1 ORDER BY id").bind("p", "s", "3");
    assertThat(client.send('D', 'P', "p").send('E', "p", 2).sync())
        .containsExactly("1", "2", "T id:20", "D 0", "D 1", "s", "Z T");
    assertThat(client.send('E', "p", 2).sync()).containsExactly("D 2", "C SELECT 1", "Z T");
    client.query("COMMIT");
    assertThat(client.send('E', "p", 0).sync()).containsExactly("E 34000", "Z I");
  }

  @Test
  void afterAnErrorAllIsSkippedUpToSync() throws IOException {
    client.parse("", "SELECT nope").bind("", "").send('E', "", 0).parse("later", "SELECT 1");
    assertThat(client.sync()).containsExactly("1", "2", "E 42703 8", "Z I");
    assertThat(client.bind("", "later").sync()).containsExactly("E 26000", "Z I");
    assertThat(client.parse("", "SELECT $1").bind("", "").sync()).contains("E 22023");
    assertThat(client.parse("", "SELECT 1; SELECT 2").sync()).contains("E 42601");
    assertThat(client.parse("s", "").parse("s", "").sync()).contains("E 42P05");
  }

  @Test
  void aStatementIsDescribedBeforeItHasValues() throws IOException {
    client.parse(
        "s",
        """
        SELECT id, temp * $1 AS t, $2 AS free, $3::date AS day FROM obs
        WHERE time > $4 AND platform = $5 AND depth = ANY($6) AND lon BETWEEN $7 AND $8 LIMIT $9
        """,
        0,
        0,
        0,
        0,
        1043);
    assertThat(client.send('D', 'S', "s").sync())
        .containsExactly(
            "1",
            "t 701 25 1082 1114 1043 1007 701 701 20",
            "T id:20 t:701 free:25 day:1082",
            "Z I");
    client.bind("", "s", "2", "x", "2020-02-03", "2019-01-01", "xbt", "{1857}", "-90", "9", "1");
    assertThat(client.send('E', "", 0).sync()).contains("D 0 29.82 x 2020-02-03");
  }

  @Test
  void soAreParametersThatMustBeConstantOrChooseAnOverload() throws IOException {
    server.data.withExamples();
    client.parse(
        "",
        """
        SELECT time_bucket($1, time - $2::interval), round(avg(temp), $3),
          percentile_cont($4) WITHIN GROUP (ORDER BY temp)
        FROM obs WHERE geo_distance_km(lon, lat, $5, $6) < $7 AND id IN ($8, 1) GROUP BY 1
        """);
    assertThat(client.send('D', 'S', "").sync()).contains("t 1186 1186 20 701 701 701 701 20");
  }

  @Test
  void soAreUnitsAndFormatsOfTime() throws IOException {
    client.parse(
        "s",
        "SELECT date_trunc($1, time), date_diff($1::text, time, time), strftime(time, $2) FROM obs WHERE id = 0");
    assertThat(client.send('D', 'S', "s").sync()).contains("t 25 25");
    assertThat(client.bind("", "s", "year", "%y").send('E', "", 0).sync())
        .contains("D 2020-01-01 00:00:00 0 20");
  }

  @Test
  void soAreFramesAndSamples() throws IOException {
    client.parse(
        "",
        """
        SELECT avg(temp) OVER (ORDER BY id ROWS $1 PRECEDING)
        FROM obs TABLESAMPLE BERNOULLI ($2), platforms TABLESAMPLE ($3 ROWS)
        """);
    assertThat(client.send('D', 'S', "").sync()).contains("t 20 701 20");
    assertThat(client.bind("", "", "1", "0", "1").send('E', "", 0).sync()).contains("C SELECT 0");
  }

  @Test
  void copySendsTextAndCsv() throws IOException {
    String copy =
        "COPY (SELECT E'a\\t\\\\\\n' AS t, NULL AS n, '' AS e, 'x,\"y' AS q, (-1) AS i) TO STDOUT ";
    assertThat(client.query(copy))
        .containsExactly("H", "d a\\t\\\\\\n\t\\N\t\tx,\"y\t-1\n", "c", "C COPY 1", "Z I");
    assertThat(client.query(copy + "CSV HEADER"))
        .containsSubsequence("d t,n,e,q,i\n", "d \"a\t\\\n\",,\"\",\"x,\"\"y\",-1\n");
    assertThat(client.query(copy + "WITH (DELIMITER ',', NULL 'NA', HEADER off)"))
        .containsSubsequence("H", "d a\\t\\\\\\n,NA,,x\\,\"y,-1\n");
    assertThat(
            client
                .parse("", "COPY public.obs (id) TO STDOUT")
                .bind("", "")
                .send('D', 'P', "")
                .send('E', "", 0)
                .sync())
        .startsWith("1", "2", "n", "H", "d 0\n")
        .endsWith("c", "C COPY 3200", "Z I");
    assertThat(client.query("COPY nope TO STDOUT")).containsExactly("E 42P01", "Z I");
  }

  @Test
  void copyKeepsTextFromRunningInASpreadsheetUnlessAsked() throws IOException {
    String copy = "COPY (SELECT '=1', -1) TO STDOUT (FORMAT csv";
    assertThat(client.query(copy + ")")).contains("d '=1,-1\n", "N 01000");
    assertThat(client.query(copy + ", FORMULA_GUARD false)"))
        .containsExactly("H", "d =1,-1\n", "c", "C COPY 1", "Z I");
  }

  @Test
  void aCopyThatFailsLateIsNeverDone() throws IOException {
    assertThat(
            client.query(
                "COPY (SELECT 1 / (n - 90000) FROM generate_series(1, 100000) n) TO STDOUT"))
        .startsWith("H")
        .endsWith("E 22012", "Z I")
        .doesNotContain("c");
  }

  @Test
  void aStatementWithoutColumnsOfItsOwnIsDescribedByTheValuesThatFollow() throws IOException {
    client.parse("s", "SELECT kind FROM read_parquet($1) LIMIT 1").send('D', 'S', "s");
    assertThat(client.bind("", "s", "platforms.parquet").send('E', "", 0).sync())
        .containsExactly("1", "t 25", "T kind:25", "2", "D float", "C SELECT 1", "Z I");
  }

  @Test
  void columnsThatChangedSinceTheyWereDescribedAreAnError() throws IOException {
    server.data.store("changing", 10, "SELECT 1 AS a");
    client.parse("s", "SELECT a FROM changing").send('D', 'S', "s").sync();
    server.data.store("changing", 10, "SELECT 'text' AS a");
    assertThat(client.bind("", "s").send('E', "", 0).sync()).containsExactly("2", "E 0A000", "Z I");
  }

  @Test
  void aCursorMovesForward() throws IOException {
    client.query("BEGIN; DECLARE c NO SCROLL CURSOR FOR SELECT id FROM obs ORDER BY id LIMIT 6");
    assertThat(client.query("FETCH 0 IN c")).containsExactly("T id:20", "C FETCH 0", "Z T");
    assertThat(client.query("FETCH c; MOVE 2 c; FETCH FORWARD 2 FROM \"c\""))
        .containsSubsequence("D 0", "C FETCH 1", "C MOVE 2", "D 3", "D 4", "C FETCH 2");
    assertThat(client.query("FETCH ALL c; FETCH c; CLOSE c"))
        .containsSubsequence("D 5", "C FETCH 1", "C FETCH 0", "C CLOSE CURSOR");
  }

  @Test
  void onlyACursorWithHoldOutlivesItsTransaction() throws IOException {
    client.query(
        "BEGIN; DECLARE a CURSOR FOR %1$s; DECLARE b CURSOR WITH HOLD FOR %1$s; COMMIT"
            .formatted(TestServer.FLOOD));
    assertThat(server.engine().runningQueries()).isOne();
    assertThat(client.query("MOVE 9000 b; MOVE a"))
        .containsExactly("C MOVE 9000", "E 34000", "Z I");
  }

  @Test
  void aFailedTransactionRefusesStatementsUntilItIsRolledBack() throws IOException {
    assertThat(client.query("BEGIN; SAVEPOINT a; SELECT nope")).endsWith("Z E");
    assertThat(client.query("SELECT 1")).containsExactly("E 25P02", "Z E");
    assertThat(client.query("ROLLBACK TO SAVEPOINT a; RELEASE a")).endsWith("C RELEASE", "Z T");
    assertThat(client.query("RELEASE a")).containsExactly("E 3B001", "Z E");
    assertThat(client.query("COMMIT")).containsExactly("C ROLLBACK", "Z I");
    assertThat(client.query("BEGIN ISOLATION LEVEL SERIALIZABLE"))
        .containsExactly("N 01000", "C BEGIN", "Z T");
  }

  @Test
  void settingsFollowTransactionsAndAreReported() throws IOException {
    assertThat(client.query("SET application_name TO 'a'")).contains("S application_name=a");
    client.query("BEGIN; SET application_name = b");
    assertThat(client.query("ROLLBACK")).contains("S application_name=a");
    client.query("BEGIN; SET LOCAL isinglass.pruning = false");
    assertThat(client.query("SHOW isinglass.pruning; COMMIT")).contains("D off");
    assertThat(client.query("SHOW isinglass.pruning")).contains("D on");
    assertThat(client.query("DISCARD ALL")).contains("S application_name=");
    assertThat(client.query("SHOW TRANSACTION ISOLATION LEVEL; SHOW TIME ZONE"))
        .contains("D read committed", "T TimeZone:25", "D UTC");
  }

  @Test
  void settingsReachTheEngineAndTheQueryIsInTheHistory() throws IOException {
    client.query("SET isinglass.pruning = off; SELECT count(*) FROM obs WHERE id < 9");
    assertThat(server.lastReport().scans().getFirst().files().read()).isEqualTo(16);
    assertThat(server.lastReport().user()).isEqualTo("anonymous");
    assertThat(client.query("SHOW isinglass.last_query")).contains("D " + server.lastReport().id());
    assertThat(client.query("SET statement_timeout = '50ms';" + TestServer.ENDLESS))
        .contains("E 57014");
    assertThat(server.lastReport().error().code()).isEqualTo(ErrorCode.TIMEOUT);
  }

  @Test
  void theWarningsOfAReportAreNotices() throws IOException {
    assertThat(client.query("SELECT count(*) FROM ships_titled")).contains("N 01000");
  }

  @Test
  void onlyTheRightKeyCancelsAQuery() throws Exception {
    client.send('Q', TestServer.ENDLESS);
    TestServer.await(() -> server.engine().runningQueries() == 1);
    client.cancel(false);
    assertThat(server.lastReport().error()).isNull();
    client.cancel(true);
    assertThat(client.replies()).endsWith("E 57014", "Z I");
    client.cancel(true);
    assertThat(client.query("SELECT 1")).contains("D 1");
  }

  @Test
  void aClientThatLeavesStopsItsQuery() throws Exception {
    client.parse("", TestServer.ENDLESS).bind("", "").send('E', "", 0).send('S');
    TestServer.await(() -> server.engine().runningQueries() == 1);
    client.close();
    server.awaitIdle();
    assertThat(server.lastReport().state()).isEqualTo(QueryReport.State.CANCELLED);
  }

  @Test
  void aClientThatDoesNotReadHoldsItsQueryBackAndCanStillCancelIt() throws Exception {
    client.send('Q', TestServer.FLOOD);
    assertThat(client.reply()).startsWith("T id:20");
    client.cancel(true);
    server.awaitIdle();
    assertThat(server.lastReport().rows()).isLessThan(3200 * 3200 / 10);
    assertThat(client.replies()).endsWith("E 57014", "Z I");
  }
}
