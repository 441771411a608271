package dev.isinglass.plugin;

import dev.isinglass.plugin.derive.Derivation;
import java.util.List;

/// A plugin's functions in memory.
///
/// @param holders the catalogs that list it; the last one closes the plugin and its class loader
record LoadedPlugin(
    PluginId id,
    String description,
    List<InstalledFunction> functions,
    ContextLoader loader,
    Shared holders) {
  /// Its code will run under the calling thread's context class loader.
  static LoadedPlugin of(
      PluginId id, String description, List<Derivation> functions, Runnable close) {
    ContextLoader loader = ContextLoader.current();
    return new LoadedPlugin(
        id,
        description,
        functions.stream().map(function -> new InstalledFunction(function, id, loader)).toList(),
        loader,
        new Shared(close));
  }
}
