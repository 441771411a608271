package dev.isinglass.demo;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.parquet.write.ParquetWriter;
import dev.isinglass.storage.parquet.write.WriterOptions;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/// Writes three tables: `obs`, a folder with a Parquet file for each tile of the map; `platforms`,
/// a small file to join it with; and `surface`, a NetCDF grid.
public record DemoArchive(int tilesAcross, int tilesDown, int rowsPerTile) {
  /// 2,880,000 rows in 288 files.
  public static final DemoArchive FULL = new DemoArchive(18, 16, 10_000);

  /// A query whose function's hook leaves 2 of the full archive's files to read.
  public static final String BOX_QUERY =
      "SELECT count(*) AS n, avg(temperature) AS temperature FROM obs"
          + " WHERE example_in_box(lon, lat, 2, 52, 8, 61)";

  private static final int ROW_GROUPS_PER_TILE = 4;
  private static final double LATITUDE_LIMIT = 80;

  public int files() {
    return tilesAcross * tilesDown;
  }

  /// Whether an earlier [#write] to this folder ran to its end.
  public static boolean isIn(Path folder) {
    return Files.isDirectory(folder.resolve("obs"));
  }

  /// Writes the archive, with all processors.
  ///
  /// @param progress is told the number of tiles written so far, from any thread
  public void write(Path folder, IntConsumer progress) throws IOException {
    // Hidden from the catalog, and renamed last: an interrupted run leaves no partial table.
    Path draft = Files.createDirectories(folder.resolve(".obs"));
    Files.write(folder.resolve("surface.nc"), SurfaceGrid.bytes());
    AtomicInteger written = new AtomicInteger();
    try (MemoryPool pool = new MemoryPool(1L << 30)) {
      writePlatforms(folder.resolve("platforms.parquet"), pool);
      IntStream.range(0, files())
          .parallel()
          .forEach(
              number -> {
                writeTile(number, draft, pool);
                progress.accept(written.incrementAndGet());
              });
    }
    Files.move(draft, folder.resolve("obs"));
  }

  private void writeTile(int number, Path folder, MemoryPool pool) {
    int across = number % tilesAcross;
    int down = number / tilesAcross;
    double width = 360.0 / tilesAcross;
    double height = 2 * LATITUDE_LIMIT / tilesDown;
    Observations.Tile tile =
        new Observations.Tile(
            number, -180 + across * width, -LATITUDE_LIMIT + down * height, width, height);
    try (Memory memory = pool.open()) {
      writeFile(
          folder.resolve(String.format(Locale.ROOT, "tile-%03d.parquet", number)),
          Observations.SCHEMA,
          new Observations(memory).of(tile, rowsPerTile));
    }
  }

  private void writePlatforms(Path file, MemoryPool pool) {
    Schema schema =
        Schema.of(
            new Field("name", DataType.VARCHAR),
            new Field("kind", DataType.VARCHAR),
            new Field("deployed", DataType.DATE));
    try (Memory memory = pool.open()) {
      Vector[] columns = Vector.allocate(schema.types(), memory);
      for (int platform = 0; platform < Observations.PLATFORMS; platform++) {
        Values.append(columns[0], Observations.platformName(platform));
        Values.append(columns[1], Observations.platformKind(platform));
        Values.append(columns[2], LocalDate.of(2019, 1, 1).plusDays(platform * 29L));
      }
      writeFile(file, schema, Batch.of(Observations.PLATFORMS, columns));
    }
  }

  private void writeFile(Path file, Schema schema, Batch rows) {
    WriterOptions options =
        WriterOptions.DEFAULT.withRowGroupRows(Math.ceilDiv(rowsPerTile, ROW_GROUPS_PER_TILE));
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      ParquetWriter writer = new ParquetWriter(schema, out, options);
      writer.write(rows);
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
