package dev.isinglass.offload.calibration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.isinglass.state.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Keeps a table for each device in the state folder. Until there is one, the table that ships with
/// the server stands in, for the devices that have one.
public final class CalibrationStore {
  private static final ObjectMapper JSON = new ObjectMapper();

  /// The table that a device goes by.
  ///
  /// @param source `local`, `shipped` or `none`
  /// @param problem why a local table is not used
  public record InUse(String source, @Nullable Calibration table, @Nullable String problem) {}

  private final Path folder;

  public CalibrationStore(Path stateFolder) {
    folder = stateFolder.resolve("calibration");
  }

  /// Never fails: a table that cannot be used is passed over, with the reason.
  public InUse load(String device, String hardware) {
    String problem = null;
    try (InputStream stored = Files.newInputStream(file(device))) {
      Calibration table = parse(stored);
      if (hardware.equals(table.hardware())) {
        return new InUse("local", table, null);
      }
      problem = "the stored table was measured on " + table.hardware();
    } catch (NoSuchFileException _) {
      // This machine was never calibrated.
    } catch (IOException failure) {
      problem =
          "the stored table cannot be read: "
              + String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }
    try (InputStream shipped =
        CalibrationStore.class.getResourceAsStream("/calibration/" + device + ".json")) {
      return shipped == null
          ? new InUse("none", null, problem)
          : new InUse("shipped", parse(shipped), problem);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /// Returns the file that it wrote.
  public Path save(Calibration table) throws IOException {
    Files.createDirectories(folder);
    AtomicFiles.write(
        file(table.device()), JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(table));
    return file(table.device());
  }

  private Path file(String device) {
    return folder.resolve(device + ".json");
  }

  private static Calibration parse(InputStream text) throws IOException {
    JsonNode tree = JSON.readTree(text);
    if (tree.path("version").asInt() != Calibration.VERSION) {
      throw new IOException("its version is not " + Calibration.VERSION);
    }
    return JSON.treeToValue(tree, Calibration.class);
  }
}
