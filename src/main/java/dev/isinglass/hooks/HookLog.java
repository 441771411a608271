package dev.isinglass.hooks;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.SqlText;
import dev.isinglass.plugin.HookAnswer;
import dev.isinglass.report.HookDecision;
import dev.isinglass.report.HookDecision.Outcome;
import dev.isinglass.sdk.Hooks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/// The decisions about plugin calls that one rewrite has made so far.
final class HookLog {
  private record Entry(Expr.Call call, HookDecision decision) {}

  private final IntFunction<String> names;
  private final Runnable checkpoint;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<Expr.Call> covered = new HashSet<>();

  HookLog(IntFunction<String> names, Runnable checkpoint) {
    this.names = names;
    this.checkpoint = checkpoint;
  }

  IntFunction<String> names() {
    return names;
  }

  void derived(Expr.Call call, Hooks.Kind hook, Outcome outcome, Expr predicate) {
    add(
        call,
        new HookDecision(
            PluginFunction.of(call).name(),
            hook.label(),
            outcome,
            SqlText.of(predicate, names),
            null,
            PluginFunction.of(call).hasDerivedHooks()));
  }

  void declined(Expr.Call call, Hooks.Kind hook, Outcome outcome, String reason) {
    add(
        call,
        new HookDecision(
            PluginFunction.of(call).name(),
            hook.label(),
            outcome,
            null,
            reason,
            PluginFunction.of(call).hasDerivedHooks()));
  }

  /// The hook's answer; if there is none, the reason is recorded.
  <T> Optional<T> unwrap(Expr.Call call, Hooks.Kind hook, HookAnswer<T> answer) {
    checkpoint.run();
    switch (answer) {
      case HookAnswer.Given<T> _ -> {}
      case HookAnswer.None<T>(String reason) -> declined(call, hook, Outcome.NONE, reason);
      case HookAnswer.Failed<T>(String reason) -> declined(call, hook, Outcome.FAILED, reason);
    }
    return answer.toOptional();
  }

  boolean covers(Expr.Call call) {
    return covered.contains(call);
  }

  /// A point to [#withdraw] from.
  int mark() {
    return entries.size();
  }

  /// Takes back the conditions that were derived since the mark.
  void withdraw(int mark, String reason) {
    entries
        .subList(mark, entries.size())
        .replaceAll(
            entry -> {
              HookDecision old = entry.decision();
              boolean condition =
                  old.outcome() == Outcome.NECESSARY || old.outcome() == Outcome.RANGE;
              return condition
                  ? new Entry(
                      entry.call(),
                      new HookDecision(
                          old.function(), old.hook(), Outcome.NONE, null, reason, old.derived()))
                  : entry;
            });
  }

  List<HookDecision> takeDecisions() {
    List<HookDecision> taken = entries.stream().map(Entry::decision).distinct().toList();
    entries.clear();
    return taken;
  }

  private void add(Expr.Call call, HookDecision decision) {
    entries.add(new Entry(call, decision));
    covered.add(call);
  }
}
