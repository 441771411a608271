package dev.isinglass.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Throwables;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.ScanReport;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.FaultProxy;
import dev.isinglass.testing.FaultProxy.Fault;
import dev.isinglass.testing.Seaweed;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Queries over SeaweedFS, through a proxy, beside the same queries over a folder.
class BucketTest {
  private static final String SUM = "SELECT sum(a), sum(b), max(c) FROM big";

  private static Seaweed store;
  private static TestEngine folder;
  private static String url;

  private FaultProxy proxy;
  private TestEngine bucket;

  @BeforeAll
  static void upload() throws IOException {
    store = Seaweed.shared();
    folder = new TestEngine().withSampleTables();
    Path data = folder.data();
    folder.store(
        "big",
        60_000,
        "SELECT i AS a, random() AS b, CAST(random() AS VARCHAR) AS c"
            + " FROM generate_series(1, 120000) t(i)");
    String text =
        IntStream.range(0, 100_000)
            .mapToObj(i -> i + ",row " + i + "\n")
            .collect(Collectors.joining("", "n,name\n", ""));
    Files.writeString(data.resolve("plain.csv"), text);
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(data.resolve("packed.csv.gz")))) {
      out.write(text.getBytes(UTF_8));
    }
    for (String name : List.of("dictionaries.arrows", "lz4.arrow", "zstd.arrows")) {
      Files.copy(Path.of("src/test/resources/arrow", name), data.resolve(name));
    }
    Files.createDirectory(data.resolve("names"));
    for (String name : List.of("a b", "a+b", "a%20b", "a&b=c", "a#b", "a'b")) {
      Files.writeString(data.resolve("names/" + name + ".csv"), "n\n" + name.length() + "\n");
    }
    url = store.upload(data, "served");
    store.put("served-not/private.csv", "n\n1\n".getBytes(UTF_8));
  }

  @AfterAll
  static void closeFolder() {
    if (folder != null) {
      folder.close();
    }
  }

  @BeforeEach
  void open() throws IOException {
    proxy = new FaultProxy(store.port());
    bucket = engine(url, Seaweed.settings(proxy.port()));
  }

  @AfterEach
  void close() throws IOException {
    bucket.close();
    proxy.close();
  }

  private static TestEngine engine(String location, BucketSettings settings) {
    return new TestEngine(builder -> builder.threads(1).store(new BucketStore(location, settings)));
  }

  @Test
  void tablesAndGlobsGiveWhatTheFolderGives() {
    assertThat(bucket.engine().catalog().names()).isEqualTo(folder.engine().catalog().names());
    for (String table :
        List.of(
            "obs",
            "hive",
            "drift",
            "nested",
            "feather",
            "ships",
            "names",
            "dictionaries",
            "lz4",
            "zstd",
            "read_parquet('**/tile-0?.parquet')",
            "read_csv('names/a b.csv')")) {
      assertSame(folder, bucket, "SELECT *, _file FROM " + table);
    }
    assertSame(folder, bucket, "SELECT id FROM obs WHERE lon" + " + lat".repeat(150) + " > 9");
    assertSame(folder, bucket, "SELECT sum(n), max(name) FROM plain");
    assertSame(folder, bucket, "SELECT sum(n), max(name) FROM packed");
    assertSame(folder, bucket, "SELECT id FROM obs ORDER BY lon DESC, id LIMIT 3 OFFSET 2");
    assertSame(folder, bucket, "SELECT count(*) FROM obs a JOIN obs b USING (id) WHERE b.lon > 9");
  }

  @Test
  void netCdfAndZarrGiveWhatTheFolderGives() throws IOException {
    try (TestEngine local = new TestEngine();
        ZipFile zip = new ZipFile("src/test/resources/arrays/fixtures.zip")) {
      for (ZipEntry entry : zip.stream().filter(it -> !it.isDirectory()).toList()) {
        Path file = local.data().resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip.getInputStream(entry), file);
      }
      List<String> compared = new ArrayList<>();
      try (TestEngine remote =
              engine(store.upload(local.data(), "arrays"), Seaweed.settings(proxy.port()));
          var files = Files.list(local.data())) {
        for (String name : files.map(file -> file.getFileName().toString()).sorted().toList()) {
          String sql =
              "SELECT * FROM read_%s('%s') LIMIT 2000"
                  .formatted(name.endsWith(".zarr") ? "zarr" : "netcdf", name);
          try {
            local.query(sql);
          } catch (IsinglassException refused) {
            assertThat(failure(remote, sql).detail()).isEqualTo(refused.detail());
            continue;
          }
          assertSame(local, remote, sql);
          compared.add(name);
        }
        for (String name : List.of("grid.nc", "kelvin.nc", "xarray3.zarr")) {
          assertNoWorkerWaits(remote, "SELECT * FROM '" + name + "'");
        }
      }
      assertThat(compared)
          .anyMatch(name -> name.endsWith(".nc"))
          .anyMatch(name -> name.endsWith(".zarr"));
    }
  }

  @Test
  void readersNameAllThatTheyRead() {
    for (String table : List.of("nested", "plain", "packed", "dictionaries", "lz4", "feather")) {
      assertNoWorkerWaits(bucket, "SELECT * FROM " + table + " LIMIT 2 OFFSET 200000");
    }
  }

  private void assertNoWorkerWaits(TestEngine engine, String sql) {
    AtomicBoolean waited = new AtomicBoolean();
    engine.query("EXPLAIN " + sql);
    proxy.inject(
        _ -> {
          waited.compareAndSet(false, isAnyThreadIn("Slice", "block"));
          return Fault.NONE;
        });
    engine.query(sql);
    assertThat(proxy.requests()).as(sql).isNotEmpty();
    assertThat(waited).as(sql).isFalse();
  }

  /// Virtual threads are left out.
  private static boolean isAnyThreadIn(String type, String method) {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .anyMatch(
            it -> it.getClassName().endsWith("." + type) && it.getMethodName().equals(method));
  }

  @Test
  void aCompressedFileIsFetchedOnceForAllItsBlocks() {
    ScanReport scan = assertSame(folder, bucket, "SELECT sum(n) FROM packed");
    assertThat(scan.rowGroups().read()).isGreaterThan(1);
    assertThat(scan.bytesFetched()).isEqualTo(scan.bytesTotal());
  }

  @Test
  void aBlockBeyondTheBudgetIsReadPieceByPiece() {
    try (TestEngine small =
        new TestEngine(
            builder ->
                builder
                    .memoryLimit(8 << 20)
                    .store(new BucketStore(url, Seaweed.settings(store.port()))))) {
      assertThat(assertSame(folder, small, SUM).requests()).isGreaterThan(4);
    }
  }

  @Test
  void skippedFilesGetNoRequestAndARowGroupGetsOne() {
    bucket.query("SELECT count(*) FROM obs, big WHERE a = 0");
    proxy.inject(_ -> Fault.NONE);
    ScanReport pruned = assertSame(folder, bucket, "SELECT sum(depth) FROM obs WHERE id < 5");
    assertThat(pruned.files().read()).isEqualTo(1);
    assertThat(proxy.requests())
        .hasSize((int) pruned.requests())
        .isNotEmpty()
        .allMatch(head -> head.contains("/tile-00.parquet ") && head.contains("If-Match: \""));
    ScanReport whole = assertSame(folder, bucket, SUM);
    assertThat(whole.requests()).isEqualTo(2);
    assertThat(whole.bytesFetched()).isBetween(whole.bytesTotal() * 9 / 10, whole.bytesTotal());
  }

  @Test
  void oneWorkerHasManyRequestsUnderWayButNoMoreThanItsShare() {
    bucket.query("SELECT count(*) FROM obs");
    proxy.inject(_ -> new Fault.Delay(Duration.ofMillis(100)));
    assertSame(folder, bucket, "SELECT sum(depth) FROM obs");
    assertThat(proxy.mostHeld()).isBetween(2, 8);
  }

  @Test
  void passingFaultsAreRetried() {
    AtomicInteger turn = new AtomicInteger();
    Set<String> spoiled = ConcurrentHashMap.newKeySet();
    List<Fault> faults =
        List.of(
            new Fault.Refusal(500, "InternalError"),
            new Fault.Refusal(503, "SlowDown"),
            new Fault.Refusal(429, ""),
            new Fault.Cut(0),
            new Fault.Cut(600));
    proxy.inject(
        head ->
            spoiled.add(head.lines().findFirst().orElseThrow())
                ? faults.get(turn.getAndIncrement() % faults.size())
                : Fault.NONE);
    assertSame(folder, bucket, "SELECT * FROM obs");
    assertThat(bucket.engine().catalog().traffic().orElseThrow().retries()).isGreaterThan(10);
  }

  @Test
  void aCutResponseGoesOnWhereItStoppedAndACutListingStartsAgain() {
    bucket.query("SELECT count(*) FROM big");
    AtomicInteger turn = new AtomicInteger();
    proxy.inject(_ -> turn.getAndIncrement() < 2 ? new Fault.Cut(300_000) : Fault.NONE);
    ScanReport scan = assertSame(folder, bucket, SUM);
    assertThat(scan.requests()).isEqualTo(4);
    assertThat(scan.bytesFetched()).isLessThanOrEqualTo(scan.bytesTotal());
    proxy.inject(head -> head.contains("list-type") ? new Fault.Cut(1000) : Fault.NONE);
    assertThat(failure(bucket, "SELECT count(*) FROM obs").code()).isEqualTo(ErrorCode.UNAVAILABLE);
  }

  @Test
  void aLastingFaultFailsTheQueryAndNotTheNext() {
    bucket.query("SELECT count(*) FROM big");
    proxy.inject(_ -> new Fault.Refusal(503, "SlowDown"));
    assertThat(failure(bucket, SUM))
        .hasMessageContaining("throttling requests (503 SlowDown), after 4 attempts");
    proxy.inject(_ -> Fault.NONE);
    assertSame(folder, bucket, SUM);
  }

  @Test
  void aScanThatWaitsHoldsNoWorkerAndCanBeCancelled() throws InterruptedException {
    bucket.query("SELECT count(*) FROM big");
    proxy.inject(head -> head.contains("big.parquet") ? new Fault.Silence() : Fault.NONE);
    var waiting = bucket.engine().submit(QueryRequest.of(SUM, QueryOptions.DEFAULT));
    CompletableFuture<IsinglassException> outcome =
        CompletableFuture.supplyAsync(
            () -> catchThrowableOfType(IsinglassException.class, () -> waiting.run(_ -> {})));
    await(() -> proxy.held() == 2);
    await(() -> !isAnyThreadIn("ScanCursor", "next"));
    assertThat(bucket.query("SELECT sum(depth) FROM obs").rows()).hasSize(1);
    waiting.cancel("Enough");
    assertThat(outcome.join().code()).isEqualTo(ErrorCode.CANCELLED);
    await(() -> proxy.held() == 0);
    assertThat(bucket.engine().memory().used()).isZero();
  }

  @Test
  void anObjectThatChangesIsListedAgainOrFailsTheQuery() {
    store.put("changing/t.csv", "n\n1\n".getBytes(UTF_8));
    try (TestEngine engine = engine("s3://archive/changing/", Seaweed.settings(store.port()))) {
      assertThat(engine.query("SELECT n FROM t").rows()).containsExactly(List.of(1L));
      store.put("changing/t.csv", "n\n2\n".getBytes(UTF_8));
      assertThat(engine.query("SELECT n FROM t").rows()).containsExactly(List.of(2L));

      // This sink cannot take back the columns that it was told.
      store.put("changing/t.csv", "m\n3\n".getBytes(UTF_8));
      Query query = engine.engine().submit(QueryRequest.of("FROM t", QueryOptions.DEFAULT));
      assertThatThrownBy(() -> query.run(_ -> {})).hasMessageContaining("t.csv: it changed");

      store.delete("changing/t.csv");
      assertThat(failure(engine, "SELECT m FROM t").code()).isEqualTo(ErrorCode.BAD_FILE);
    }
  }

  @Test
  void refusalsNameTheirCauseAndNeverTheSecret() {
    String secret = Seaweed.SECRET_KEY;
    assertRefused(
        url, BucketCredentials.keys(Seaweed.ACCESS_KEY, secret + "x"), "secret key is not");
    assertRefused(url, BucketCredentials.keys("other", secret), "does not know the access key");
    assertRefused(url, BucketCredentials.ANONYMOUS, "access is denied with no keys");
    assertRefused(
        "s3://missing",
        BucketCredentials.keys(Seaweed.ACCESS_KEY, secret),
        "missing: there is no such bucket");
    assertThatThrownBy(
            () -> new BucketStore("s3://key:" + secret + "@archive", Seaweed.settings(1)))
        .hasMessageNotContaining(secret);
    assertThat(Seaweed.settings(1).toString()).doesNotContain(secret);
  }

  @Test
  void sqlCannotLeaveThePrefix() {
    for (String path :
        List.of(
            "../served-not/private.csv",
            "names/../../served-not/*.csv",
            url + "-not/private.csv",
            url + "/../served-not/private.csv",
            "/served-not/private.csv")) {
      assertThat(failure(bucket, "SELECT * FROM read_csv('" + path + "')").code())
          .as(path)
          .isEqualTo(ErrorCode.FORBIDDEN_PATH);
    }
    for (String path : List.of("%2e%2e/served-not/private.csv", "**/private.csv")) {
      assertThat(failure(bucket, "SELECT * FROM read_csv('" + path + "')"))
          .hasMessageContaining("No file");
    }
    assertThat(bucket.query("SELECT DISTINCT _file FROM read_csv('" + url + "/ships.csv')").rows())
        .containsExactly(List.of("ships.csv"));
    assertThat(proxy.requests())
        .allMatch(
            head -> head.contains("prefix=served%2F") || head.startsWith("GET /archive/served/"));
  }

  @Test
  void aListingIsFlatAndInPages() {
    IntStream.range(0, 1010)
        .parallel()
        .forEach(i -> store.put("many/" + i % 7 + "/é " + i, new byte[0]));
    store.put("many/marker/", new byte[0]);
    try (BucketStore many = new BucketStore("s3://archive/many", Seaweed.settings(proxy.port()))) {
      List<String> paths = new ArrayList<>();
      many.root().walk((_, name) -> !name.equals("3"), file -> paths.add(file.path()));
      assertThat(paths)
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 1010)
                  .filter(i -> i % 7 != 3)
                  .mapToObj(i -> i % 7 + "/é " + i)
                  .toList());
      assertThat(proxy.requests()).hasSize(2);
      // More names start with this one than a look-up lists.
      assertThat(many.find("1/é 1")).isPresent();
      assertThat(many.find("1/é ")).isEmpty();
    }
  }

  private void assertRefused(String location, BucketCredentials credentials, String cause) {
    try (TestEngine engine = engine(location, Seaweed.settings(proxy.port(), credentials))) {
      proxy.inject(_ -> Fault.NONE);
      IsinglassException failure = failure(engine, "SELECT * FROM obs");
      assertThat(failure).hasMessageContaining(cause);
      assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(Seaweed.SECRET_KEY);
      assertThat(proxy.requests()).hasSize(1);
    }
  }

  private static IsinglassException failure(TestEngine engine, String sql) {
    IsinglassException failure =
        catchThrowableOfType(IsinglassException.class, () -> engine.query(sql));
    assertThat(failure).as(sql).isNotNull();
    return failure;
  }

  private static ScanReport assertSame(TestEngine local, TestEngine remote, String sql) {
    QueryResult result = remote.query(sql);
    Answers.assertSame(sql, result.rows(), local.query(sql).rows(), true);
    return result.report().scans().getFirst();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).isLessThan(3000);
      Thread.sleep(10);
    }
  }
}
