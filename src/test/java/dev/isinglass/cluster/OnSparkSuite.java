package dev.isinglass.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.testing.Seaweed;
import dev.isinglass.testing.Service;
import dev.isinglass.testing.StandaloneSpark;
import dev.isinglass.testing.TestEngine;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The packaged server on a real cluster: a master, two workers, and the data in SeaweedFS. Its
/// name keeps it out of `./isinglass test`; `src/test/spark/run` runs it. The later tests break
/// more and more of the one cluster, so they have an order.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OnSparkSuite {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String PLUGIN_SECRET = "plugin-" + UUID.randomUUID();

  /// Its second stage stops at the gate, with the first one's buckets on the executors.
  private static final String GATED =
      "SELECT count(*), sum(gated(n + 0.3125)) FROM (SELECT count(*) AS n FROM obs GROUP BY id % 9000)";

  private static final String GATED_ANSWER = "[[9000,62812.5]]";

  @TempDir private static Path gate;
  private static StandaloneSpark spark;
  private static Service service;

  @BeforeAll
  static void start() throws Exception {
    String quick = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1";
    spark =
        new StandaloneSpark(
            2,
            1,
            "spark.executor.memory 512m",
            "spark.driver.memory 512m",
            "spark.shuffle.io.maxRetries 0",
            "spark.executor.extraJavaOptions " + quick,
            "spark.driver.extraJavaOptions " + quick);
    Seaweed store = Seaweed.shared();
    Map<String, String> environment = new HashMap<>(spark.environment());
    environment.putAll(
        Map.of(
            "JAVA_OPTS",
            "-XX:TieredStopAtLevel=1",
            "ISINGLASS_S3_ENDPOINT",
            "http://127.0.0.1:" + store.port(),
            "ISINGLASS_S3_ACCESS_KEY",
            Seaweed.ACCESS_KEY,
            "ISINGLASS_S3_SECRET_KEY",
            Seaweed.SECRET_KEY,
            "ISINGLASS_PLUGINS_GATE_KEY",
            PLUGIN_SECRET));
    service =
        new Service(
            environment,
            upload(store),
            "--spark",
            spark.url(),
            "--memory",
            "512m",
            "-Disinglass.warm-up=0s",
            "-Disinglass.spark.patience=5m",
            "-Disinglass.spark.memory=256m",
            "-Disinglass.spark.task-bytes=64k",
            "-Disinglass.spark.broadcast-bytes=32k",
            "-Disinglass.spark.result-bytes=256k");
    assertThat(
            send(request("/plugins")
                    .POST(BodyPublishers.ofByteArray(gatePlugin()))
                    .header("Content-Type", "application/java-archive"))
                .join()
                .toString())
        .contains("gated");
    awaitUntil(
        () ->
            service.get("/metrics").contains("isinglass_cluster_slots 2.0")
                && spark.executors().size() == 2);
  }

  @AfterAll
  static void stop() {
    try (StandaloneSpark _ = spark;
        Service _ = service) {}
  }

  @Order(1)
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT floor(geo_distance_km(lon, lat, 5, 53) / 1000) AS band, count(*) FROM obs GROUP BY 1 ORDER BY 1",
        "SELECT name, count(*) FROM obs JOIN kinds USING (kind) GROUP BY 1 ORDER BY 1",
        "SELECT count(*), sum(a.id - b.kind) FROM obs a JOIN obs b ON a.id = b.id + 7",
        "SELECT id, repeat('x', 20) FROM obs ORDER BY kind DESC"
      })
  void answersAreThoseOfTheServer(String sql) {
    JsonNode result = query(sql, "cluster=all").join();
    assertOutcome(result, "DISTRIBUTED");
    assertThat(result.at("/report/scans").findValues("requests"))
        .anyMatch(requests -> requests.asLong() > 0);
    assertThat(result.get("rows").equals(query(sql, "cluster=off").join().get("rows"))).isTrue();
  }

  @Order(2)
  @Test
  void aQuerysOwnErrorKeepsItsCode() {
    assertThat(
            query("SELECT sum(1 / (id - 31000)) FROM obs", "cluster=all")
                .join()
                .path("code")
                .asText())
        .isEqualTo("ARITHMETIC");
  }

  @Order(3)
  @Test
  void aCancelStopsTheTasks() throws Exception {
    CompletableFuture<JsonNode> running = runToTheGate("gated");
    send(request("/queries/gated").DELETE()).join();
    assertThat(running.join().path("code").asText()).isEqualTo("CANCELLED");
    // The gate is still shut.
    awaitUntil(() -> waiting().isEmpty());
    assertOutcome(query("SELECT sum(id) FROM obs", "cluster=all").join(), "DISTRIBUTED");
  }

  @Order(4)
  @Test
  void noSecretIsInALogACommandLineOrAPage() throws IOException {
    List<String> texts =
        new ArrayList<>(
            List.of(spark.page("/json/"), spark.page("/"), Files.readString(service.log())));
    ProcessHandle.current()
        .descendants()
        .forEach(process -> texts.add(process.info().commandLine().orElse("")));
    for (Path folder : List.of(spark.folder(), service.state())) {
      for (File log : FileUtils.listFiles(folder.toFile(), null, true)) {
        if (log.getName().matches(".*\\.log|stderr|stdout")) {
          texts.add(Files.readString(log.toPath()));
        }
      }
    }
    assertThat(String.join("\n", texts)).contains("SparkDriver", "CoarseGrainedExecutorBackend");
    assertThat(
            Stream.of(
                Seaweed.SECRET_KEY, PLUGIN_SECRET, StandaloneSpark.SECRET, service.adminToken()))
        .noneMatch(secret -> texts.stream().anyMatch(text -> text.contains(secret)));
  }

  @Order(5)
  @Test
  void aKilledExecutorAndItsWorkerCostNoRows() throws Exception {
    CompletableFuture<JsonNode> running = runToTheGate("executor");
    ProcessHandle executor =
        ProcessHandle.of(waiting().getFirst()).filter(spark.executors()::contains).orElseThrow();
    executor.parent().filter(spark.workers()::contains).orElseThrow().destroyForcibly();
    executor.destroyForcibly();
    Files.delete(gate.resolve("shut"));
    JsonNode result = running.join();
    assertOutcome(result, "DISTRIBUTED");
    assertThat(result.get("rows")).hasToString(GATED_ANSWER);
    assertThat(result.at("/report/cluster/retried").asInt()).isPositive();
    assertThat(result.at("/report/scans/0/rows/read").asInt()).isEqualTo(60_000);
  }

  @Order(6)
  @Test
  void aKilledDriverMeansALocalRunAndThenAnotherDriver() throws Exception {
    CompletableFuture<JsonNode> running = runToTheGate("driver");
    driver().destroyForcibly();
    awaitUntil(() -> waiting().contains(service.pid()));
    Files.delete(gate.resolve("shut"));
    assertOutcome(running.join(), "FALLBACK");
    assertThat(running.join().get("rows")).hasToString(GATED_ANSWER);
    assertOutcome(query("SELECT sum(id) FROM obs", "cluster=all").join(), "DISTRIBUTED");
  }

  @Order(7)
  @Test
  void theDriverEndsWithAKilledServer() throws Exception {
    ProcessHandle driver = driver();
    ProcessHandle.of(service.pid()).orElseThrow().destroyForcibly();
    // An orphan that nothing has reaped has no command line either.
    awaitUntil(() -> driver.info().commandLine().isEmpty() && spark.executors().isEmpty());
  }

  private static String upload(Seaweed store) throws IOException {
    try (TestEngine engine = new TestEngine()) {
      Files.createDirectory(engine.data().resolve("obs"));
      for (int file = 0; file < 3; file++) {
        engine.store(
            "obs/" + file,
            10_000,
            "SELECT n AS id, n %% 7 AS kind, n %% 360 - 180e0 AS lon, 80 * sin(n) AS lat FROM generate_series(%d, %d) g(n)"
                .formatted(file * 20_000, file * 20_000 + 19_999));
      }
      Files.writeString(engine.data().resolve("kinds.csv"), "kind,name\n1,buoy\n2,ship\n");
      return store.upload(engine.data(), "spark");
    }
  }

  /// `gated(x)` is x. For some x it waits while the gate is shut, with a file that names its
  /// process.
  private static byte[] gatePlugin() {
    return TestPlugins.jar(
        "gate",
        "1",
        "ScalarFunction.named(\"gated\").args(SqlType.DOUBLE).returns(SqlType.DOUBLE).ofDouble(this::pass)",
        """
        private String key;
        public void configure(Map<String, String> settings) { key = settings.get("key"); }
        double pass(double x) {
          var shut = new java.io.File("%1$s/shut");
          var waiting = new java.io.File("%1$s/" + ProcessHandle.current().pid());
          try {
            while (x %% 1 == 0.3125 && shut.exists()) {
              waiting.createNewFile();
              Thread.sleep(20);
            }
            return key.startsWith("plugin-") ? x : 0;
          } catch (java.io.IOException | InterruptedException stopped) {
            throw new IllegalStateException(stopped);
          } finally {
            waiting.delete();
          }
        }
        """
            .formatted(gate));
  }

  private static CompletableFuture<JsonNode> runToTheGate(String id) throws Exception {
    FileUtils.cleanDirectory(gate.toFile());
    Files.createFile(gate.resolve("shut"));
    CompletableFuture<JsonNode> running = send(post(GATED, "cluster=all").header("Query-Id", id));
    awaitUntil(() -> running.isDone() || !waiting().isEmpty());
    assertThat(running).isNotDone();
    return running;
  }

  /// The processes that are at the gate.
  private static List<Long> waiting() {
    return Stream.of(gate.toFile().list())
        .filter(name -> !name.equals("shut"))
        .map(Long::valueOf)
        .toList();
  }

  private static ProcessHandle driver() {
    return ProcessHandle.of(service.pid()).orElseThrow().children().findFirst().orElseThrow();
  }

  private static void assertOutcome(JsonNode result, String outcome) {
    assertThat(result.at("/report/cluster/outcome").asText())
        .as("%s %s", result.path("detail"), result.at("/report/cluster"))
        .isEqualTo(outcome);
  }

  private static CompletableFuture<JsonNode> query(String sql, String options) {
    return send(post(sql, options));
  }

  private static HttpRequest.Builder post(String sql, String options) {
    return request("/query?format=json&timeoutMs=180000&" + options)
        .POST(BodyPublishers.ofString(sql));
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + service.port() + path))
        .header("Authorization", "Bearer " + service.adminToken());
  }

  private static CompletableFuture<JsonNode> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(response -> Failable.call(() -> JSON.readTree(response.body())));
  }

  private static void awaitUntil(Callable<Boolean> condition) throws Exception {
    for (Instant deadline = Instant.now().plus(Duration.ofMinutes(5));
        !condition.call();
        Thread.sleep(100)) {
      assertThat(Instant.now())
          .as(() -> Failable.call(() -> Files.readString(service.log())))
          .isBefore(deadline);
    }
  }
}
