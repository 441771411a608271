package dev.isinglass.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.testing.Service;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// One user of the soak, who does something at random and checks what the server makes of it.
final class SoakClient implements AutoCloseable {
  enum Action {
    KNOWN_ANSWER(12),
    LARGE_QUERY(1),
    PLUGIN_QUERY(3),
    PLUGIN_UPGRADE(1),
    BAD_INPUT(3),
    LATE_FAILURE(1),
    CANCEL(1),
    TIME_OUT(1),
    DISCONNECT_WAITING(1),
    DISCONNECT_READING(1),
    STOP_READING(1),
    DEEP_PARAMETER(1);

    private final int weight;

    Action(int weight) {
      this.weight = weight;
    }
  }

  private record Mistake(String path, String body, String code) {}

  /// The queue was full, which is the right answer to more clients than it holds.
  private static final class TurnedAway extends Exception {
    private static final long serialVersionUID = 1;
  }

  private static final List<Action> MIX =
      Stream.of(Action.values())
          .flatMap(action -> Collections.nCopies(action.weight, action).stream())
          .toList();

  private static final List<Mistake> MISTAKES =
      List.of(
          new Mistake("/query", "SELECT (1 FROM", "SYNTAX"),
          new Mistake("/query", "SELECT nothing FROM points", "VALIDATION"),
          new Mistake("/query", "SELECT sum(1 / (id - 150000)) FROM points", "ARITHMETIC"),
          new Mistake("/query", "SELECT max(CAST(tag AS INTEGER)) FROM points", "BAD_VALUE"),
          new Mistake("/query", "SELECT * FROM damaged", "BAD_FILE"),
          new Mistake("/query", "SELECT * FROM read_parquet('../x.parquet')", "FORBIDDEN_PATH"),
          new Mistake("/query", "SELECT " + "(".repeat(5000) + 1 + ")".repeat(5000), "LIMIT"),
          new Mistake("/query?offload=maybe", "SELECT 1", "BAD_REQUEST"),
          new Mistake("/functions", "{\"name\": ", "BAD_REQUEST"),
          new Mistake("/plugins", "not a jar", "BAD_PLUGIN"));

  private static final String ENDLESS =
      "SELECT sum(sin(a.lat * b.reading)) FROM points a, points b";
  private static final String FLOOD = "SELECT a.*, b.region FROM points a, stations b";
  private static final String FAILS_LATE =
      "SELECT id, 1 / (id - 139000) FROM (SELECT id FROM points WHERE id < 140000"
          + " ORDER BY id LIMIT 140000) first_rows";

  /// Long enough for a loaded machine: to wait longer is to hang.
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Service service;
  private final SoakAnswers answers;
  private final SplittableRandom random;

  SoakClient(Service service, SoakAnswers answers, SplittableRandom random) {
    this.service = service;
    this.answers = answers;
    this.random = random;
  }

  void act(SoakTally tally) {
    Action action = anyOf(MIX);
    try {
      switch (action) {
        case KNOWN_ANSWER -> askKnown(anyOf(answers.queries()));
        case LARGE_QUERY -> askKnown(anyOf(answers.largeQueries()));
        case PLUGIN_QUERY -> askPlugin();
        case PLUGIN_UPGRADE -> installPlugin();
        case BAD_INPUT -> makeMistake();
        case LATE_FAILURE -> failLate();
        case CANCEL -> cancel();
        case TIME_OUT ->
            expect("TIMEOUT", send(post("/query?timeoutMs=" + random.nextInt(1, 300), ENDLESS)));
        case DISCONNECT_WAITING -> disconnectWaiting();
        case DISCONNECT_READING -> disconnectReading();
        case STOP_READING -> stopReading();
        case DEEP_PARAMETER -> sendDeepParameter();
      }
      tally.pass(action);
    } catch (TurnedAway _) {
      tally.turnedAway();
    } catch (Exception | AssertionError failure) {
      tally.fault(action + ": " + failure);
    }
  }

  void installPlugin() throws IOException, InterruptedException {
    HttpRequest.BodyPublisher jar = anyOf(answers.versions()).jar();
    HttpResponse<String> response =
        http.send(request("/plugins").POST(jar).build(), BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isIn(200, 201);
  }

  private void askKnown(SoakAnswers.Known known) throws Exception {
    ResultText format = anyOf(List.of(ResultText.values()));
    String path =
        "/query?format=%s&offload=%s&hooks=%s&pruning=%s"
            .formatted(
                format.name().toLowerCase(Locale.ROOT),
                anyOf(List.of("auto", "all", "off")),
                random.nextInt(4) > 0,
                random.nextInt(4) > 0);
    assertThat(format.rows(answer(post(path, known.sql()))))
        .as("%s %s", path, known.sql())
        .isEqualTo(known.rows());
  }

  /// Whichever version a query meets, its function and its hooks are that version's throughout.
  private void askPlugin() throws Exception {
    byte[] body = answer(post("/query?format=json", answers.versions().getFirst().answer().sql()));
    JsonNode used = ResultText.tree(body).at("/report/plugins/0/version");
    assertThat(ResultText.JSON.rows(body))
        .as("version %s", used)
        .isEqualTo(answers.versions().get(Integer.parseInt(used.asText())).answer().rows());
  }

  private void makeMistake() throws Exception {
    Mistake mistake = anyOf(MISTAKES);
    expect(mistake.code(), send(post(mistake.path(), mistake.body())));
  }

  private void failLate() throws Exception {
    String format = anyOf(List.of("arrow", "json", "csv", "multipart"));
    HttpResponse<byte[]> response;
    String id = UUID.randomUUID().toString();
    try {
      response = send(post("/query?format=" + format, FAILS_LATE).header("Query-Id", id));
    } catch (ExecutionException _) {
      HttpResponse<byte[]> report = send(request("/queries/" + id));
      // Other clients may have pushed the report out of the history already.
      if (report.statusCode() != 404) {
        assertThat(ResultText.tree(report.body()).at("/error/code").asText())
            .as(text(report))
            .isEqualTo("ARITHMETIC");
      }
      return;
    }
    throw new AssertionError("the %s answer was not broken off: %s".formatted(format, response));
  }

  private void cancel() throws Exception {
    String id = UUID.randomUUID().toString();
    Future<HttpResponse<byte[]>> pending = startEndless(id);
    HttpResponse<byte[]> cancelled = send(request("/queries/" + id).DELETE());
    expect("CANCELLED", admitted(pending.get()));
    assertThat(cancelled.statusCode()).isEqualTo(204);
  }

  private void disconnectWaiting() throws Exception {
    String id = UUID.randomUUID().toString();
    startEndless(id).cancel(true);
    awaitEnd(id);
  }

  private void disconnectReading() throws Exception {
    String id = UUID.randomUUID().toString();
    try (InputStream body = open(post("/query", FLOOD).header("Query-Id", id))) {
      body.skipNBytes(random.nextInt(1, 500_000));
    }
    awaitEnd(id);
  }

  private void stopReading() throws Exception {
    String id = UUID.randomUUID().toString();
    try (InputStream _ = open(post("/query", FLOOD).header("Query-Id", id))) {
      awaitEnd(id);
    }
  }

  private void sendDeepParameter() throws Exception {
    String body =
        "{\"sql\": \"SELECT ?\", \"params\": [%s1%s]}".formatted("[".repeat(500), "]".repeat(500));
    expect("LIMIT", send(post("/query", body).header("Content-Type", "application/json")));
  }

  /// Puts a file where the plugins' folder was, which stops writes even for root.
  void uploadToBrokenFolder() throws Exception {
    Path folder = service.state().resolve("plugins");
    Path aside = Files.move(folder, folder.resolveSibling("aside"));
    Files.createFile(folder);
    try {
      expect("LIMIT", send(request("/plugins").POST(anyOf(answers.versions()).jar())));
    } finally {
      Files.delete(folder);
      Files.move(aside, folder);
    }
  }

  /// Has a plugin keep all of the heap, after which the server must exit.
  void fillHeap() throws Exception {
    byte[] jar =
        TestPlugins.jar(
            "hoard",
            "1",
            """
            ScalarFunction.named("hoard").args(SqlType.DOUBLE).returns(SqlType.DOUBLE)
                .ofDouble(x -> { while (x == 12345.5) KEPT.add(new byte[100_000]); return x; })\
            """,
            "static final List<byte[]> KEPT = new java.util.ArrayList<>();");
    assertThat(send(request("/plugins").POST(BodyPublishers.ofByteArray(jar))).statusCode())
        .isEqualTo(201);
    var _ =
        http.sendAsync(post("/query", "SELECT hoard(12345.5)").build(), BodyHandlers.discarding());
    assertThat(service.awaitExit(PATIENCE)).as("the server exits when its heap is full").isTrue();
  }

  /// Returns when the server has had the query for a moment, or has answered it.
  private Future<HttpResponse<byte[]>> startEndless(String id) throws Exception {
    Future<HttpResponse<byte[]>> pending =
        http.sendAsync(
            post("/query", ENDLESS).header("Query-Id", id).build(), BodyHandlers.ofByteArray());
    while (!isUnderWay(id)) {
      if (pending.isDone()) {
        throw new AssertionError("ended by itself: " + text(admitted(pending.get())));
      }
      Thread.sleep(20);
    }
    Thread.sleep(random.nextInt(200));
    return pending;
  }

  private void awaitEnd(String id) throws Exception {
    Instant end = Instant.now().plus(PATIENCE);
    while (isUnderWay(id)) {
      assertThat(Instant.now()).as("%s outlived its connection", id).isBefore(end);
      Thread.sleep(50);
    }
  }

  private boolean isUnderWay(String id) throws Exception {
    HttpResponse<byte[]> report = send(request("/queries/" + id));
    assertThat(report.statusCode()).as(text(report)).isIn(200, 404);
    return ResultText.tree(report.body()).path("state").asText().matches("QUEUED|RUNNING");
  }

  private static void expect(String code, HttpResponse<byte[]> response) throws IOException {
    assertThat(response.statusCode()).as("%s: %s", code, text(response)).isBetween(400, 499);
    assertThat(ResultText.tree(response.body()).path("code").asText())
        .as(text(response))
        .isEqualTo(code);
  }

  private byte[] answer(HttpRequest.Builder request) throws Exception {
    HttpResponse<byte[]> response = send(request);
    assertThat(response.statusCode())
        .as(() -> response.uri() + " " + text(response))
        .isEqualTo(200);
    return response.body();
  }

  private InputStream open(HttpRequest.Builder request) throws Exception {
    HttpResponse<InputStream> response = http.send(request.build(), BodyHandlers.ofInputStream());
    if (response.statusCode() != 200) {
      try (InputStream body = response.body()) {
        String problem = new String(body.readAllBytes(), UTF_8);
        throw new AssertionError(admitted(response).statusCode() + " " + problem);
      }
    }
    return response.body();
  }

  private HttpResponse<byte[]> send(HttpRequest.Builder request) throws Exception {
    return admitted(
        http.sendAsync(request.build(), BodyHandlers.ofByteArray())
            .get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
  }

  private static <T> HttpResponse<T> admitted(HttpResponse<T> response) throws Exception {
    if (response.statusCode() == 429) {
      Thread.sleep(1000 * response.headers().firstValueAsLong("Retry-After").orElseThrow());
      throw new TurnedAway();
    }
    return response;
  }

  private HttpRequest.Builder post(String path, String body) {
    return request(path).POST(BodyPublishers.ofString(body));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + service.port() + path))
        .header("Authorization", "Bearer " + service.adminToken())
        .timeout(PATIENCE);
  }

  private static String text(HttpResponse<byte[]> response) {
    return new String(response.body(), UTF_8);
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
