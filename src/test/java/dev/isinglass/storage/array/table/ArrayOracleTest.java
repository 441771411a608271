package dev.isinglass.storage.array.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.learned.Summary;
import dev.isinglass.storage.netcdf.NetCdfFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// Compares every value of every variable, at its position, with what netCDF4-python, xarray or
/// h5py reads there. `array_digests.py` wrote their side.
class ArrayOracleTest {
  private static final Path PUBLIC =
      Path.of(System.getProperty("netcdf.testing", "../shared/netcdf/data"));

  @TempDir static Path scratch;

  @TestFactory
  Stream<DynamicTest> generatedFiles() throws IOException {
    return compare(ArrayFixtures.unpack(scratch), "fixtures.tsv");
  }

  @TestFactory
  Stream<DynamicTest> publicFiles() throws IOException {
    return compare(PUBLIC, "public.tsv");
  }

  private static Stream<DynamicTest> compare(Path folder, String digests) throws IOException {
    Map<String, List<String[]>> byFile =
        Files.readAllLines(Path.of("src/test/resources/arrays", digests)).stream()
            .map(line -> line.split("\t", -1))
            .collect(Collectors.groupingBy(line -> line[0], TreeMap::new, Collectors.toList()));
    return byFile.entrySet().stream()
        .map(
            file ->
                DynamicTest.dynamicTest(
                    file.getKey(), () -> compare(folder.resolve(file.getKey()), file.getValue())));
  }

  private static void compare(Path path, List<String[]> lines) {
    assumeTrue(Files.exists(path), "No copy of the public NetCDF files");
    ArrayFormat format = ArrayFixtures.format(path);
    StoredFile file = ArrayFixtures.stored(path);
    Dataset dataset = format.describe(file, (Dataset opened, ArrayIo _) -> opened);
    Map<Map<String, String>, ArrayTable> tables = new HashMap<>();
    for (String[] line : lines) {
      String dimensions = line[3].equals("*") ? dimensionsOf(dataset, line[2]) : line[3];
      // netCDF4-python applies the valid range, and xarray does not.
      Map<String, String> options =
          Map.of(
              "group",
              line[1],
              "dimensions",
              dimensions,
              "valid_range",
              String.valueOf(format instanceof NetCdfFormat));
      ArrayTable table =
          tables.computeIfAbsent(options, _ -> (ArrayTable) format.describe(file, options));
      assertThat(digest(format, table, table.schema().names().indexOf(line[2])))
          .as(line[2])
          .containsExactly(Long.parseLong(line[4]), Long.parseLong(line[5]));
    }
  }

  private static String dimensionsOf(Dataset dataset, String variable) {
    return dataset.groups().getFirst().variables().stream()
        .filter(found -> found.name().equals(variable))
        .flatMap(found -> found.dimensions().stream())
        .map(Dimension::name)
        .collect(Collectors.joining(","));
  }

  /// Each block is read in two parts, as two workers would read it.
  private static long[] digest(ArrayFormat format, ArrayTable table, int column) {
    assertThat(table.unreadable(column)).isEmpty();
    List<Dimension> dimensions = table.source(column).dimensions();
    long[] strides = Slab.whole(Dimension.lengths(dimensions)).strides(1);
    long[] digest = new long[2];
    try (MemoryPool pool = new MemoryPool(256 << 20);
        Memory memory = pool.open();
        BlockReader reader = format.reader(memory)) {
      for (int block = 0; block < table.blocks(); block++) {
        long rows = table.rows(block);
        LongStream.Builder cells = LongStream.builder();
        table
            .layout()
            .slab(block, new RowRange(0, rows), dimensions)
            .forEachCell(
                cell -> {
                  long position = 1;
                  for (int axis = 0; axis < cell.length; axis++) {
                    position += cell[axis] * strides[axis];
                  }
                  cells.add(position);
                });
        long[] positions = cells.build().toArray();
        int next = 0;
        for (RowRange part : List.of(new RowRange(0, rows / 3), new RowRange(rows / 3, rows))) {
          DataType type = table.schema().type(column);
          reader.open(table, block, List.of(new BlockReader.Request(column, type)), List.of(part));
          for (Batch batch; (batch = reader.next()) != null; next += batch.size()) {
            add(batch.column(0), positions, next, digest);
            checkBounds(batch.column(0), table.interval(block, column));
          }
        }
        assertThat(next).isEqualTo(positions.length);
      }
    }
    return digest;
  }

  private static void checkBounds(Vector values, Interval stated) {
    Interval seen = Summary.of(values.type(), Stream.of(values)).interval(values.type());
    assertThat(stated.encloses(seen)).as("%s within %s", seen, stated).isTrue();
  }

  private static void add(Vector values, long[] positions, int first, long[] digest) {
    for (int row = 0; row < values.size(); row++) {
      if (!values.isNull(row)) {
        long mixed = bits(values, row) + positions[first + row] * 0x9E37_79B9_7F4A_7C15L;
        digest[0]++;
        digest[1] += (mixed ^ mixed >>> 32) * 0xD6E8_FEB8_6659_FD93L;
      }
    }
  }

  private static long bits(Vector values, int row) {
    return switch (Values.get(values, row)) {
      case Double number -> Double.doubleToLongBits(number);
      case Number number -> number.longValue();
      case Boolean truth -> truth ? 1 : 0;
      case String text -> {
        CRC32 sum = new CRC32();
        sum.update(text.getBytes(UTF_8));
        yield sum.getValue();
      }
      case Object time -> Values.unbox(values.type(), time);
    };
  }
}
