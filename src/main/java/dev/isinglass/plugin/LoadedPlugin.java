package dev.isinglass.plugin;

import dev.isinglass.plugin.derive.Derivation;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A plugin's functions in memory.
///
/// @param jar there for as long as the plugin has holders; null if it was handed over as an object
/// @param holders the catalogs that list it; the last one closes the plugin and its class loader
record LoadedPlugin(
    PluginId id,
    @Nullable Path jar,
    String description,
    List<InstalledFunction> functions,
    ContextLoader loader,
    Shared holders) {
  /// Its code will run under the calling thread's context class loader.
  static LoadedPlugin of(
      PluginId id,
      @Nullable Path jar,
      String description,
      List<Derivation> functions,
      Runnable close) {
    ContextLoader loader = ContextLoader.current();
    return new LoadedPlugin(
        id,
        jar,
        description,
        functions.stream().map(function -> new InstalledFunction(function, id, loader)).toList(),
        loader,
        new Shared(close));
  }
}
