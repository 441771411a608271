package dev.isinglass;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.offload.calibration.CalibrationStore;
import dev.isinglass.plugin.PluginInfo;
import dev.isinglass.storage.file.LocalFolder;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.testing.TestEngine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/// The plugin jars and state folders of release 0.1.0 keep working.
class ReleaseTest {
  private static final Path RELEASE = Path.of("src/test/resources/release-0.1.0");
  private static final String MIDNIGHT_ENTRY =
      "statistics/e518bc7da6f41e85498cd0a9dc949a07c986d183fbf041454047e40d46e2d5cc";
  private static final String LEVELS_ENTRY =
      "statistics/59dc43f889b95608e696de0d1f3feb1a92d4b20e40cb1e7814496bd9a62f7515";

  @Test
  void itsPluginJarInstallsAndPrunes() throws IOException {
    try (TestEngine engine = new TestEngine()) {
      PluginInfo plugin =
          engine
              .engine()
              .plugins()
              .install(Files.readAllBytes(RELEASE.resolve("tides.jar")))
              .plugin();

      assertThat(plugin.unverified()).isEmpty();
      assertThePluginWorks(engine);
    }
  }

  @Test
  void itsPluginsAndFunctionsAreThereOnStart() {
    try (TestEngine engine = upgraded()) {
      assertThat(engine.engine().plugins().plugins())
          .singleElement()
          .satisfies(
              plugin -> {
                assertThat(plugin.error()).isNull();
                assertThat(plugin.installedAt()).isEqualTo("2026-12-26T11:02:59Z");
              });
      assertThePluginWorks(engine);
      assertThat(engine.query("SELECT high_water(2.5), high_water(1.5)").rows())
          .hasToString("[[true, false]]");
    }
  }

  @Test
  void itsCalibrationIsUsedOnTheHardwareThatItMeasured() {
    try (TestEngine engine = upgraded()) {
      CalibrationStore.InUse found =
          new CalibrationStore(engine.state()).load("cpu", "2 threads, AVX2");

      assertThat(found.source()).isEqualTo("local");
      assertThat(found.table().measurements()).hasSize(21);
    }
  }

  @Test
  void whatItLearnedChangesNoAnswer() throws IOException {
    try (TestEngine engine = upgraded()) {
      restore(engine, "midnight.parquet", MIDNIGHT_ENTRY);
      restore(engine, "levels.csv", LEVELS_ENTRY);

      assertThat(engine.query("SELECT count(*) FROM midnight WHERE t = TIME '12:00:00'").rows())
          .hasToString("[[1]]");
      assertThat(engine.query("SELECT gauge FROM levels WHERE high_water(level)").rows())
          .hasToString("[[oslo]]");
    }
  }

  private static void assertThePluginWorks(TestEngine engine) {
    engine.store("water", 1, "SELECT CAST(x AS DOUBLE) AS x FROM (VALUES (1), (3), (7)) v(x)");
    for (String filter : new String[] {"above_datum(x) > 8", "centimetres(x) > 500", "floods(x)"}) {
      String sql = "SELECT gauge_label('a'), half_tide(x) FROM water WHERE " + filter;
      for (QueryOptions mode : TestEngine.MODES) {
        assertThat(engine.query(sql, mode).rows()).hasToString("[[gauge a, 3.5]]");
      }
      assertThat(engine.query(sql).report().scans().getFirst().rowGroups().read())
          .as(filter)
          .isOne();
    }
  }

  private static TestEngine upgraded() {
    return new TestEngine(
        (builder, state) -> {
          try {
            FileUtils.copyDirectory(RELEASE.resolve("state").toFile(), state.toFile());
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
          return builder;
        });
  }

  /// Copies a data file, and makes its entry name the copy. An entry holds the inode of its file,
  /// so it would otherwise be dropped whatever its format's version.
  private static void restore(TestEngine engine, String name, String entry) throws IOException {
    Path copy = Files.copy(RELEASE.resolve("data").resolve(name), engine.data().resolve(name));
    Files.setLastModifiedTime(copy, FileTime.fromMillis(0));
    StoredFile file = (StoredFile) LocalFolder.root(engine.data(), null).child(name).orElseThrow();

    Path stored = engine.state().resolve(entry);
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(stored)));
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    in.readInt();
    DataOutputStream out = new DataOutputStream(body);
    out.writeInt(in.readInt());
    in.readUTF();
    out.writeUTF(file.version());
    in.transferTo(out);
    CRC32C checksum = new CRC32C();
    checksum.update(body.toByteArray());
    Files.write(
        stored,
        ByteBuffer.allocate(Integer.BYTES + body.size())
            .putInt((int) checksum.getValue())
            .put(body.toByteArray())
            .array());
  }
}
