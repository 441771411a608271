package dev.isinglass.engine;

import com.sun.management.OperatingSystemMXBean;
import dev.isinglass.cluster.ClusterSettings;
import dev.isinglass.cluster.Transport;
import dev.isinglass.offload.OffloadSettings;
import dev.isinglass.offload.device.Device;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.plan.Phase;
import dev.isinglass.plan.Planner;
import dev.isinglass.plugin.PluginOptions;
import dev.isinglass.report.Decisions;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.file.FileStore;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// The settings of an [Engine], each with a default.
public final class EngineBuilder {
  final Path stateFolder;
  long memoryLimit = defaultMemoryLimit();
  Duration keepMemory = Duration.ofSeconds(30);
  int threads = Runtime.getRuntime().availableProcessors();
  QueryLimits limits = QueryLimits.DEFAULT;
  CatalogSettings catalog = CatalogSettings.DEFAULT;
  PluginOptions plugins = PluginOptions.DEFAULTS;
  OffloadSettings offload = OffloadSettings.DEFAULT;
  List<Phase> phases = Planner.STANDARD.phases();
  FileStore store;
  @Nullable Transport transport;
  ClusterSettings cluster = ClusterSettings.DEFAULT;
  @Nullable List<Device> devices;
  @Nullable BiFunction<QueryOptions, Decisions, OffloadRule> offloadRules;

  EngineBuilder(FileStore store, Path stateFolder) {
    this.store = store;
    this.stateFolder = stateFolder;
  }

  /// Half of the machine's memory, or of its container's.
  public static long defaultMemoryLimit() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        / 2;
  }

  /// The bytes that all queries together may hold.
  public EngineBuilder memoryLimit(long bytes) {
    memoryLimit = bytes;
    return this;
  }

  /// Memory kept for reuse is freed once no query has run for between this and twice this.
  public EngineBuilder keepMemory(Duration idle) {
    if (idle.toMillis() < 1) {
      throw new IllegalArgumentException("Memory is kept for at least 1 ms, not " + idle);
    }
    keepMemory = idle;
    return this;
  }

  public EngineBuilder threads(int count) {
    threads = count;
    return this;
  }

  public EngineBuilder limits(QueryLimits bounds) {
    limits = bounds;
    return this;
  }

  public EngineBuilder catalog(CatalogSettings settings) {
    catalog = settings;
    return this;
  }

  /// Reads the data from a store, such as a bucket, instead of the data folder. The engine closes
  /// it.
  public EngineBuilder store(FileStore files) {
    store = files;
    return this;
  }

  public EngineBuilder plugins(PluginOptions options) {
    plugins = options;
    return this;
  }

  public EngineBuilder offload(OffloadSettings settings) {
    offload = settings;
    return this;
  }

  /// Uses these devices, the best first, instead of discovering the machine's.
  public EngineBuilder devices(List<Device> candidates) {
    devices = List.copyOf(candidates);
    return this;
  }

  /// Replaces the offload rule by one made for each query.
  public EngineBuilder offloadRule(BiFunction<QueryOptions, Decisions, OffloadRule> rules) {
    offloadRules = rules;
    return this;
  }

  /// Sends large queries to a cluster. The engine closes the transport.
  public EngineBuilder cluster(Transport way, ClusterSettings settings) {
    transport = way;
    cluster = settings;
    return this;
  }

  /// The planner's phases, in order.
  public List<Phase> phases() {
    return phases;
  }

  public EngineBuilder phases(List<Phase> replacement) {
    phases = List.copyOf(replacement);
    return this;
  }

  /// Adds a phase, such as one of [Phase#rules], directly after the one of this name.
  public EngineBuilder addPhaseAfter(String name, Phase phase) {
    List<String> names = phases.stream().map(Phase::name).toList();
    if (!names.contains(name)) {
      throw new IllegalArgumentException("No phase is named '" + name + "'; there are " + names);
    }
    List<Phase> extended = new ArrayList<>(phases);
    extended.add(names.indexOf(name) + 1, phase);
    return phases(extended);
  }

  public Engine build() {
    return new Engine(this);
  }
}
