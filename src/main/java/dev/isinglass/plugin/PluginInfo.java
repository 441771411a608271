package dev.isinglass.plugin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A stored plugin, as the API shows it.
///
/// @param installedAt in ISO 8601
/// @param unverified the hooks that the verifier could not exercise at upload
/// @param error why the plugin did not load at the last start, in which case it has no functions
public record PluginInfo(
    String name,
    String version,
    String sha256,
    String description,
    String installedAt,
    List<FunctionInfo> functions,
    List<UnverifiedHook> unverified,
    @Nullable String error) {
  public record UnverifiedHook(String function, String hook, String reason) {}
}
