package dev.isinglass.storage.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.Folders;
import dev.isinglass.storage.catalog.StatisticsCheck;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A damaged file gives an answer or `BAD_FILE`. The reader has 256 MiB, so a huge allocation
/// shows as `LIMIT`. `-Dmutations=N` runs more.
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CsvAndArrowMutationTest {
  private static final int MUTATIONS = Integer.getInteger("mutations", 200);
  private static final byte[] TELLING =
      "\"\n\r,;.-e0 \0\u007f\u00ff\u0080".getBytes(StandardCharsets.ISO_8859_1);
  private static final String CSV =
      """
      Cruise 12

      id,name,day,depth,seen,ok,big
      1,Ægir,14/03/2024,1.5,2024-03-04T10:15:00.5Z,true,12345678901234567890
      2,"Zoë, ""jr""
      ",3 Apr 2024,"2,020.25",2024-03-04 11:00+01:00,false,1
      3,,NA,-1e3,,,2
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "gzip"})
  void csv(String form) throws IOException {
    byte[] bytes = CSV.getBytes(Charset.forName(form.equals("gzip") ? "UTF-8" : form));
    mutate("t.csv", form.equals("gzip") ? CsvFiles.gzip(bytes) : bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain.arrow", "lz4.arrow", "zstd.arrows", "dictionaries.arrows"})
  void arrow(String name) throws IOException {
    mutate("t.arrow", Files.readAllBytes(Path.of("src/test/resources/arrow", name)));
  }

  private void mutate(String name, byte[] sound) throws IOException {
    int refused = 0;
    for (int seed = 0; seed < MUTATIONS; seed++) {
      Files.write(folder.resolve(name), damage(sound, new SplittableRandom(seed)));
      try {
        Table table = Folders.table(folder, "t");
        assertThat(Folders.rows(table)).as("seed %d", seed).hasSize((int) table.rows());
        if (name.endsWith(".csv")) {
          StatisticsCheck.pagesChecked(table);
        }
      } catch (IsinglassException failure) {
        assertThat(failure.code()).as("seed %d: %s", seed, failure).isEqualTo(ErrorCode.BAD_FILE);
        if (name.endsWith(".csv")) {
          assertThat(failure.detail())
              .as("seed %d", seed)
              .doesNotContain("it is damaged (", "has changed");
        }
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private static byte[] damage(byte[] sound, SplittableRandom random) {
    byte[] bytes = sound.clone();
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      int at = random.nextInt(bytes.length - 8);
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        case 2 ->
            ByteBuffer.wrap(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(at & ~3, Integer.MAX_VALUE >> random.nextInt(8));
        case 3 -> System.arraycopy(sound, random.nextInt(bytes.length - 8), bytes, at, 8);
        default -> bytes[at] = TELLING[random.nextInt(TELLING.length)];
      }
    }
    return random.nextInt(10) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }
}
