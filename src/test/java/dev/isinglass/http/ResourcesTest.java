package dev.isinglass.http;

import static dev.isinglass.http.Client.as;
import static dev.isinglass.http.Client.assertProblem;
import static dev.isinglass.http.Client.json;
import static dev.isinglass.http.Client.metric;
import static dev.isinglass.http.Client.request;
import static dev.isinglass.http.Client.rows;
import static dev.isinglass.http.Client.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.demo.DemoArchive;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.plugin.SdkRepository;
import dev.isinglass.plugin.TestPlugins;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(Servers.Open.class)
class ResourcesTest {
  private static final String JAR = "application/java-archive";

  @Test
  void tablesAreListedAndADamagedOneShowsItsError() {
    assertThat(request().get("/tables").asString())
        .isEqualTo("[\"cut\",\"obs\",\"platforms\",\"surface\"]");
    assertThat(request().get("/tables/surface").asString())
        .contains(
            "{\"name\":\"sst\",\"type\":\"REAL\",\"units\":\"degree_Celsius\",\"standard_name\":");
    JsonNode obs = json(request().get("/tables/obs"));
    assertThat(obs.path("rows").asInt()).isEqualTo(Servers.ROWS);
    assertThat(obs.path("files")).hasSize(32);
    assertThat(obs.at("/columns/2").toString()).isEqualTo("{\"name\":\"lon\",\"type\":\"DOUBLE\"}");
    assertThat(json(request().get("/tables?details=true")).at("/0/error/code").asText())
        .isEqualTo("BAD_FILE");
    JsonNode brief = json(request().get("/tables/obs?files=1"));
    assertThat(brief.path("files")).hasSize(1);
    assertThat(brief.path("fileCount").asInt()).isEqualTo(32);
    assertProblem(request().get("/tables/obs?files=-1"), 400, ErrorCode.BAD_REQUEST);
    assertProblem(request().get("/tables/none"), 404, ErrorCode.NOT_FOUND);
  }

  @Test
  void viewsAreListedWithTheirCommentsAndWhetherTheyAreStale() {
    define("CREATE VIEW warm AS SELECT sst FROM surface WHERE sst > 20");
    JsonNode built = define("CREATE MATERIALIZED VIEW copy CLUSTER BY (sst) AS FROM warm");
    try {
      assertThat(built.at("/report/build/step").asText()).isEqualTo("DONE");
      define("COMMENT ON COLUMN copy.sst IS 'Skin'");
      define("CREATE OR REPLACE VIEW warm AS SELECT sst FROM surface");
      assertThat(request().get("/tables").asString()).startsWith("[\"copy\"").endsWith("\"warm\"]");
      JsonNode view = json(request().get("/tables/warm"));
      assertThat(view.path("kind").asText()).isEqualTo("VIEW");
      assertThat(view.path("definition").asText()).isEqualTo("SELECT sst FROM surface");
      assertThat(view.at("/columns/0/units").asText()).isEqualTo("degree_Celsius");
      JsonNode copy = json(request().get("/tables/copy"));
      assertThat(copy.at("/columns/0/units").asText()).isEqualTo("degree_Celsius");
      assertThat(copy.at("/columns/0/comment").asText()).isEqualTo("Skin");
      assertThat(copy.path("rows").asLong()).isEqualTo(built.at("/report/build/rowsDone").asLong());
      assertThat(copy.path("stale").asBoolean()).isTrue();
      assertProblem(as("admin").body("DROP VIEW warm").post("/query"), 409, ErrorCode.CONFLICT);
    } finally {
      define("DROP MATERIALIZED VIEW copy");
      define("DROP VIEW warm");
    }
  }

  @Test
  void aPluginIsRemovedCheckedInstalledAndUpgraded() throws IOException {
    byte[] geo = TestPlugins.exampleJar("geo");
    as("admin").delete("/plugins/geo").then().statusCode(204);
    as("admin").contentType(JAR).body(geo).post("/plugins?dryRun=true").then().statusCode(200);
    assertProblem(
        as("admin").contentType(JAR).body(geo).post("/plugins?dryrun=true"),
        400,
        ErrorCode.BAD_REQUEST);
    assertProblem(request().get("/plugins/geo"), 404, ErrorCode.NOT_FOUND);

    Wire.Reply asCurlSendsIt =
        Wire.call(
            "POST /plugins HTTP/1.1",
            new String(geo, StandardCharsets.ISO_8859_1),
            "Content-Type: application/x-www-form-urlencoded",
            "Authorization: Bearer admin-secret");
    assertThat(asCurlSendsIt.status()).isEqualTo(201);
    Wire.Reply withNoType =
        Wire.call(
            "POST /plugins HTTP/1.1",
            new String(geo, StandardCharsets.ISO_8859_1),
            "Authorization: Bearer admin-secret");
    assertThat(withNoType.status()).isEqualTo(200);
    as("admin").multiPart("file", "geo.jar", geo).post("/plugins").then().statusCode(200);

    assertThat(request().get("/plugins").jsonPath().getList("name"))
        .containsExactly("example", "geo");
    assertThat(rows(sql("SELECT geo_distance_km(1, 2, 1, 2)").post("/query?format=json")))
        .isEqualTo("[[0.0]]");
  }

  @Test
  void badUploadsAreRefused() throws IOException {
    for (String type : List.of(";;;", "multipart/form-data; boundary=a")) {
      assertThat(
              Wire.call(
                      "POST /plugins HTTP/1.1",
                      "junk",
                      "Content-Type: " + type,
                      "Authorization: Bearer admin-secret")
                  .text())
          .contains("BAD_REQUEST");
    }
    assertThat(
            Wire.call("POST /plugins HTTP/1.1", "junk", "Authorization: Bearer admin-secret")
                .status())
        .as("a body with no type is a jar, not a form")
        .isEqualTo(422);
    byte[] large = new byte[3 << 20];
    assertProblem(
        as("admin").contentType(JAR).body(new byte[9]).post("/plugins"), 422, ErrorCode.BAD_PLUGIN);
    assertProblem(as("admin").post("/plugins"), 422, ErrorCode.BAD_PLUGIN);
    assertProblem(as("admin").contentType(JAR).body(large).post("/plugins"), 413, ErrorCode.LIMIT);
    assertProblem(
        as("admin").multiPart("file", "a.jar", large).post("/plugins"), 413, ErrorCode.LIMIT);
    assertProblem(
        as("admin").multiPart("jar", "a.jar", new byte[9]).post("/plugins"),
        400,
        ErrorCode.BAD_REQUEST);
  }

  @Test
  void aSqlBodiedFunctionIsDefinedUsedAndRemoved() {
    String kelvin =
        """
        {"name": "kelvin", "arguments": [{"name": "c", "type": "DOUBLE"}], "returnType": "DOUBLE", "body": "c + 273"}
        """;
    as("admin")
        .contentType("application/json")
        .body(kelvin)
        .post("/functions")
        .then()
        .statusCode(201);
    as("admin").body(kelvin).post("/functions").then().statusCode(200);
    assertThat(request().get("/functions").jsonPath().getList("name"))
        .contains("kelvin", "example_in_box", "sqrt", "time_bucket", "arg_max", "lag", "unnest");
    assertThat(rows(sql("SELECT kelvin(2)").post("/query?format=json"))).isEqualTo("[[275.0]]");
    assertProblem(
        as("admin").body("{\"name\": \"f\"}").post("/functions"), 400, ErrorCode.BAD_REQUEST);

    as("admin").delete("/functions/kelvin").then().statusCode(204);
    assertProblem(as("admin").delete("/functions/kelvin"), 404, ErrorCode.NOT_FOUND);
  }

  @Test
  void theSdkIsAJarAndARepository() {
    assertThat(request().get("/sdk.jar").asByteArray()).isEqualTo(SdkRepository.jar());
    String pom =
        "/maven/dev/isinglass/isinglass-sdk/V/isinglass-sdk-V.pom"
            .replace("V", SdkRepository.VERSION);
    assertThat(request().get(pom).asString()).contains("<artifactId>isinglass-sdk</artifactId>");
    assertProblem(request().get("/maven/other.pom"), 404, ErrorCode.NOT_FOUND);
  }

  @Test
  void theCpuDeviceIsNoGpu() {
    assertThat(request().get("/devices").jsonPath().getBoolean("find { it.name == 'cpu' }.gpu"))
        .isFalse();
  }

  @Test
  void metricsStartAtZeroAndCountWhatTheReportSays() {
    assertThat(metric("query_errors_total{code=\"INTERNAL\"}")).isZero();
    List<String> series =
        List.of(
            "queries_total{outcome=\"finished\"}",
            "query_duration_seconds_count{phase=\"plan\"}",
            "hooks_total{hook=\"implies\",outcome=\"necessary\"}",
            "scan_files_total{result=\"read\"}",
            "scan_files_total{result=\"skipped\"}");
    List<Double> before = series.stream().map(Client::metric).toList();

    sql(DemoArchive.BOX_QUERY).post("/query");

    assertThat(
            IntStream.range(0, series.size()).mapToObj(i -> metric(series.get(i)) - before.get(i)))
        .containsExactly(1.0, 1.0, 1.0, 1.0, 31.0);
    assertThat(metric("scan_bytes_total{result=\"skipped\"}")).isPositive();
  }

  @Test
  void theSpecificationIsServed() {
    Response served = RestAssured.get("/q/openapi?format=json");
    assertThat(json(served).path("paths").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(
            Specification.ROOT.path("paths").propertyStream().map(Map.Entry::getKey).toList());
  }

  private static JsonNode define(String sql) {
    Response answer = as("admin").body(sql).post("/query?format=json");
    answer.then().statusCode(200);
    return json(answer);
  }
}
