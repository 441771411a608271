package dev.isinglass.exec.index;

import static dev.isinglass.hooks.pair.PairCondition.MOST_AXES;
import static dev.isinglass.hooks.pair.PairCondition.UNKNOWN;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.BoxAnalysis;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.hooks.pair.PairCondition;
import java.time.Duration;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;

/// A join's [PairCondition], compiled once for all its workers.
final class IndexedCondition {
  /// A step of a search takes milliseconds. One that takes this long has met a hook that is slower
  /// than testing pairs, and the join does without hooks from then on.
  private static final Duration SLOWEST_STEP = Duration.ofSeconds(6);

  private final PairCondition pairs;
  private final BoxAnalysis analysis;
  private final int[] leftInTerms;
  private final int[] rightInTerms;
  private final Consumer<PluginBounds> outcomes;
  private volatile boolean asksHooks;

  /// @param outcomes is shown how the hooks fared in each step
  IndexedCondition(PairCondition pairs, Consumer<PluginBounds> outcomes) {
    Expr distance = Objects.requireNonNullElse(pairs.distance(), Expr.TRUE);
    this.pairs = pairs;
    this.analysis = new BoxAnalysis(pairs.terms(), distance);
    this.asksHooks = analysis.asksHooks();
    this.outcomes = outcomes;
    BitSet read = Exprs.columns(distance);
    pairs.terms().forEach(term -> read.or(Exprs.columns(term)));
    this.leftInTerms = read.get(0, MOST_AXES).stream().toArray();
    this.rightInTerms = read.get(MOST_AXES, UNKNOWN).stream().toArray();
  }

  PairCondition pairs() {
    return pairs;
  }

  BoxAnalysis analysis() {
    return analysis;
  }

  /// The left axes that the terms or the distance read.
  int[] leftInTerms() {
    return leftInTerms;
  }

  int[] rightInTerms() {
    return rightInTerms;
  }

  /// Runs one step of a search under the hooks' watchdog. If a hook hangs the step is started
  /// again, so wherever it asks a question it must be in a state from which it can.
  void ask(Points right, Consumer<Inquiry> step) {
    long start = System.nanoTime();
    outcomes.accept(
        PluginBounds.run(
            asksHooks,
            hooks -> {
              step.accept(new Inquiry(this, right, hooks));
              return hooks;
            }));
    if (System.nanoTime() - start > SLOWEST_STEP.toNanos()) {
      asksHooks = false;
    }
  }
}
