package dev.isinglass.storage.catalog;

import static dev.isinglass.storage.catalog.IndexedArchive.name;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.prune.Pruner;
import dev.isinglass.testing.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexTest {
  /// Enough for three segments.
  private static final int FILES = 2600;

  private static final String PRUNED = "SELECT id FROM t WHERE id IN (7, 1500, 2599)";

  @TempDir Path state;
  private IndexedArchive archive;

  @BeforeEach
  void open() {
    archive = new IndexedArchive(state, Duration.ZERO);
  }

  @AfterEach
  void close() {
    archive.close();
  }

  @Test
  void afterARestartAPrunedQueryOpensOnlyTheFilesThatItReads() {
    archive.withFiles(FILES).put("t/gap.parquet", 6, 8);
    assertPrunedAnswer();
    archive.close();

    assertPrunedAnswer();
    assertThat(archive.store.opened).containsOnly(name(7), name(1500), name(2599));
    assertThat(archive.values("SELECT id FROM t ORDER BY id DESC LIMIT 2"))
        .containsExactly(2599L, 2598L);
    assertThat(archive.store.opened).hasSizeLessThan(10);
  }

  @Test
  void aFilterIsAskedAboutRunsOfFiles() {
    Table table =
        archive.withFiles(FILES).engine().catalog().snapshot(false).find("t").orElseThrow();
    AtomicInteger questions = new AtomicInteger();
    Expr id = new Expr.Column(0, DataType.BIGINT);
    Expr late = Exprs.predicate(Builtin.GREATER, id, new Expr.Literal(100L, DataType.BIGINT));
    ScanFilter filter =
        new Pruner(List.of(0), late).filter(PluginBounds.NONE, questions::incrementAndGet);

    assertThat(table.plan(List.of(0), filter).size()).isEqualTo(FILES - 101);
    assertThat(questions).hasValueLessThan(80);
  }

  @Test
  void anUpdateReadsOnlyWhatChangedAndAgreesWithAModel() {
    TreeMap<String, Long> model = new TreeMap<>();
    IntStream.range(0, FILES).forEach(file -> model.put(name(file), (long) file));
    archive.withFiles(FILES).query(PRUNED);
    Random random = new Random(14);
    for (int round = 0; round < 12; round++) {
      Set<String> written = new HashSet<>();
      int from = random.nextInt(FILES + 200);
      int to = from + (round % 2 == 0 ? 3 : random.nextInt(1400));
      for (int file = from; file < to; file++) {
        String path = round % 3 == 1 ? name(from) + "/" + file + ".pq" : name(file);
        if (round % 3 == 0) {
          archive.store.delete(path);
          model.remove(path);
        } else {
          path = path.replace(".parquet/", "-");
          long id = random.nextInt(FILES);
          archive.put(path, id);
          model.put(path, id);
          written.add(path);
        }
      }
      if (round % 4 == 3) {
        archive.close();
      }

      archive.query("SELECT id FROM t WHERE id < 0");
      assertThat(archive.store.opened).isEqualTo(written);
      long low = random.nextInt(FILES);
      assertThat(
              archive.values(
                  "SELECT _file FROM t WHERE id BETWEEN %d AND %d".formatted(low, low + 90)))
          .isEqualTo(
              model.keySet().stream()
                  .filter(path -> model.get(path) >= low && model.get(path) <= low + 90)
                  .toList());
      assertThat(archive.engine().catalog().describe("t").orElseThrow().files())
          .extracting(TableInfo.FileInfo::path)
          .isEqualTo(List.copyOf(model.keySet()));
    }
  }

  @Test
  void pathsPruneWhereTheirOrderIsNotThatOfText() {
    List<String> paths = List.of("t/a.parquet", "t/\uD83D\uDE00.parquet", "t/\uFF21.parquet");
    paths.forEach(path -> archive.put(path, 1));

    for (String path : paths) {
      assertThat(archive.values("SELECT _file FROM t WHERE _file = '" + path + "'"))
          .containsExactly(path);
    }
  }

  @Test
  void aDamagedIndexCostsOnlyTime() throws IOException {
    archive.withFiles(FILES).query(PRUNED);
    for (int round = 0; round < 8; round++) {
      if (round % 2 == 0) {
        archive.close();
      }
      List<Path> files = archive.indexFiles();
      Path victim = files.get(round / 2 % files.size());
      byte[] bytes = Files.readAllBytes(victim);
      bytes[round % 4 == 0 ? 9 : bytes.length - 9] ^= 0x10;
      Files.write(victim, round == 2 ? Arrays.copyOf(bytes, 3) : bytes);

      assertPrunedAnswer();
      archive.close();
      assertPrunedAnswer();
      assertPrunedAnswer();
      archive.close();
      assertPrunedAnswer();
      assertThat(archive.store.opened).as("mended in round %d", round).hasSize(3);
    }
  }

  @Test
  void anIndexThatIsDeletedUnderARunningEngineIsMadeAgain() {
    archive.withFiles(FILES).query("SELECT 1 FROM t LIMIT 0");
    Scratch.delete(state.resolve("index"));

    assertPrunedAnswer();
    assertPrunedAnswer();
    assertThat(archive.query(PRUNED).report().scans().getFirst().files().read()).isEqualTo(3);
  }

  @Test
  void anIndexThatCannotBeWrittenStillPrunes() throws IOException {
    Files.writeString(state.resolve("index"), "in the way");
    archive.withFiles(FILES).query(PRUNED);
    archive.put(name(8), 9);

    assertPrunedAnswer();
    assertThat(archive.store.opened).containsOnly(name(7), name(8), name(1500), name(2599));
  }

  @Test
  void anInterruptedBuildGoesOnWhereItStopped() {
    archive.withFiles(FILES).store.onOpen =
        path -> {
          if (path.equals(name(2000))) {
            throw new IsinglassException(ErrorCode.UNAVAILABLE, "The store is down");
          }
        };
    assertThatThrownBy(() -> archive.query(PRUNED)).hasMessage("The store is down");
    archive.close();
    archive.store.onOpen = _ -> {};

    assertPrunedAnswer();
    assertThat(archive.store.opened).doesNotContain(name(1999)).contains(name(2000));
  }

  @Test
  void filesAreReadManyAtOnceAndTheTableTellsHowFarItIs() throws Exception {
    CountDownLatch blocked = new CountDownLatch(archive.store.concurrency());
    CompletableFuture<Void> gate = new CompletableFuture<>();
    archive.withFiles(FILES).store.onOpen =
        path -> {
          if (path.compareTo(name(1200)) >= 0) {
            blocked.countDown();
            gate.join();
          }
        };
    var answer = CompletableFuture.supplyAsync(() -> archive.values(PRUNED));
    try {
      assertThat(blocked.await(2, TimeUnit.MINUTES)).isTrue();
      TableInfo table = archive.engine().catalog().describe("t").orElseThrow();
      assertThat(table.error().code()).isEqualTo(ErrorCode.UNAVAILABLE);
      assertThat(table.indexing().filesToRead()).isEqualTo(FILES);
      assertThat(table.indexing().filesRead()).isBetween(1100L, 1200L);
    } finally {
      gate.complete(null);
    }
    assertThat(answer.get()).hasSize(3);
    assertThat(archive.engine().catalog().describe("t").orElseThrow().indexing()).isNull();
  }

  @Test
  void whatAScanLearnsPrunesFilesAfterARestartWithoutOpeningThem() {
    for (int file = 0; file < 3; file++) {
      archive.store.put("t/" + file + ".arrow", arrow(file));
    }
    String sql = "SELECT id FROM t WHERE id = 1";
    assertThat(archive.query(sql).report().scans().getFirst().files().read()).isEqualTo(3);
    assertThat(archive.query(sql).report().scans().getFirst().files().read()).isEqualTo(1);
    archive.close();

    assertThat(archive.values(sql)).containsExactly(1L);
    assertThat(archive.store.opened).containsOnly("t/1.arrow");
  }

  @Test
  void aTaskWrittenAsJsonGivesTheSameRowsInASecondEngine(@TempDir Path other) throws IOException {
    archive.put("t/day=01/a.parquet", 1, 2);
    archive.store.put("t/day=02/b.csv", "note,id\nhello,2.5\n".getBytes(StandardCharsets.UTF_8));
    Table table = archive.engine().catalog().snapshot(false).find("t").orElseThrow();
    List<Integer> columns = List.of(3, 0, 2, 1);
    ObjectMapper json = new ObjectMapper();
    String tasks = json.writeValueAsString(Folders.tasks(table, columns));
    archive.store.forgetRequests();

    List<List<Object>> rows = new ArrayList<>();
    try (TableCatalog second =
            new TableCatalog(archive.store, CatalogSettings.DEFAULT.withStateFolder(other));
        MemoryPool pool = new MemoryPool(64 << 20);
        Memory memory = pool.open();
        TableReader reader = second.reader(table.schema().select(columns), memory)) {
      for (ScanTask task : json.readValue(tasks, ScanTask[].class)) {
        reader.open(task, List.of(new RowRange(0, task.rows())));
        rows.addAll(Folders.box(reader.next(), columns.size()));
      }
    }

    assertThat(archive.store.listed).isEmpty();
    assertThat(rows)
        .containsExactly(
            Arrays.asList("t/day=01/a.parquet", 1.0, 1L, null),
            Arrays.asList("t/day=01/a.parquet", 2.0, 1L, null),
            Arrays.asList("t/day=02/b.csv", 2.5, 2L, "hello"));
  }

  @Test
  void filesWithTheSameBoundsShareThemInAWideTable() throws IOException {
    List<Field> fields =
        IntStream.range(0, 300).mapToObj(at -> new Field("c" + at, DataType.VARCHAR)).toList();
    byte[] bytes =
        IndexedArchive.parquet(
            new Schema(fields), List.of(fields.stream().map(it -> "text of " + it).toList()));
    IntStream.range(0, 200).forEach(file -> archive.store.put(name(file), bytes));

    assertThat(archive.values("SELECT c0 FROM t WHERE c299 = 'other'")).isEmpty();
    assertThat(archive.indexFiles().stream().mapToLong(it -> it.toFile().length()).sum())
        .isLessThan(200L * fields.size());
  }

  private void assertPrunedAnswer() {
    assertThat(archive.values(PRUNED)).containsExactly(7L, 1500L, 2599L);
  }

  /// A file that states no bounds.
  private static byte[] arrow(long id) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (var allocator = new RootAllocator();
        var ids = new BigIntVector("id", allocator)) {
      ids.setSafe(0, id);
      ids.setValueCount(1);
      try (var writer =
          new ArrowFileWriter(VectorSchemaRoot.of(ids), null, Channels.newChannel(out))) {
        writer.writeBatch();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return out.toByteArray();
  }
}
