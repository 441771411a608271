package dev.isinglass.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.isinglass.sdk.Plugin;
import dev.isinglass.state.AtomicFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;

/// The example plugins, and jars made from source text, for tests. Jars are kept under `target`.
public final class TestPlugins {
  private static final Path ROOT = Path.of(System.getProperty("launcher.root", ""));
  private static final Path CACHE = ROOT.resolve("target/test-plugins");
  private static final Bundler BUNDLER = new Bundler(ROOT, CACHE);
  private static final Map<String, Plugin> LOADED = new ConcurrentHashMap<>();

  private TestPlugins() {}

  /// A snapshot with the `example` and `geo` plugins.
  public static Functions examples() {
    return Functions.of(example(), geo());
  }

  public static Plugin example() {
    return LOADED.computeIfAbsent("example", TestPlugins::load);
  }

  public static Plugin geo() {
    return LOADED.computeIfAbsent("geo", TestPlugins::load);
  }

  /// The jar of `example` or `geo`.
  public static byte[] exampleJar(String name) {
    return unchecked(() -> Files.readAllBytes(exampleFile(name)));
  }

  /// The jar of a plugin whose `functions()` returns `List.of(<functions>)`.
  public static byte[] jar(String name, String version, String functions) {
    return jar(name, version, functions, "");
  }

  /// As [#jar(String, String, String)], with further members in its class, which is named `Mine`.
  public static byte[] jar(String name, String version, String functions, String members) {
    return compile(
        "Mine",
        """
        import dev.isinglass.sdk.*;
        import java.util.*;

        public final class Mine implements Plugin {
          public String name() { return "%s"; }
          public String version() { return "%s"; }
          public List<ScalarFunction> functions() { return List.of(%s); }
          %s
        }
        """
            .formatted(name, version, functions, members));
  }

  /// The jar of one class in the unnamed package, which the jar names as its plugin.
  public static synchronized byte[] compile(String className, String source) {
    return unchecked(
        () -> {
          Path sdk = BUNDLER.sdk();
          String key = source + DigestUtils.sha256Hex(Files.readAllBytes(sdk));
          Path jar = CACHE.resolve(DigestUtils.sha256Hex(key.getBytes(UTF_8)) + ".jar");
          if (!Files.exists(jar)) {
            Path folder = Files.createTempDirectory(CACHE, "source");
            Files.writeString(folder.resolve(className + ".java"), source);
            SortedMap<String, byte[]> entries = Jars.compile(folder, List.of(sdk));
            entries.put(PluginJar.SERVICE_FILE, className.getBytes(UTF_8));
            AtomicFiles.write(jar, Jars.pack(entries));
            Jars.deleteTree(folder);
          }
          return Files.readAllBytes(jar);
        });
  }

  private static synchronized Path exampleFile(String name) throws IOException {
    return BUNDLER.example(name);
  }

  private static Plugin load(String name) {
    ClassLoader loader = unchecked(() -> new PluginClassLoader(exampleFile(name), true));
    return ServiceLoader.load(Plugin.class, loader).findFirst().orElseThrow();
  }

  private interface FileWork<T> {
    T run() throws IOException;
  }

  private static <T> T unchecked(FileWork<T> work) {
    try {
      return work.run();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
