package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.ImpliesContext;
import dev.isinglass.sdk.Interval;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Calls hooks so that none can fail or stall a query.
///
/// ```java
/// List<RowGroup> kept = HookGuard.run(guard -> prune(groups, guard));
/// ```
///
/// [#run] moves a whole analysis to another thread, once, and watches it; the calls inside cost a
/// few nanoseconds. When a hook hangs, its thread is given up and **the analysis starts again**, in
/// which that hook answers [HookAnswer.Failed]. So an analysis should return what it found rather
/// than record it as it goes. A given-up thread runs none of the analysis again, but for `finally`
/// blocks. A guard belongs to the thread that received it.
public final class HookGuard {
  /// How long one call of a hook may take.
  public static final Duration DEFAULT_LIMIT = Duration.ofSeconds(2);

  /// Time is counted in looks at the worker, so a pause of the whole JVM costs a hook one look.
  private static final int LOOKS_PER_LIMIT = 20;

  /// A hook that is slow in every call gets this many limits in all, and then sits out the run.
  private static final int LIMITS_PER_RUN = 3;

  private static final HookState GIVEN_UP = new HookState(Hooks.Kind.BOUNDS);
  private static final ThreadLocal<@Nullable HookGuard> CURRENT = new ThreadLocal<>();

  private final Set<HookState> tooSlow;
  private final AtomicReference<@Nullable HookState> running = new AtomicReference<>();
  /// Written before `running` and read after it, which publishes it.
  private long calls;

  private HookGuard(Set<HookState> tooSlow) {
    this.tooSlow = Set.copyOf(tooSlow);
  }

  /// Runs `analysis` with [#DEFAULT_LIMIT].
  public static <T extends @Nullable Object> T run(Function<HookGuard, T> analysis) {
    return run(DEFAULT_LIMIT, analysis);
  }

  /// Runs `analysis` until it ends with no hook hanging, and passes on whatever it throws itself.
  /// Inside another run it is a plain call. An interrupt gives `CANCELLED`.
  public static <T extends @Nullable Object> T run(
      Duration limit, Function<HookGuard, T> analysis) {
    HookGuard outer = CURRENT.get();
    if (outer != null) {
      return analysis.apply(outer);
    }
    Set<HookState> tooSlow = new HashSet<>();
    while (true) {
      HookGuard guard = new HookGuard(tooSlow);
      Future<T> attempt = PluginThreads.submit(() -> guard.enter(analysis));
      try {
        HookState culprit = guard.watch(attempt, limit);
        if (culprit == null) {
          return attempt.get();
        }
        tooSlow.add(culprit);
      } catch (ExecutionException failure) {
        throw PluginThreads.unwrap(failure);
      } catch (InterruptedException interrupt) {
        guard.running.set(GIVEN_UP);
        Thread.currentThread().interrupt();
        throw new IsinglassException(ErrorCode.CANCELLED, "The query was cancelled");
      } finally {
        attempt.cancel(true);
      }
    }
  }

  public HookAnswer<Implication> implies(
      InstalledFunction function, List<Expr> arguments, ImpliesContext context) {
    ImpliesContext server = ContextLoader.current().around(context);
    return ask(function, Hooks.Kind.IMPLIES, hooks -> hooks.implies(arguments, server));
  }

  public HookAnswer<Interval> bounds(InstalledFunction function, List<Interval> arguments) {
    return ask(function, Hooks.Kind.BOUNDS, hooks -> hooks.bounds(arguments));
  }

  /// One interval per argument; if one of them is empty, no row gives such an output.
  public HookAnswer<List<Interval>> propagate(
      InstalledFunction function, Interval output, List<Interval> arguments) {
    return ask(function, Hooks.Kind.PROPAGATE, hooks -> hooks.propagate(output, arguments));
  }

  private <T extends @Nullable Object> T enter(Function<HookGuard, T> analysis) {
    CURRENT.set(this);
    try {
      return analysis.apply(this);
    } finally {
      CURRENT.remove();
    }
  }

  private <T> HookAnswer<T> ask(
      InstalledFunction function, Hooks.Kind kind, Function<Hooks, Optional<T>> question) {
    if (!function.has(kind)) {
      return new HookAnswer.None<>("no " + kind.label() + " hook");
    }
    HookState hook = function.state(kind);
    String disabled = hook.disabledBecause();
    if (disabled != null) {
      return new HookAnswer.Failed<>(disabled);
    }
    if (tooSlow.contains(hook)) {
      return new HookAnswer.Failed<>("the " + kind.label() + " hook took too long in this query");
    }
    calls++;
    HookState caller = running.get();
    move(caller, hook);
    try {
      Optional<T> answer =
          function.loader().call(() -> question.apply(Hooks.hooksOf(function.function())));
      return answer.isPresent()
          ? new HookAnswer.Given<>(answer.get())
          : new HookAnswer.None<>("the " + kind.label() + " hook gave no answer");
    } catch (Throwable failure) {
      return new HookAnswer.Failed<>(
          "the " + kind.label() + " hook failed: " + Failures.describe(failure));
    } finally {
      move(hook, caller);
    }
  }

  private void move(@Nullable HookState from, @Nullable HookState to) {
    if (GIVEN_UP.equals(from) || !running.compareAndSet(from, to)) {
      throw new GivenUp();
    }
  }

  /// Waits for the attempt to end, or returns the hook in which it was given up.
  private @Nullable HookState watch(Future<?> attempt, Duration limit)
      throws InterruptedException, ExecutionException {
    Map<HookState, Integer> looksPerHook = new HashMap<>();
    long lastCall = -1;
    int looksAtCall = 0;
    while (!endsWithin(attempt, limit.dividedBy(LOOKS_PER_LIMIT))) {
      HookState hook = running.get();
      if (hook == null) {
        continue;
      }
      long call = calls;
      looksAtCall = call == lastCall ? looksAtCall + 1 : 0;
      lastCall = call;
      boolean hung = looksAtCall >= LOOKS_PER_LIMIT;
      boolean slow = looksPerHook.merge(hook, 1, Integer::sum) > LOOKS_PER_LIMIT * LIMITS_PER_RUN;
      if ((hung || slow) && running.compareAndSet(hook, GIVEN_UP)) {
        if (hung) {
          hook.timedOut();
        }
        return hook;
      }
    }
    return null;
  }

  private static boolean endsWithin(Future<?> attempt, Duration wait)
      throws InterruptedException, ExecutionException {
    try {
      attempt.get(wait.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException stillRunning) {
      return false;
    }
  }

  /// Unwinds a thread whose hook came back after the analysis had moved on without it.
  private static final class GivenUp extends Error {
    private static final long serialVersionUID = 1;

    GivenUp() {
      super("The analysis was given up", null, false, false);
    }
  }
}
