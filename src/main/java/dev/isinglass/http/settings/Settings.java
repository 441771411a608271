package dev.isinglass.http.settings;

import dev.isinglass.offload.OffloadSettings;
import dev.isinglass.report.OffloadDecision;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/// Every `isinglass.*` setting; docs/configuration.md explains each, and a test keeps it complete.
/// Where the engine has a default of its own the setting is optional, so no default is said twice.
@ConfigMapping(prefix = "isinglass")
public interface Settings {
  /// A folder or `s3://BUCKET/PREFIX`; empty for the demo archive.
  Optional<String> data();

  Bucket s3();

  Path state();

  String host();

  int port();

  OptionalInt pgPort();

  @WithDefault("false")
  boolean examples();

  Optional<MemorySize> memory();

  Optional<Duration> keepMemory();

  OptionalInt threads();

  OptionalInt history();

  @WithDefault("3s")
  Duration warmUp();

  @WithDefault("30s")
  Duration drain();

  Optional<List<String>> ignoredNames();

  Optional<MemorySize> metadataCache();

  Optional<Duration> freshness();

  /// By plugin, then by key.
  Map<String, Map<String, String>> plugins();

  @WithDefault("true")
  boolean deriveHooks();

  Optional<String> adminToken();

  /// Query tokens, by name.
  Map<String, String> tokens();

  Optional<Boolean> anonymous();

  Optional<Boolean> metricsNeedToken();

  Optional<List<String>> allowedHosts();

  Optional<Set<String>> corsOrigins();

  Optional<String> basePath();

  Limits limits();

  Offload offload();

  Spark spark();

  /// Where uploads and buffered results lie while they are under way.
  default Path transfers() {
    return state().resolve("transfers");
  }

  interface Bucket {
    Optional<String> endpoint();

    Optional<String> region();

    Optional<String> accessKey();

    Optional<String> secretKey();

    Optional<String> credentials();

    OptionalInt connections();

    OptionalInt attempts();

    Optional<Duration> timeout();
  }

  interface Limits {
    OptionalInt running();

    OptionalInt queued();

    Optional<Duration> timeout();

    Optional<Duration> planning();

    OptionalInt sqlLength();

    OptionalInt nesting();

    OptionalInt joins();

    @WithDefault("16m")
    MemorySize request();

    @WithDefault("100m")
    MemorySize upload();

    Optional<MemorySize> unpackedJar();

    Optional<Duration> pluginLoad();

    @WithDefault("4g")
    MemorySize bufferedResult();

    @WithDefault("2m")
    Duration stalledWrite();

    @WithDefault("200")
    int pgConnections();

    @WithDefault("2m")
    Duration idleCursor();
  }

  interface Spark {
    Optional<String> master();

    Optional<Path> home();

    Optional<Duration> patience();

    Optional<MemorySize> memory();

    Optional<MemorySize> minBytes();

    Optional<MemorySize> taskBytes();

    Optional<MemorySize> broadcastBytes();

    Optional<MemorySize> resultBytes();
  }

  interface Offload {
    OptionalLong minRows();

    Optional<Set<OffloadDecision.Operator>> operators();

    Optional<Boolean> estimatedRows();

    Optional<Boolean> unknownRows();

    Optional<OffloadSettings.Choice> aggregate();

    Optional<OffloadSettings.Choice> join();

    Optional<Boolean> all();
  }
}
