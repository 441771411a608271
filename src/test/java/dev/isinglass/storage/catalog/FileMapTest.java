package dev.isinglass.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.report.FileBoxes;
import dev.isinglass.report.FileBoxes.Box;
import dev.isinglass.report.ScanReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileMapTest {
  private static final Schema PLACES =
      Schema.of(
          new Field("lat_error", DataType.DOUBLE),
          new Field("Longitude", DataType.DOUBLE),
          new Field("lat", DataType.INTEGER));

  private IndexedArchive archive;

  @BeforeEach
  void open(@TempDir Path state) {
    archive = new IndexedArchive(state, Duration.ofHours(1));
  }

  @AfterEach
  void close() {
    archive.close();
  }

  /// A file with two positions, a degree apart.
  private static byte[] around(double lon, long lat) {
    return IndexedArchive.parquet(
        PLACES, List.of(List.of(0.5, lon, lat), List.of(0.5, lon + 1, lat + 1)));
  }

  private ScanReport scan(String sql) {
    return archive
        .engine()
        .query(QueryRequest.of(sql, QueryOptions.DEFAULT.withFileBoxes(true)))
        .report()
        .scans()
        .getFirst();
  }

  @Test
  void eachFileHasABoxUnlessItsBoundsAreNoPlace() {
    archive.store.put("t/a.parquet", around(-20, 40));
    archive.store.put("t/b.parquet", around(300, -5));
    archive.store.put("t/filled.parquet", around(99999, 0));
    archive.store.put(
        "t/nulls.parquet", IndexedArchive.parquet(PLACES, List.of(Arrays.asList(0.5, null, 0L))));
    String sql = "SELECT lat_error FROM t WHERE lat > 10";

    ScanReport scan = scan(sql);
    assertThat(scan.boxes())
        .isEqualTo(
            new FileBoxes(
                "Longitude",
                "lat",
                List.of(new Box(-20, 40, -19, 41, 1)),
                List.of(new Box(300, -5, 301, -4, 1)),
                2));
    assertThat(scan.progress()).isEqualTo(new ScanReport.Count(2, 2));
    assertThat(archive.query(sql).report().scans().getFirst().boxes()).isNull();
  }

  @Test
  void aTableWithoutPositionsHasNone() {
    assertThat(archive.withFiles(2).values("SELECT id FROM t")).hasSize(2);
    assertThat(scan("SELECT id FROM t").boxes()).isNull();
  }

  @Test
  void neighboursShareABoxWhenTheyAreMany() {
    List<byte[]> strips = IntStream.range(0, 100).mapToObj(lon -> around(lon, 0)).toList();
    for (int file = 0; file < 10_000; file++) {
      archive.store.put(IndexedArchive.name(file), strips.get(file / 100));
    }

    FileBoxes boxes = scan("SELECT lat FROM t WHERE longitude BETWEEN 50.5 AND 55.5").boxes();
    assertThat(boxes.unplaced()).isZero();
    assertThat(boxes.read()).hasSize(300);
    assertThat(boxes.read().stream().reduce(Box::hull)).contains(new Box(50, 0, 56, 1, 600));
    assertThat(boxes.skipped()).hasSizeBetween(10, FileBoxes.MOST);
    assertThat(boxes.skipped().stream().reduce(Box::hull)).contains(new Box(0, 0, 100, 1, 9400));
  }
}
