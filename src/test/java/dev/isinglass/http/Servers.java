package dev.isinglass.http;

import dev.isinglass.demo.DemoArchive;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.quarkus.test.junit.QuarkusTestProfile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/// The two servers that all HTTP tests share, since each takes seconds to start.
public final class Servers {
  static final DemoArchive ARCHIVE = new DemoArchive(8, 4, 2000);
  static final int ROWS = 64_000;

  private Servers() {}

  /// Anyone may query, and the limits are small enough to reach.
  public static class Open extends Profile {
    @Override
    public Map<String, String> getConfigOverrides() {
      return Map.of(
          "isinglass.anonymous", "true",
          "isinglass.pg-port", "0",
          "isinglass.cors-origins", "https://maps.example.org",
          "isinglass.limits.running", "2",
          "isinglass.limits.queued", "1",
          "isinglass.limits.request", "200k",
          "isinglass.limits.upload", "2m",
          "isinglass.limits.buffered-result", "8m");
    }
  }

  /// As it would be set up behind a reverse proxy.
  public static class Proxied extends Profile {
    @Override
    public Map<String, String> getConfigOverrides() {
      return Map.of("isinglass.allowed-hosts", "data.example.org", "isinglass.base-path", "/sql");
    }
  }

  abstract static class Profile implements QuarkusTestProfile {
    @Override
    public List<TestResourceEntry> testResources() {
      return List.of(new TestResourceEntry(Folders.class));
    }
  }

  /// Gives a server its data, an empty state folder and its tokens.
  public static class Folders implements QuarkusTestResourceLifecycleManager {
    private Path root;

    @Override
    public Map<String, String> start() {
      // As the launcher does.
      System.setProperty("vertx.disableURIValidation", "true");
      try {
        root = Files.createTempDirectory("isinglass-http");
        ARCHIVE.write(root.resolve("data"), _ -> {});
        Files.writeString(root.resolve("data/cut.parquet"), "PAR1 and no more");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return Map.of(
          "isinglass.data",
          root.resolve("data").toString(),
          "isinglass.state",
          root.resolve("state").toString(),
          "isinglass.examples",
          "true",
          "quarkus.log.category.\"com.networknt\".level",
          "ERROR",
          "isinglass.warm-up",
          "0s",
          "isinglass.admin-token",
          "admin-secret",
          "isinglass.tokens.maps",
          "maps-secret",
          "isinglass.tokens.charts",
          "charts-secret",
          "quarkus.log.category.\"isinglass.queries\".level",
          "WARN");
    }

    @Override
    public void stop() {
      FileUtils.deleteQuietly(root.toFile());
    }
  }
}
