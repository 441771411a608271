package dev.isinglass.storage.array.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A damaged file is read or refused, with little memory and in a bounded number of steps.
public class ArrayMutationTest {
  private static final int ROUNDS = Integer.getInteger("mutations", 60);
  private static final int MOST_BLOCKS = 2;

  @TempDir static Path scratch;

  @BeforeAll
  static void unpack() {
    ArrayFixtures.unpack(scratch);
  }

  @ParameterizedTest
  @CsvSource({
    "floats/0.nc,",
    "floats/2.nc,",
    "floats/3.nc,",
    "tracks.nc,",
    "casts.nc,",
    "conventions.nc,",
    "old.nc,",
    "new.nc,",
    "h5netcdf.nc,",
    "filters.nc,",
    "xarray2.zarr, sst/.zarray",
    "xarray2.zarr, sst/0.0.0",
    "xarray2.zarr, name/0",
    "xarray3.zarr, sst/zarr.json",
    "xarray3.zarr, sst/c/0/0/0",
    "codecs3.zarr, shards/c/1/1",
    "codecs3.zarr, shards/zarr.json"
  })
  void isReadOrRefused(String dataset, String member) throws IOException {
    Path path = scratch.resolve(dataset);
    Path file = member == null ? path : path.resolve(member);
    byte[] sound = Files.readAllBytes(file);
    assertThat(readAll(path)).as("undamaged").isTrue();
    Random random = new Random(Objects.hash(dataset, member));
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      Files.write(file, mutate(sound, random));
      refused += readAll(path) ? 0 : 1;
    }
    Files.write(file, sound);
    assertThat(refused).isPositive();
  }

  private static byte[] mutate(byte[] sound, Random random) {
    if (random.nextInt(10) == 0) {
      return Arrays.copyOf(sound, random.nextInt(sound.length));
    }
    byte[] bytes = sound.clone();
    for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
      int at = random.nextInt(bytes.length);
      int length = Math.min(1 << random.nextInt(4), bytes.length - at);
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) ('0' + random.nextInt(10));
        case 2 -> Arrays.fill(bytes, at, at + length, (byte) -random.nextInt(2));
        // An address copied over another makes structures refer to each other.
        default ->
            System.arraycopy(sound, random.nextInt(bytes.length - length + 1), bytes, at, length);
      }
    }
    return bytes;
  }

  /// False if the dataset is refused. Any failure but those that become BAD_FILE is thrown, the
  /// want of memory too.
  public static boolean readAll(Path path) {
    ArrayFormat format = ArrayFixtures.format(path);
    try (MemoryPool pool = new MemoryPool(64 << 20);
        Memory memory = pool.open();
        BlockReader reader = format.reader(memory)) {
      FileContents table = format.describe(ArrayFixtures.stored(path), Map.of());
      for (int column = 0; column < table.schema().size(); column++) {
        if (table.unreadable(column).isPresent()) {
          continue;
        }
        for (int block = 0; block < Math.min(table.blocks(), MOST_BLOCKS); block++) {
          reader.open(
              table,
              block,
              List.of(new BlockReader.Request(column, table.schema().type(column))),
              List.of(new RowRange(0, Math.min(table.rows(block), Batch.CAPACITY))));
          Vector values = reader.next().column(0);
          Values.get(values, values.size() - 1);
        }
      }
      return true;
    } catch (RuntimeException failure) {
      if (MalformedFileException.naming("file", failure).code() != ErrorCode.BAD_FILE) {
        throw failure;
      }
      return false;
    }
  }
}
