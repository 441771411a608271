package dev.isinglass.http;

import static dev.isinglass.http.Client.ENDLESS;
import static dev.isinglass.http.Client.FLOOD;
import static dev.isinglass.http.Client.assertProblem;
import static dev.isinglass.http.Client.await;
import static dev.isinglass.http.Client.awaitState;
import static dev.isinglass.http.Client.metric;
import static dev.isinglass.http.Client.report;
import static dev.isinglass.http.Client.request;
import static dev.isinglass.http.Client.rows;
import static dev.isinglass.http.Client.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.format.ArrowRows;
import dev.isinglass.http.format.Format;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.response.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// What happens when queries and clients outlast each other.
@QuarkusTest
@TestProfile(Servers.Open.class)
class StreamingTest {
  /// Divides by zero in its last row; a sort first keeps that row last.
  static final String FAILS_LATE =
      "SELECT lon, 1 / (n - 1279999) FROM (SELECT a.id * 20 + b.id AS n, a.lon FROM obs a, obs b"
          + " WHERE b.id < 20 ORDER BY n LIMIT 2000000)";

  @AfterEach
  void nothingIsLeftBehind() {
    await("no query runs", () -> metric("queries_running") + metric("queries_queued") == 0);
    await("all memory is free", () -> metric("memory_used_bytes") == 0);
  }

  @ParameterizedTest
  @EnumSource
  void aLateFailureNeverLooksComplete(Format format) throws IOException {
    String id = "late-" + format;
    Wire.Reply reply =
        Wire.call("POST /query?format=" + format + " HTTP/1.1", FAILS_LATE, "Query-Id: " + id);
    assertThat(reply.status()).isEqualTo(200);
    assertThat(reply.whole()).isFalse();
    assertThat(reply.text().substring(reply.body().length - 300)).contains("ARITHMETIC", id);
    assertThat(report(id).at("/error/code").asText()).isEqualTo("ARITHMETIC");
    if (format == Format.ARROW) {
      assertThatThrownBy(() -> ArrowRows.read(reply.body())).isInstanceOf(IOException.class);
    }
  }

  @Test
  void http10GetsALengthOrAProblem() throws IOException {
    Wire.Reply whole = Wire.call("POST /query HTTP/1.0", "SELECT id FROM obs");
    assertThat(whole.head()).contains("content-length: " + whole.body().length);
    assertThat(ArrowRows.read(whole.body()).rows()).hasSize(Servers.ROWS);

    Wire.Reply failed = Wire.call("POST /query HTTP/1.0", FAILS_LATE.replace("1279999", "299999"));
    assertThat(failed.status()).isEqualTo(422);
    assertThat(failed.text()).contains("ARITHMETIC");

    assertThat(Wire.call("POST /query HTTP/1.0", FLOOD).text()).contains("LIMIT", "HTTP/1.1");
  }

  @Test
  void aProxyThatWasAskedInHttp10GetsALengthToo() throws IOException {
    String request = "POST /query HTTP/1.1";
    for (String via : List.of("1.0 old", "1.1 new, 1.0 old", "HTTP/1.0 nginx")) {
      assertThat(Wire.call(request, "SELECT id FROM obs", "Via: " + via).head())
          .contains("content-length: ");
    }
    assertThat(Wire.call(request, "SELECT id FROM obs", "Via: 1.1 new (Proxy/1.0 beta)").head())
        .contains("chunked");
  }

  @Test
  void largeBodiesShareALimitThatSparesOrdinaryQueries() throws IOException {
    String large = "SELECT 1" + " ".repeat(190_000);
    List<Wire> unfinished = new ArrayList<>();
    try {
      // Unfinished requests are added until they leave no room for a whole one.
      await(
          "a large query is turned away",
          () -> sql(large).post("/query").statusCode() == 429 || !unfinished.add(stall(large)));
      sql("SELECT 1").post("/query").then().statusCode(200);
    } finally {
      for (Wire wire : unfinished) {
        wire.close();
      }
    }
    await("the room is free again", () -> sql(large).post("/query").statusCode() == 200);
    for (int more = 0; more < 8; more++) {
      sql(large).post("/query").then().statusCode(200);
    }
  }

  private static Wire stall(String body) {
    try {
      return Wire.query("", body, "Content-Length: 200000");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aStalledClientHoldsItsQueryBackAndACancelStillEndsIt() throws IOException {
    try (Wire stalled = Wire.query("", FLOOD, "Query-Id: stalled")) {
      AtomicLong rows = new AtomicLong();
      await(
          "the query waits for its client",
          () -> {
            long now = report("stalled").path("rows").asLong();
            return rows.getAndSet(now) == now && now > 0;
          });
      request().delete("/queries/stalled").then().statusCode(204);

      assertThat(awaitState("stalled", "CANCELLED").path("rows").asLong()).isLessThan(2_000_000);
      Wire.Reply reply = stalled.reply();
      assertThat(reply.whole()).isFalse();
      assertThat(reply.text().substring(reply.body().length - 300)).contains("CANCELLED");
      assertThatThrownBy(() -> ArrowRows.read(reply.body())).isInstanceOf(IOException.class);
    }
  }

  @Test
  void aTimeOutEndsAQueryWhetherItComputesOrWaitsForItsClient() throws IOException {
    assertProblem(sql(ENDLESS).post("/query?timeoutMs=200"), 422, ErrorCode.TIMEOUT);
    try (Wire _ = Wire.query("?timeoutMs=1000", FLOOD, "Query-Id: unread")) {
      assertThat(awaitState("unread", "FAILED").at("/error/code").asText()).isEqualTo("TIMEOUT");
    }
  }

  @Test
  void hangingUpCancelsBeforeAndAfterTheHeaders() throws IOException {
    try (Wire _ = Wire.query("", ENDLESS, "Query-Id: silent");
        Wire _ = Wire.query("", FLOOD, "Query-Id: flowing")) {
      awaitState("silent", "RUNNING");
      await("rows flow", () -> report("flowing").path("rows").asLong() > 0);
    }
    awaitState("silent", "CANCELLED");
    awaitState("flowing", "CANCELLED");
  }

  @Test
  void aFullQueueSaysWhenToComeBackAndOtherRoutesStillAnswer() throws IOException {
    try (Wire _ = Wire.query("", FLOOD, "Query-Id: first");
        Wire _ = Wire.query("", FLOOD, "Query-Id: second")) {
      awaitState("first", "RUNNING");
      awaitState("second", "RUNNING");
      try (Wire waiting = Wire.query("?format=csv", "SELECT 7 AS n", "Query-Id: third")) {
        awaitState("third", "QUEUED");

        Response refused = sql("SELECT 1").post("/query");
        assertProblem(refused, 429, ErrorCode.BUSY);
        assertThat(refused.header("Retry-After")).isEqualTo("1");
        assertThat(metric("queries_queued")).isEqualTo(1);
        request().get("/q/health/ready").then().statusCode(200);

        request().delete("/queries/first");
        assertThat(waiting.reply().text()).isEqualTo("n\r\n7\r\n");
      }
    }
  }
}
