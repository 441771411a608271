package dev.isinglass.offload.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;

/// The class-path resources that `src/main/native/build.sh` makes.
///
/// @param folder the resource folder, which is named after the platform
record NativeFiles(String folder) {
  private static boolean loaded;

  static NativeFiles ofThisPlatform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    return new NativeFiles(
        "/native/%s-%s/"
            .formatted(
                system.startsWith("mac") ? "macos" : system,
                processor.equals("amd64") ? "x86_64" : processor));
  }

  boolean isMacOs() {
    return folder.startsWith("/native/macos-");
  }

  /// Loads the JNI library, once.
  void loadLibrary() throws DeviceException {
    synchronized (NativeFiles.class) {
      try (Extracted library = extract("libisinglass.bin")) {
        if (!loaded) {
          System.load(library.path().toString());
          loaded = true;
        }
      } catch (UnsatisfiedLinkError | IllegalCallerException e) {
        throw new DeviceException("the native library does not load: " + e.getMessage(), e);
      }
    }
  }

  /// Copies a resource to an executable file in a new folder that only this user can enter.
  Extracted extract(String name) throws DeviceException {
    try (InputStream content = NativeFiles.class.getResourceAsStream(folder + name)) {
      if (content == null) {
        throw new DeviceException("the native library is missing: " + whyMissing());
      }
      Extracted file = new Extracted(Files.createTempDirectory("isinglass-").resolve(name));
      try {
        Files.copy(content, file.path());
        Files.setPosixFilePermissions(file.path(), PosixFilePermissions.fromString("r-x------"));
      } catch (IOException e) {
        file.close();
        throw e;
      }
      return file;
    } catch (IOException e) {
      throw new DeviceException("the native library cannot be unpacked: " + e, e);
    }
  }

  private String whyMissing() throws IOException {
    try (InputStream reason = NativeFiles.class.getResourceAsStream("/native/unavailable.txt")) {
      return reason == null
          ? "this build has no " + folder + "; src/main/native/build.sh makes it"
          : new String(reason.readAllBytes(), UTF_8).strip();
    }
  }

  /// A temporary file, deleted with its folder on close.
  record Extracted(Path path) implements AutoCloseable {
    @Override
    public void close() {
      try {
        Files.deleteIfExists(path);
        Files.deleteIfExists(path.getParent());
      } catch (IOException e) {
        System.getLogger(NativeFiles.class.getName())
            .log(System.Logger.Level.WARNING, "Cannot delete " + path, e);
      }
    }
  }
}
