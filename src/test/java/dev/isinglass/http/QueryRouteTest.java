package dev.isinglass.http;

import static dev.isinglass.http.Client.assertProblem;
import static dev.isinglass.http.Client.json;
import static dev.isinglass.http.Client.report;
import static dev.isinglass.http.Client.request;
import static dev.isinglass.http.Client.rows;
import static dev.isinglass.http.Client.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.demo.DemoArchive;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.format.ArrowRows;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
@TestProfile(Servers.Open.class)
class QueryRouteTest {
  private static final String SOME = "SELECT id, platform FROM obs WHERE id < 30000 ORDER BY id";

  @Test
  void aFormTypedBodyIsTheSqlAndArrowIsTheDefault() throws IOException {
    Wire.Reply reply =
        Wire.call(
            "POST /query HTTP/1.1",
            "SELECT 1 + 1 AS two, '%41&b=+%' AS text",
            "Content-Type: application/x-www-form-urlencoded");
    assertThat(reply.head()).contains("application/vnd.apache.arrow.stream", "query-id: ");
    assertThat(ArrowRows.read(reply.body()).rows()).containsExactly("2|%41&b=+%");
  }

  @Test
  void jsonBindsParametersAndCarriesTheReport() {
    Response response =
        request()
            .contentType("application/json")
            .accept("application/json")
            .body(
                """
                {"sql": "SELECT count(*) > ?, ? || 'é' FROM obs WHERE example_in_box(lon, lat, ?, 50, 8.5, 56)",
                 "params": [0, "'; --", 2.5], "options": {"pruning": true, "device": null}}
                """
                    .getBytes(StandardCharsets.UTF_8))
            .post("/query");
    assertThat(rows(response)).isEqualTo("[[true,\"'; --é\"]]");
    JsonNode report = json(response).path("report");
    assertThat(report.path("id").asText()).isEqualTo(response.header("Query-Id"));
    assertThat(report.path("state").asText()).isEqualTo("FINISHED");
    assertThat(report.at("/scans/0/files").toString()).isEqualTo("{\"total\":32,\"read\":1}");
  }

  @Test
  void aParameterKeepsAllItsDigits() {
    String body =
        "{\"sql\": \"SELECT ?, ?, ?\", \"params\": [12345678901234567890.12, 0.1, [1, null]]}";
    assertThat(
            request()
                .contentType("application/json")
                .body(body)
                .post("/query?format=json")
                .asString())
        .contains("DECIMAL(22, 2)", "DOUBLE", "[[12345678901234567890.12,0.1,[1,null]]]");
  }

  @Test
  void aNanParameterIsSentAsText() {
    String body = "{\"sql\": \"SELECT isnan(?::double)\", \"params\": [%s]}";
    Response text =
        request()
            .contentType("application/json")
            .body(body.formatted("\"NaN\""))
            .post("/query?format=json");
    assertThat(rows(text)).isEqualTo("[[true]]");
    Response bare =
        request().contentType("application/json").body(body.formatted("NaN")).post("/query");
    assertThat(assertProblem(bare, 400, ErrorCode.BAD_REQUEST).path("detail").asText())
        .endsWith("Non-standard token 'NaN'");
  }

  @Test
  void optionsInTheUrlReachTheEngine() {
    Response response =
        sql("SELECT id FROM obs WHERE example_in_box(lon, lat, 2, 50, 8, 56) ORDER BY id")
            .post("/query?format=json&hooks=false&offload=all");
    assertThat(json(response).at("/report/scans/0/files/read").asInt()).isEqualTo(32);
    assertThat(json(response).at("/report/offload").findValuesAsText("outcome")).contains("TAKEN");
  }

  @Test
  void compressionAndDictionariesShrinkTheSameRows() throws IOException {
    byte[] plain = sql(SOME).post("/query").asByteArray();
    List<String> rows = ArrowRows.read(plain).rows();
    assertThat(rows).hasSize(30_000);
    for (String option : List.of("compression=zstd", "compression=lz4", "dictionary=true")) {
      byte[] smaller = sql(SOME).post("/query?" + option).asByteArray();
      assertThat(smaller.length).as(option).isLessThan(plain.length);
      assertThat(ArrowRows.read(smaller).rows()).as(option).isEqualTo(rows);
    }
  }

  @Test
  void csvAndMultipart() {
    assertThat(sql("SELECT '=1' AS a, -1 AS b").accept("text/csv").post("/query").asString())
        .isEqualTo("a,b\r\n'=1,-1\r\n");
    assertThat(sql("SELECT '=1' AS a").post("/query?format=csv&formulaGuard=false").asString())
        .isEqualTo("a\r\n=1\r\n");
    assertThat(sql("SELECT 1").accept("multipart/mixed").post("/query").asString())
        .contains("application/vnd.apache.arrow.stream", "\"state\":\"FINISHED\"");
  }

  @Test
  void duckDbReadsAParquetResult() throws Exception {
    Path file = Files.createTempFile("result", ".parquet");
    Files.write(file, sql(SOME).post("/query?format=parquet&compression=zstd").asByteArray());
    try (var duckDb = new DuckDBDriver().connect("jdbc:duckdb:", new Properties());
        var statement = duckDb.prepareStatement("SELECT sum(id) FROM read_parquet(?)")) {
      statement.setString(1, file.toString());
      try (var result = statement.executeQuery()) {
        assertThat(result.next()).isTrue();
        assertThat(result.getLong(1)).isEqualTo(30_000L * 29_999 / 2);
      }
    } finally {
      Files.delete(file);
    }
  }

  @Test
  void explainPlansWithoutRunning() {
    assertProblem(sql("SELECT 1").post("/explain?format=zip"), 400, ErrorCode.BAD_REQUEST);
    JsonNode report = json(sql(DemoArchive.BOX_QUERY).post("/explain"));
    assertThat(report.path("state").asText()).isEqualTo("PLANNED");
    assertThat(report.at("/hooks/0/outcome").asText()).isEqualTo("NECESSARY");
    assertThat(report.path("bytesRead").asLong()).isZero();
  }

  @Test
  void anErrorInTheSqlHasItsPlaceAndTheQuerysId() {
    Response response =
        sql("SELECT id,\n  lonn FROM obs").header("Query-Id", "misspelt").post("/query");
    assertThat(assertProblem(response, 400, ErrorCode.VALIDATION).toString())
        .endsWith("\"queryId\":\"misspelt\",\"line\":2,\"column\":3}");
    assertThat(report("misspelt").at("/error/code").asText()).isEqualTo("VALIDATION");
    assertProblem(
        sql("SELECT 1").header("Query-Id", "misspelt").post("/query"), 409, ErrorCode.CONFLICT);
    assertProblem(
        sql("SELECT 1").header("Query-Id", "a b").post("/query"), 400, ErrorCode.BAD_REQUEST);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELEC 1                                 | 400 | SYNTAX
          ``                                      | 400 | SYNTAX
          SELECT 1 / (id - 63999) FROM obs WHERE id > 63000 | 422 | ARITHMETIC
          SELECT * FROM cut                       | 422 | BAD_FILE
          SELECT * FROM read_parquet('../state/*') | 403 | FORBIDDEN_PATH
          """)
  void aQuerysOwnFaultIsA4xx(String sql, int status, ErrorCode code) {
    assertProblem(sql(sql).post("/query"), status, code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT 1                                           | not JSON at line 1
          {"sql": "SELECT 1"} {}                             | not JSON
          {"sql": "SELECT 1", "sql": "SELECT 2"}             | Duplicate
          []                                                 | JSON object
          {"query": "SELECT 1"}                              | no member "query"
          {"sql": 1}                                         | must be a string
          {"sql": "SELECT ?", "params": [{}]}                | Parameter 1
          {"sql": "SELECT 1", "options": {"hook": false}}    | no member "hook"
          {"sql": "SELECT 1", "options": {"offload": "gpu"}} | auto, all, off
          {"sql": "SELECT 1", "options": {"timeoutMs": -1}}  | positive
          """)
  void aMalformedBodyNamesItsMistake(String body, String detail) {
    Response response = request().contentType("application/json").body(body).post("/query");
    assertThat(assertProblem(response, 400, ErrorCode.BAD_REQUEST).path("detail").asText())
        .contains(detail);
    assertThat(response.header("Query-Id")).isNotEmpty();
  }

  @Test
  void aWrongMethodIsToldTheRightOnes() {
    assertThat(request().get("/query").header("Allow")).isEqualTo("POST");
    assertThat(request().put("/tables").header("Allow")).isEqualTo("GET, HEAD, OPTIONS");
    assertThat(request().put("/maven/a/b.pom").header("Allow")).isEqualTo("GET, HEAD, OPTIONS");
    assertThat(request().put("/queries/q").header("Allow")).isEqualTo("DELETE, GET, HEAD, OPTIONS");
    assertThat(request().get("/functions/f").header("Allow")).isEqualTo("DELETE, OPTIONS");
  }

  @Test
  void everyAcceptLineCounts() throws IOException {
    String head = "POST /query HTTP/1.1\r\nAccept: text/html\r\nAccept: text/csv";
    assertThat(Wire.call(head, "SELECT 41 + 1 AS answer").text()).containsPattern("answer\\s+42");
  }

  @Test
  void everyOtherRefusalIsAProblemToo() throws IOException {
    assertProblem(request().get("/nowhere"), 404, ErrorCode.NOT_FOUND);
    assertProblem(request().accept("text/html").get("/q/nowhere"), 404, ErrorCode.NOT_FOUND);
    assertProblem(request().get("/query"), 405, ErrorCode.BAD_REQUEST);
    assertProblem(request().put("/tables"), 405, ErrorCode.BAD_REQUEST);
    assertProblem(sql("SELECT 1").accept("text/html").post("/query"), 406, ErrorCode.BAD_REQUEST);
    assertProblem(sql("SELECT 1").post("/query?timeout=1"), 400, ErrorCode.BAD_REQUEST);
    assertProblem(sql("SELECT 1" + " ".repeat(300_000)).post("/query"), 413, ErrorCode.LIMIT);
    assertThat(Wire.call("POST /query HTTP/1.1", "SELECT 'é'").text()).contains("not UTF-8");
    assertProblem(
        request().contentType("application/json").post("/query"), 400, ErrorCode.BAD_REQUEST);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"GET /tables/%zz", "GET /tables/a|b", "GET /q/health/%", "POST /query?format=%"})
  void aMalformedUrlIsAProblem(String request) throws IOException {
    Wire.Reply reply = Wire.call(request + " HTTP/1.1", "SELECT 1");
    assertThat(reply.head()).contains(" 400 ", "application/problem+json");
    assertThat(reply.text()).contains("BAD_REQUEST", "The URL is malformed", "at index");
    assertThat(reply.head().contains("query-id: ")).isEqualTo(request.contains("/query"));
  }
}
