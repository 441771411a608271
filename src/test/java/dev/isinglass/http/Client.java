package dev.isinglass.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.error.ErrorCode;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.net.URI;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/// Requests to the server under test. Every response is held to the OpenAPI specification.
final class Client {
  /// Runs for hours, and gives nothing until it ends.
  static final String ENDLESS =
      "SELECT count(*) FROM obs a, obs b, obs c WHERE a.lon * b.lon > c.lat";

  /// Gives gigabytes, from its first moment.
  static final String FLOOD = "SELECT a.id, b.lon FROM obs a, obs b";

  private Client() {}

  static RequestSpecification request() {
    return RestAssured.given()
        .filter(
            (request, expected, chain) -> {
              Response response = chain.next(request, expected);
              Specification.check(
                  request.getMethod(), URI.create(request.getURI()).getPath(), response);
              return response;
            });
  }

  static RequestSpecification as(String caller) {
    return request().header("Authorization", "Bearer " + caller + "-secret");
  }

  static RequestSpecification sql(String sql) {
    return request().contentType("text/plain; charset=UTF-8").body(sql);
  }

  static JsonNode json(Response response) {
    return Specification.json(response);
  }

  static String rows(Response response) {
    assertThat(response.statusCode()).as(response::asString).isEqualTo(200);
    return json(response).path("rows").toString();
  }

  static JsonNode assertProblem(Response response, int status, ErrorCode code) {
    JsonNode problem = json(response);
    assertThat(response.statusCode() + " " + problem.path("code").asText())
        .as(problem::toString)
        .isEqualTo(status + " " + code);
    return problem;
  }

  static JsonNode report(String id) {
    return json(as("admin").get("/queries/" + id));
  }

  static JsonNode awaitState(String id, String state) {
    await(id + " is " + state, () -> report(id).path("state").asText().equals(state));
    return report(id);
  }

  /// The limit only turns a hang into a failure.
  static void await(String what, BooleanSupplier condition) {
    Instant limit = Instant.now().plusSeconds(60);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("waiting until %s", what).isBefore(limit);
      LockSupport.parkNanos(20_000_000);
    }
  }

  static double metric(String series) {
    return as("admin")
        .get("/metrics")
        .asString()
        .lines()
        .filter(line -> line.replace(",}", "}").startsWith("isinglass_" + series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .findFirst()
        .orElseThrow(() -> new AssertionError("There is no metric " + series));
  }
}
