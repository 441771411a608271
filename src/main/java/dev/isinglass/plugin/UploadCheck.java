package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.PluginInfo.UnverifiedHook;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.Verification;
import dev.isinglass.sdk.Verifier;
import java.util.List;
import java.util.stream.Collectors;

/// Runs the SDK's verifier over an uploaded plugin.
final class UploadCheck {
  private UploadCheck() {}

  /// Returns the hooks that could not be tried, and turns off those that hung.
  ///
  /// @param others whose functions the plugin's rules may call
  /// @throws IsinglassException `UNSOUND_HOOK`, with the counterexamples
  static List<UnverifiedHook> verify(LoadedPlugin plugin, List<LoadedPlugin> others) {
    Verifier verifier = Verifier.standard().knowing(functionsOf(others));
    // The verifier's threads inherit the loader.
    Verification found = plugin.loader().call(() -> verifier.verify(functionsOf(List.of(plugin))));
    if (!found.counterexamples().isEmpty()) {
      throw new IsinglassException(
          ErrorCode.UNSOUND_HOOK,
          found.counterexamples().stream().map(Object::toString).collect(Collectors.joining("; ")));
    }
    for (Verification.Unverified hook : found.unverified()) {
      plugin.functions().stream()
          .filter(installed -> hook.hung() && installed.function().equals(hook.function()))
          .forEach(installed -> installed.state(hook.hook()).timedOut());
    }
    return found.unverified().stream()
        .map(hook -> new UnverifiedHook(hook.function().name(), hook.hook().label(), hook.reason()))
        .toList();
  }

  private static List<ScalarFunction> functionsOf(List<LoadedPlugin> plugins) {
    return plugins.stream()
        .flatMap(plugin -> plugin.functions().stream())
        .map(InstalledFunction::function)
        .toList();
  }
}
