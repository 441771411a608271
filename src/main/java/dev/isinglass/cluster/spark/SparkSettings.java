package dev.isinglass.cluster.spark;

import com.google.common.net.HostAndPort;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/// Which Spark to use.
///
/// @param master as Spark spells it: `spark://HOST:PORT` or `local[N]`, for example
/// @param home an installation, with its `jars`
/// @param folder for the driver's classes and its log
/// @param patience how long the cluster may be without executors before queries stop waiting for it
public record SparkSettings(String master, Path home, Path folder, Duration patience) {
  public static final Duration USUAL_PATIENCE = Duration.ofSeconds(60);

  private static final String STANDALONE = "spark://";

  public SparkSettings {
    if (!Files.isDirectory(home.resolve("jars"))) {
      throw new IllegalArgumentException(
          home + " is no Spark installation, since it has no folder jars");
    }
    if (!master.matches(
        "local(\\[.+])?|local-cluster\\[.+]|yarn|k8s://.+|spark://[^/@]+:[0-9]{1,5}")) {
      // Not quoted, since it may hold a password.
      throw new IllegalArgumentException(
          "a Spark master is spark://HOST:PORT, local[N], yarn or k8s://URL");
    }
    var _ = addresses(master);
  }

  /// Those of standalone masters, unresolved; none for another kind.
  List<InetSocketAddress> addresses() {
    return addresses(master);
  }

  /// Whether the whole cluster is on this machine, so that the driver need listen nowhere else.
  boolean isLoopback() {
    return master.startsWith("local")
        || (!addresses().isEmpty()
            && addresses().stream()
                .allMatch(it -> it.getHostString().matches("localhost|127\\.[0-9.]+")));
  }

  /// Spark's own folder of settings.
  Path configuration() {
    String chosen = System.getenv("SPARK_CONF_DIR");
    return chosen == null ? home.resolve("conf") : Path.of(chosen);
  }

  /// As a class path names them.
  String jars() {
    return home.toAbsolutePath().resolve("jars") + File.separator + "*";
  }

  private static List<InetSocketAddress> addresses(String master) {
    return !master.startsWith(STANDALONE)
        ? List.of()
        : Stream.of(master.substring(STANDALONE.length()).split(","))
            .map(address -> HostAndPort.fromString(address).withDefaultPort(7077))
            .map(
                address -> InetSocketAddress.createUnresolved(address.getHost(), address.getPort()))
            .toList();
  }
}
