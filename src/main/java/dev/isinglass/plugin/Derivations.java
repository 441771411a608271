package dev.isinglass.plugin;

import dev.isinglass.plugin.derive.Derivation;
import dev.isinglass.plugin.derive.HookDeriver;
import dev.isinglass.sdk.Examination;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.Verifier;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/// Derives a plugin's missing hooks as it loads, and has the verifier try them. They are sound by
/// their making, so the trial is brief, and a counterexample drops the hooks and not the plugin.
final class Derivations {
  private static final System.Logger LOG = System.getLogger(Derivations.class.getName());
  private static final Verifier BRIEF = Verifier.standard().withEffort(200, Duration.ofMillis(300));

  private Derivations() {}

  static List<Derivation> of(List<ScalarFunction> functions, PluginClassLoader loader) {
    HookDeriver deriver = new HookDeriver(loader);
    List<Derivation> drafts = functions.stream().map(deriver::derive).toList();
    Examination found =
        BRIEF.examine(
            drafts.stream().filter(Derivation::derived).map(Derivation::function).toList());
    return IntStream.range(0, drafts.size())
        .mapToObj(index -> judged(functions.get(index), drafts.get(index), found))
        .toList();
  }

  static List<Derivation> off(List<ScalarFunction> functions) {
    return functions.stream()
        .map(
            function ->
                HookDeriver.hasHook(function)
                    ? Derivation.asWritten(function)
                    : Derivation.prevented(function, "isinglass.derive-hooks is false"))
        .toList();
  }

  private static Derivation judged(ScalarFunction written, Derivation draft, Examination found) {
    ScalarFunction function = draft.function();
    for (var counterexample : found.verification().counterexamples()) {
      if (counterexample.function().equals(function)) {
        LOG.log(Level.WARNING, "Derived hooks were dropped: {0}", counterexample);
        return Derivation.prevented(written, "the verifier found that " + counterexample);
      }
    }
    return new Derivation(
        function,
        draft.derived(),
        draft.obstacle(),
        found.efforts().stream().filter(effort -> effort.function().equals(function)).toList());
  }
}
