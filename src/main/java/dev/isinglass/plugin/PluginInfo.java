package dev.isinglass.plugin;

import dev.isinglass.sdk.Examination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A stored plugin, as the API shows it.
///
/// @param installedAt in ISO 8601
/// @param unverified the hooks that the verifier could not exercise at upload
/// @param error why the plugin did not load at the last start, in which case it has no functions
/// @param tried how far the verifier put each hook to the test
public record PluginInfo(
    String name,
    String version,
    String sha256,
    String description,
    String installedAt,
    List<FunctionInfo> functions,
    List<UnverifiedHook> unverified,
    @Nullable String error,
    List<TriedHook> tried) {
  public record UnverifiedHook(String function, String hook, String reason) {}

  /// What the verifier did with one hook.
  ///
  /// @param asked how often the hook was called
  /// @param claims how many of its answers excluded something and were compared with real results
  public record TriedHook(String function, String hook, int asked, int claims) {
    static TriedHook of(Examination.Effort effort) {
      return new TriedHook(
          effort.function().name(), effort.hook().label(), effort.asked(), effort.claims());
    }
  }
}
