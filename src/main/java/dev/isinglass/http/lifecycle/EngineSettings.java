package dev.isinglass.http.lifecycle;

import dev.isinglass.cluster.ClusterSettings;
import dev.isinglass.cluster.spark.SparkSettings;
import dev.isinglass.cluster.spark.SparkTransport;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.EngineBuilder;
import dev.isinglass.engine.QueryLimits;
import dev.isinglass.http.settings.Settings;
import dev.isinglass.offload.OffloadSettings;
import dev.isinglass.plugin.PluginOptions;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.file.FileStore;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import java.nio.file.Path;
import java.util.Optional;

/// Lays the configuration over the engine's defaults.
final class EngineSettings {
  private EngineSettings() {}

  static EngineBuilder builder(Settings settings, FileStore data) {
    EngineBuilder builder =
        Engine.builder(data, settings.state())
            .limits(limits(settings))
            .catalog(catalog(settings))
            .plugins(plugins(settings))
            .offload(offload(settings.offload()));
    settings.memory().map(MemorySize::asLongValue).ifPresent(builder::memoryLimit);
    settings.keepMemory().ifPresent(builder::keepMemory);
    settings.threads().ifPresent(builder::threads);
    settings.spark().master().ifPresent(master -> useSpark(builder, master, settings));
    return builder;
  }

  private static QueryLimits limits(Settings settings) {
    Settings.Limits set = settings.limits();
    QueryLimits usual = QueryLimits.DEFAULT;
    return new QueryLimits(
        set.running().orElse(usual.running()),
        set.queued().orElse(usual.queued()),
        set.timeout().orElse(usual.timeout()),
        set.planning().orElse(usual.planning()),
        settings.history().orElse(usual.history()),
        new SqlLimits(
            set.sqlLength().orElse(usual.sql().length()),
            set.nesting().orElse(usual.sql().nesting()),
            set.joins().orElse(usual.sql().joins())));
  }

  private static CatalogSettings catalog(Settings settings) {
    CatalogSettings usual = CatalogSettings.DEFAULT;
    long affordable = Math.min(usual.metadataCacheBytes(), Runtime.getRuntime().maxMemory() / 4);
    return new CatalogSettings(
        settings.ignoredNames().orElse(usual.ignoredNames()),
        settings.metadataCache().map(MemorySize::asLongValue).orElse(affordable),
        settings.state(),
        settings.freshness().orElse(null));
  }

  private static PluginOptions plugins(Settings settings) {
    PluginOptions usual = PluginOptions.DEFAULTS;
    return new PluginOptions(
        settings.plugins(),
        settings
            .limits()
            .unpackedJar()
            .map(MemorySize::asLongValue)
            .orElse(usual.maxUnpackedBytes()),
        settings.limits().pluginLoad().orElse(usual.loadTimeout()),
        settings.deriveHooks());
  }

  private static OffloadSettings offload(Settings.Offload set) {
    OffloadSettings usual = OffloadSettings.DEFAULT;
    return new OffloadSettings(
        set.minRows().orElse(usual.minRows()),
        set.operators().orElse(usual.operators()),
        set.estimatedRows().orElse(usual.estimatedRows()),
        set.unknownRows().orElse(usual.unknownRows()),
        set.aggregate().orElse(usual.aggregate()),
        set.join().orElse(usual.join()),
        set.all().orElse(usual.all()));
  }

  private static void useSpark(EngineBuilder builder, String master, Settings settings) {
    Settings.Spark set = settings.spark();
    Path home =
        set.home()
            .or(
                () ->
                    Optional.ofNullable(System.getenv("SPARK_HOME"))
                        .filter(it -> !it.isEmpty())
                        .map(Path::of))
            .orElseThrow(
                () ->
                    new ConfigurationException(
                        "--spark needs SPARK_HOME. To try it: export SPARK_HOME=$(./isinglass spark-home)"));
    ClusterSettings usual = ClusterSettings.DEFAULT;
    ClusterSettings sizes =
        new ClusterSettings(
            set.minBytes().map(MemorySize::asLongValue).orElse(usual.minBytes()),
            set.taskBytes().map(MemorySize::asLongValue).orElse(usual.taskBytes()),
            set.broadcastBytes().map(MemorySize::asLongValue).orElse(usual.broadcastBytes()),
            set.resultBytes().map(MemorySize::asLongValue).orElse(usual.resultBytes()),
            set.memory().map(MemorySize::asLongValue).orElse(usual.memory()));
    SparkSettings spark =
        new SparkSettings(
            master,
            home,
            settings.state().resolve("spark"),
            set.patience().orElse(SparkSettings.USUAL_PATIENCE));
    builder.cluster(new SparkTransport(spark, sizes.memory()), sizes);
  }
}
