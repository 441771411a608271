package dev.isinglass.plugin;

import dev.isinglass.sdk.ScalarFunction;
import java.util.List;

/// A plugin's functions in memory.
///
/// @param holders the catalogs that list it; the last one closes the plugin and its class loader
record LoadedPlugin(
    PluginId id, String description, List<InstalledFunction> functions, Shared holders) {
  static LoadedPlugin of(
      PluginId id, String description, List<ScalarFunction> functions, Runnable close) {
    return new LoadedPlugin(
        id,
        description,
        functions.stream().map(function -> new InstalledFunction(function, id)).toList(),
        new Shared(close));
  }
}
