package dev.isinglass.http;

import static dev.isinglass.http.Client.ENDLESS;
import static dev.isinglass.http.Client.as;
import static dev.isinglass.http.Client.assertProblem;
import static dev.isinglass.http.Client.awaitState;
import static dev.isinglass.http.Client.request;
import static dev.isinglass.http.Client.sql;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.error.ErrorCode;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@TestProfile(Servers.Open.class)
class AccessTest {
  @ParameterizedTest
  @CsvSource({
    "POST, /plugins",
    "DELETE, /plugins/geo",
    "POST, /functions",
    "DELETE, /functions/f",
    "DELETE, /queries"
  })
  void changesNeedTheAdminTokenOnLoopbackToo(String method, String path) {
    Response anonymous = request().request(method, path);
    assertProblem(anonymous, 401, ErrorCode.UNAUTHORIZED);
    assertThat(anonymous.header("WWW-Authenticate")).startsWith("Bearer");
    Response wrong = as("nobody").request(method, path);
    assertProblem(wrong, 401, ErrorCode.UNAUTHORIZED);
    assertThat(anonymous.asString()).contains("needs a valid token");
    assertThat(wrong.asString()).contains("not one that this server accepts");
    assertProblem(as("maps").request(method, path), 403, ErrorCode.FORBIDDEN);
  }

  @Test
  void soDoesRefreshTable() {
    String sql = "REFRESH TABLE obs";
    Response anonymous = request().body(sql).post("/query");
    assertProblem(anonymous, 401, ErrorCode.UNAUTHORIZED);
    assertThat(anonymous.header("WWW-Authenticate")).startsWith("Bearer");
    assertProblem(as("maps").body(sql).post("/query"), 403, ErrorCode.FORBIDDEN);
    as("admin").body(sql).post("/query").then().statusCode(200);
  }

  @Test
  void aFormUploadNeedsItAsWell() {
    assertProblem(
        request().multiPart("file", "a.jar", new byte[9]).post("/plugins"),
        401,
        ErrorCode.UNAUTHORIZED);
  }

  @Test
  void callersSeeAndCancelOnlyTheirOwnQueries() throws IOException {
    try (Wire running =
        Wire.query("", ENDLESS, "Query-Id: owned", "Authorization: Bearer maps-secret")) {
      assertThat(awaitState("owned", "RUNNING").path("user").asText()).isEqualTo("maps");
      assertProblem(as("charts").get("/queries/owned"), 404, ErrorCode.NOT_FOUND);
      assertProblem(as("charts").delete("/queries/owned"), 404, ErrorCode.NOT_FOUND);
      assertProblem(request().delete("/queries/owned"), 404, ErrorCode.NOT_FOUND);
      assertThat(as("charts").get("/queries").asString()).isEqualTo("[]");
      assertThat(as("maps").get("/queries").jsonPath().getString("[0].state")).isEqualTo("RUNNING");

      as("maps").delete("/queries/owned").then().statusCode(204);
      assertThat(running.reply().text()).contains("CANCELLED", "by maps");
      assertThat(awaitState("owned", "CANCELLED").at("/error/cancelledBy").asText())
          .isEqualTo("maps");
    }
    as("admin").delete("/queries").then().statusCode(204);
    assertProblem(as("maps").get("/queries/owned"), 404, ErrorCode.NOT_FOUND);
  }

  @Test
  void otherSitesCannotReachTheServerThroughABrowser() throws IOException {
    assertThat(Wire.call("GET /tables HTTP/1.1", "", "Host: example.org").status()).isEqualTo(403);
    for (String origin : List.of("https://example.org", "http://localhost:1", "null")) {
      assertProblem(
          sql("SELECT 1").header("Origin", origin).post("/query"), 403, ErrorCode.FORBIDDEN);
    }
    assertThat(Wire.call("POST /query HTTP/1.1", "SELECT 1", "Origin: http://localhost").status())
        .isEqualTo(200);
  }

  @Test
  void aListedOriginGetsCors() {
    String origin = "https://maps.example.org";
    Response preflight =
        RestAssured.given()
            .header("Origin", origin)
            .header("Access-Control-Request-Method", "POST")
            .header("Access-Control-Request-Headers", "authorization")
            .options("/query");
    assertThat(preflight.header("Access-Control-Allow-Headers")).isEqualTo("authorization");
    Response response = sql("SELECT 1").header("Origin", origin).post("/query");
    assertThat(response.header("Access-Control-Allow-Origin")).isEqualTo(origin);
    assertThat(response.header("Access-Control-Expose-Headers")).contains("Query-Id");
  }
}
