package dev.isinglass.plugin;

import java.time.Duration;
import java.util.Map;

/// How plugins are loaded.
///
/// @param settings by plugin name, what its `configure` receives
/// @param maxUnpackedBytes the most that a jar's entries may add up to
/// @param loadTimeout for a plugin's constructor, `configure` and `functions` together, and again
///     for its `close`
public record PluginOptions(
    Map<String, Map<String, String>> settings, long maxUnpackedBytes, Duration loadTimeout) {
  public static final PluginOptions DEFAULTS =
      new PluginOptions(Map.of(), 512L << 20, Duration.ofSeconds(10));

  public PluginOptions {
    settings = Map.copyOf(settings);
  }

  Map<String, String> settingsOf(String plugin) {
    return settings.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(plugin))
        .map(entry -> Map.copyOf(entry.getValue()))
        .findAny()
        .orElse(Map.of());
  }
}
