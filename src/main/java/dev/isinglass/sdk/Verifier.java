package dev.isinglass.sdk;

import dev.isinglass.sdk.Verification.Counterexample;
import dev.isinglass.sdk.Verification.Unverified;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;

/**
 * Compares hooks with their functions' real results, on edge and random arguments, around the
 * samples, and wherever a hook has answered. The server runs it at upload; run it first in a unit
 * test:
 *
 * <pre>{@code
 * Verifier.assertSound(new MyPlugin());
 * }</pre>
 *
 * <p>It finds errors and proves nothing. A hook that throws or hangs makes no claim, and so is
 * unverified rather than wrong. The same seed tries the same arguments in the same order.
 */
public final class Verifier {
  private static final Duration HANG = Duration.ofSeconds(2);

  private final long seed;
  private final int trials;
  private final Duration timeLimit;
  private final List<ScalarFunction> others;

  private Verifier(long seed, int trials, Duration timeLimit, List<ScalarFunction> others) {
    this.seed = seed;
    this.trials = trials;
    this.timeLimit = timeLimit;
    this.others = others;
  }

  /** The verifier as the server runs it: 4,000 trials of each hook, within 10 seconds in all. */
  public static Verifier standard() {
    return new Verifier(1, 4_000, Duration.ofSeconds(10), List.of());
  }

  /** Throws an {@link AssertionError} that shows any counterexamples in the plugin. */
  public static Verification assertSound(Plugin plugin) {
    return assertSound(plugin.functions().toArray(new ScalarFunction[0]));
  }

  /** Throws an {@link AssertionError} that shows any counterexamples in the functions. */
  public static Verification assertSound(ScalarFunction... functions) {
    Verification verification = standard().verify(List.of(functions));
    if (!verification.counterexamples().isEmpty()) {
      throw new AssertionError(
          verification.counterexamples().stream()
              .map(Counterexample::toString)
              .collect(Collectors.joining("\n")));
    }
    return verification;
  }

  /** A verifier that tries other arguments. */
  public Verifier withSeed(long newSeed) {
    return new Verifier(newSeed, trials, timeLimit, others);
  }

  /** A verifier that makes so many trials of each hook, or until the time for all of them is up. */
  public Verifier withEffort(int callsPerHook, Duration totalTime) {
    return new Verifier(seed, callsPerHook, totalTime, others);
  }

  /** A verifier that can evaluate rules which call these functions of other plugins. */
  public Verifier knowing(List<ScalarFunction> functions) {
    return new Verifier(seed, trials, timeLimit, List.copyOf(functions));
  }

  /** Tries every hook of the functions. */
  public Verification verify(List<ScalarFunction> functions) {
    return examine(functions).verification();
  }

  /** As {@link #verify}, and counts the claims that were tried for each hook. */
  public Examination examine(List<ScalarFunction> functions) {
    List<ScalarFunction> known = new ArrayList<>(functions);
    known.addAll(others);
    List<HookTrials> checks = new ArrayList<>();
    for (ScalarFunction function : functions) {
      for (Hooks.Kind hook : Hooks.Kind.values()) {
        if (function.hooks().has(hook)) {
          checks.add(new HookTrials(function, hook, seed, new RuleEvaluator(known)));
        }
      }
    }
    List<Counterexample> counterexamples = new ArrayList<>();
    List<Unverified> unverified = new ArrayList<>();
    long deadline = System.nanoTime() + timeLimit.toNanos();
    for (int index = 0; index < checks.size(); index++) {
      HookTrials check = checks.get(index);
      long share = (deadline - System.nanoTime()) / (checks.size() - index);
      boolean ended = share <= 0 || runFor(check, share);
      check
          .counterexample()
          .ifPresentOrElse(
              counterexamples::add, () -> check.unverified(ended).ifPresent(unverified::add));
    }
    return new Examination(
        new Verification(counterexamples, unverified),
        checks.stream().map(HookTrials::effort).toList());
  }

  /** Runs trials on a thread that can be left behind; false if it had to be. */
  private boolean runFor(HookTrials check, long nanos) {
    long deadline = System.nanoTime() + nanos;
    Thread thread = new Thread(() -> check.run(trials, deadline), "isinglass-verifier");
    thread.setDaemon(true);
    thread.start();
    try {
      int started;
      do {
        started = check.trialsStarted();
        thread.join(HANG.toMillis());
      } while (thread.isAlive() && check.trialsStarted() != started);
      return !thread.isAlive();
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The verifier was interrupted");
    } finally {
      check.stop();
      thread.interrupt();
    }
  }
}
