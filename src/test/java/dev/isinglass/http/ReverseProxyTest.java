package dev.isinglass.http;

import static dev.isinglass.http.Client.as;
import static dev.isinglass.http.Client.assertProblem;
import static dev.isinglass.http.Client.await;
import static dev.isinglass.http.Client.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.format.ArrowRows;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/// A server set up as docs/security.md says, on its own and behind nginx.
@QuarkusTest
@TestProfile(Servers.Proxied.class)
class ReverseProxyTest {
  private static final String HOST = "Host: data.example.org";
  private static final String TOKEN = "Authorization: Bearer maps-secret";

  @Test
  void everythingThatHoldsDataNeedsATokenOnLoopbackToo() throws IOException {
    assertProblem(sql("SELECT 1").post("/query"), 401, ErrorCode.UNAUTHORIZED);
    for (String path :
        List.of(
            "/tables",
            "/sql/tables",
            "/queries",
            "/plugins",
            "/functions",
            "/devices",
            "/metrics",
            "/maven/../tables",
            "/tables;.js",
            "//tables")) {
      assertThat(Wire.call("GET " + path + " HTTP/1.1", "").status()).as(path).isEqualTo(401);
    }
    for (String path : List.of("/q/health/ready", "/sql/q/health/live", "/q/openapi", "/sdk.jar")) {
      assertThat(Wire.call("GET " + path + " HTTP/1.1", "").status()).as(path).isEqualTo(200);
    }
    as("maps").get("/metrics").then().statusCode(200);
  }

  @Test
  void corsIsOffByDefault() {
    Response response = as("maps").header("Origin", "https://data.example.org").get("/tables");
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.header("Access-Control-Allow-Origin")).isNull();
  }

  @Test
  void routesAnswerUnderTheBasePath() throws IOException {
    assertThat(
            Wire.call("POST /sql/query?format=csv HTTP/1.1", "SELECT 1 AS n", HOST, TOKEN).text())
        .isEqualTo("n\r\n1\r\n");
    assertThat(Wire.call("GET /sql/tables?details=true HTTP/1.1", "", HOST, TOKEN).text())
        .contains("\"columns\"");
    assertThat(Wire.call("GET /sql HTTP/1.1", "", HOST).head())
        .contains(" 308 ", "location: /sql/");
    assertThat(Wire.call("GET /sql/tables HTTP/1.1", "", "Host: example.org", TOKEN).status())
        .isEqualTo(403);
  }

  @Test
  void throughNginxAFailedQueryNeverLooksComplete() throws Exception {
    Path nginx =
        Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
            .map(folder -> Path.of(folder, "nginx"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElse(Path.of("nginx"));
    assumeTrue(Files.isExecutable(nginx) || System.getenv("CI") != null, "nginx is not installed");
    Path folder = Files.createTempDirectory("nginx");
    int port = freePort();
    Files.writeString(folder.resolve("nginx.conf"), configuration(port));
    Process proxy =
        new ProcessBuilder(
                nginx.toString(), "-p", folder + "/", "-e", "error.log", "-c", "nginx.conf")
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile())
            .start();
    try {
      await("nginx listens", () -> Files.exists(folder.resolve("nginx.pid")));
      for (String base : List.of("/sql", "/plain")) {
        Wire.Reply good = post(port, base, "SELECT id FROM obs");
        assertThat(good.whole()).isTrue();
        assertThat(ArrowRows.read(good.body()).rows()).hasSize(Servers.ROWS);
      }
      Wire.Reply streamed = post(port, "/sql", StreamingTest.FAILS_LATE);
      assertThat(streamed.status()).isEqualTo(200);
      assertThat(streamed.whole()).isFalse();
      assertThat(post(port, "/plain", StreamingTest.FAILS_LATE).status()).isEqualTo(422);
      try (Wire old =
          new Wire(port, "POST /sql/query HTTP/1.0", StreamingTest.FAILS_LATE, HOST, TOKEN)) {
        assertThat(old.reply().status()).isEqualTo(422);
      }
    } finally {
      proxy.destroy();
      proxy.waitFor();
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private static Wire.Reply post(int port, String base, String sql) throws IOException {
    try (Wire wire =
        new Wire(
            port,
            "POST " + base + "/query HTTP/1.1",
            sql,
            HOST,
            TOKEN,
            "Origin: https://data.example.org")) {
      return wire.reply();
    }
  }

  /// `/plain` has nginx's defaults: HTTP/1.0, the upstream's address as Host, the prefix stripped.
  private static String configuration(int port) {
    return """
    daemon off; master_process off; pid nginx.pid;
    events {}
    http {
      access_log off;
      client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
      uwsgi_temp_path uwsgi; scgi_temp_path scgi;
      server {
        listen 127.0.0.1:%1$d;
        location /sql {
          proxy_pass http://127.0.0.1:%2$d;
          proxy_http_version 1.1;
          proxy_set_header Host $http_host;
          proxy_set_header Via "$server_protocol nginx";
        }
        location /plain/ { proxy_pass http://127.0.0.1:%2$d/; }
      }
    }
    """
        .formatted(port, RestAssured.port);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
