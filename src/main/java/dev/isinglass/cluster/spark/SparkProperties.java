package dev.isinglass.cluster.spark;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/// The driver's Spark properties: our defaults, then those of `spark-defaults.conf`, then what
/// cannot be otherwise.
final class SparkProperties {
  /// For the JVM of an executor itself, beside the engine's budget.
  private static final long JVM_OVERHEAD_MEGABYTES = 384;

  /// Plans and expressions are walked recursively.
  static final String STACK = "-Xss32m";

  private SparkProperties() {}

  /// @param memory the bytes that an executor's engine may hold off the heap
  static Map<String, String> of(SparkSettings settings, long memory, Path driverJar)
      throws IOException {
    Map<String, String> properties = new HashMap<>();
    properties.put("spark.app.name", "Isinglass");
    properties.put("spark.ui.enabled", "false");
    properties.put("spark.log.level", "WARN");
    properties.put("spark.executor.syncLogLevel.enabled", "true");
    properties.put("spark.scheduler.mode", "FAIR");
    properties.put("spark.locality.wait", "0");
    properties.put("spark.driver.memory", "1g");
    properties.put("spark.cleaner.periodicGC.interval", "1min");
    properties.put("spark.executor.memoryOverhead", (memory >> 20) + JVM_OVERHEAD_MEGABYTES + "m");
    // As the launcher has them: file names are not ASCII, and glibc does not hoard freed memory.
    properties.put("spark.executorEnv.LC_ALL", "C.UTF-8");
    properties.put("spark.executorEnv.MALLOC_ARENA_MAX", "4");
    if (settings.isLoopback()) {
      properties.put("spark.driver.host", "127.0.0.1");
      properties.put("spark.driver.bindAddress", "127.0.0.1");
    }
    Path file = settings.configuration().resolve("spark-defaults.conf");
    if (Files.exists(file)) {
      Properties written = new Properties();
      try (Reader reader = Files.newBufferedReader(file)) {
        written.load(reader);
      }
      written
          .stringPropertyNames()
          .forEach(name -> properties.put(name, written.getProperty(name).strip()));
    }
    properties.put("spark.master", settings.master());
    // The server bounds what is under way, and a job's sum says nothing of that.
    properties.put("spark.driver.maxResultSize", "0");
    properties.merge(
        "spark.jars", driverJar.toUri().toString(), (theirs, ours) -> theirs + "," + ours);
    properties.merge(
        "spark.executor.extraJavaOptions", STACK, (theirs, ours) -> ours + " " + theirs);
    return properties;
  }
}
