package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/// Reads the jars that [Bundler] put on the class path.
final class Bundled {
  static final String FOLDER = "dev/isinglass/plugin/bundled";
  static final List<String> EXAMPLES = List.of("example", "geo");

  private Bundled() {}

  static byte[] read(String name) {
    try (InputStream in = Bundled.class.getResourceAsStream("/" + FOLDER + "/" + name)) {
      if (in == null) {
        throw new IsinglassException(
            ErrorCode.INTERNAL, "This build lacks " + name + "; build the server with Maven");
      }
      return in.readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
