package dev.isinglass.plugin;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/// How plugins are loaded.
///
/// @param settings by plugin name, what its `configure` receives
/// @param maxUnpackedBytes the most that a jar's entries may add up to
/// @param loadTimeout for a plugin's constructor, `configure` and `functions` together, and again
///     for its `close`
/// @param deriveHooks whether a function with no hook gets them from its bytecode
public record PluginOptions(
    Map<String, Map<String, String>> settings,
    long maxUnpackedBytes,
    Duration loadTimeout,
    boolean deriveHooks) {
  public static final PluginOptions DEFAULTS =
      new PluginOptions(Map.of(), 512L << 20, Duration.ofSeconds(10));

  public PluginOptions {
    settings = Map.copyOf(settings);
  }

  /// With hooks derived.
  public PluginOptions(
      Map<String, Map<String, String>> settings, long maxUnpackedBytes, Duration loadTimeout) {
    this(settings, maxUnpackedBytes, loadTimeout, true);
  }

  /// Configuration cuts a name such as `com.acme` at its dot, and the environment turns `_` and `-`
  /// into dots too, so the name is sought at the start of the whole path.
  Map<String, String> settingsOf(String plugin) {
    String prefix = dotted(plugin) + ".";
    Map<String, String> own = new TreeMap<>();
    settings.forEach(
        (first, values) ->
            values.forEach(
                (rest, value) -> {
                  String path = first + "." + rest;
                  if (first.length() < prefix.length()
                      && dotted(path).regionMatches(true, 0, prefix, 0, prefix.length())) {
                    own.put(path.substring(prefix.length()), value);
                  }
                }));
    return Map.copyOf(own);
  }

  private static String dotted(String name) {
    return name.replace('_', '.').replace('-', '.');
  }
}
