package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.PluginInfo.TriedHook;
import dev.isinglass.plugin.PluginInfo.UnverifiedHook;
import dev.isinglass.sdk.Examination;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.Verification;
import dev.isinglass.sdk.Verifier;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Runs the SDK's verifier over an uploaded plugin.
final class UploadCheck {
  record Findings(List<UnverifiedHook> unverified, List<TriedHook> tried) {}

  private UploadCheck() {}

  /// Tries the written hooks, and turns off those that hung.
  ///
  /// @param others whose functions the plugin's rules may call
  /// @throws IsinglassException `UNSOUND_HOOK`, with the counterexamples
  static Findings verify(LoadedPlugin plugin, List<LoadedPlugin> others) {
    List<ScalarFunction> written =
        plugin.functions().stream()
            .filter(installed -> !installed.hasDerivedHooks())
            .map(InstalledFunction::function)
            .toList();
    Verifier verifier =
        Verifier.standard()
            .knowing(
                Stream.concat(Stream.of(plugin), others.stream())
                    .flatMap(each -> each.functions().stream())
                    .filter(installed -> !written.contains(installed.function()))
                    .map(InstalledFunction::function)
                    .toList());
    // The verifier's threads inherit the loader.
    Examination examination = plugin.loader().call(() -> verifier.examine(written));
    Verification found = examination.verification();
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
    return new Findings(
        found.unverified().stream()
            .map(
                hook ->
                    new UnverifiedHook(hook.function().name(), hook.hook().label(), hook.reason()))
            .toList(),
        examination.efforts().stream().map(TriedHook::of).toList());
  }
}
