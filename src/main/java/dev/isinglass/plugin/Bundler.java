package dev.isinglass.plugin;

import dev.isinglass.state.AtomicFiles;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/// The build step that makes what the server hands out: the SDK's jars and the example plugins.
/// A part whose sources have not changed is not made again.
public final class Bundler {
  private final Path project;
  private final Path output;

  Bundler(Path project, Path output) {
    this.project = project;
    this.output = output;
  }

  /// Takes the project folder and the folder of compiled classes.
  public static void main(String[] arguments) throws IOException {
    Bundler bundler =
        new Bundler(Path.of(arguments[0]), Path.of(arguments[1]).resolve(Bundled.FOLDER));
    bundler.sdk();
    bundler.sdkDocumentation();
    for (String example : Bundled.EXAMPLES) {
      bundler.example(example);
    }
  }

  Path sdk() throws IOException {
    return make("sdk.jar", List.of(sdkSources()), () -> Jars.compile(sdkSources(), annotations()));
  }

  /// Compiled against the SDK's jar alone, as a user's copy of the example is.
  Path example(String name) throws IOException {
    Path main = project.resolve("examples").resolve(name).resolve("src/main");
    return make(
        name + ".jar",
        List.of(main, sdkSources()),
        () -> {
          List<Path> classPath = new ArrayList<>(List.of(sdk()));
          SortedMap<String, byte[]> entries = new TreeMap<>();
          if (name.equals("geo")) {
            Path jts = jarOf("org.locationtech.jts.geom.Geometry");
            classPath.add(jts);
            entries.putAll(Jars.entriesOfLibrary(jts));
          }
          entries.putAll(Jars.compile(main.resolve("java"), classPath));
          entries.putAll(Jars.entriesUnder(main.resolve("resources")));
          return entries;
        });
  }

  private void sdkDocumentation() throws IOException {
    List<Path> inputs = List.of(sdkSources());
    make("sdk-javadoc.jar", inputs, () -> Jars.document(sdkSources(), annotations()));
    make(
        "sdk-sources.jar",
        inputs,
        () -> {
          SortedMap<String, byte[]> entries = new TreeMap<>();
          Jars.entriesUnder(sdkSources())
              .forEach((name, bytes) -> entries.put("dev/isinglass/sdk/" + name, bytes));
          return entries;
        });
  }

  private interface Contents {
    SortedMap<String, byte[]> entries() throws IOException;
  }

  private Path make(String name, List<Path> inputs, Contents contents) throws IOException {
    StringBuilder fingerprint = new StringBuilder();
    for (Path input : inputs) {
      fingerprint.append(DigestUtils.sha256Hex(Jars.pack(Jars.entriesUnder(input))));
    }
    Path jar = output.resolve(name);
    Path stamp = output.resolve(name + ".inputs");
    if (!Files.exists(jar)
        || !Files.exists(stamp)
        || !Files.readString(stamp).contentEquals(fingerprint)) {
      Files.createDirectories(output);
      AtomicFiles.write(jar, Jars.pack(contents.entries()));
      AtomicFiles.write(stamp, fingerprint.toString().getBytes(StandardCharsets.UTF_8));
    }
    return jar;
  }

  private Path sdkSources() {
    return project.resolve("src/main/java/dev/isinglass/sdk");
  }

  private static List<Path> annotations() throws IOException {
    return List.of(jarOf("org.jspecify.annotations.Nullable"));
  }

  private static Path jarOf(String className) throws IOException {
    try {
      return Path.of(
          Class.forName(className).getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (ClassNotFoundException | URISyntaxException missing) {
      throw new IOException("The build's class path lacks " + className, missing);
    }
  }
}
