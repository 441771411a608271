package dev.isinglass.sdk;

import dev.isinglass.sdk.Verification.Counterexample;
import dev.isinglass.sdk.Verification.Unverified;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The search for a counterexample to one hook. One thread runs it while another watches. */
final class HookTrials {
  private static final int ROWS_PER_TRIAL = 3;
  private static final int SIMPLE_TRIALS = 50;

  /** Arguments, and what the body made of them. */
  private record Call(List<@Nullable Object> row, @Nullable Object result) {}

  private final ScalarFunction function;
  private final Hooks.Kind hook;
  private final Arguments arguments;
  private final Neighbourhoods neighbourhoods;
  private final RuleEvaluator evaluator;
  private final AtomicInteger asked = new AtomicInteger();
  private final AtomicInteger claims = new AtomicInteger();

  /** Whether the answer at hand excludes something, and is still to be counted. */
  private boolean uncounted;

  private volatile int trialsStarted;
  private volatile boolean stopped;
  private volatile boolean inHook;
  private volatile boolean exercised;
  private volatile String obstacle = "no arguments tried made it claim anything; declare a sample";
  private volatile @Nullable Counterexample counterexample;

  HookTrials(ScalarFunction function, Hooks.Kind hook, long seed, RuleEvaluator evaluator) {
    this.function = function;
    this.hook = hook;
    this.evaluator = evaluator;
    arguments = new Arguments(function, seed);
    neighbourhoods = new Neighbourhoods(function, seed);
  }

  void run(int trials, long deadline) {
    for (int trial = 1; trial <= trials && !stopped && counterexample == null; trial++) {
      trialsStarted = trial;
      try {
        // The first trials are of small values, so that a counterexample tends to read easily.
        boolean local = trial > SIMPLE_TRIALS && trial % 2 == 0 && !neighbourhoods.isEmpty();
        if (hook == Hooks.Kind.IMPLIES) {
          tryImplies(local ? neighbourhoods.row() : arguments.row());
        } else {
          tryBox(local ? callsOf(neighbourhoods.box()) : nearbyCalls(), !local);
        }
      } catch (RuntimeException | Error failure) {
        obstacle = "it failed with " + failure;
      }
      if (System.nanoTime() - deadline > 0) {
        return;
      }
    }
  }

  void stop() {
    stopped = true;
  }

  int trialsStarted() {
    return trialsStarted;
  }

  Examination.Effort effort() {
    return new Examination.Effort(function, hook, asked.get(), claims.get());
  }

  Optional<Counterexample> counterexample() {
    return Optional.ofNullable(counterexample);
  }

  Optional<Unverified> unverified(boolean ended) {
    if (!ended) {
      String reason = inHook ? "it timed out" : "the function's body timed out";
      return Optional.of(new Unverified(function, hook, reason, inHook));
    }
    String reason = trialsStarted == 0 ? "the verifier's time ran out" : obstacle;
    return exercised
        ? Optional.empty()
        : Optional.of(new Unverified(function, hook, reason, false));
  }

  private void tryBox(List<Call> calls, boolean mayLoosen) {
    if (calls.isEmpty()) {
      return;
    }
    List<Interval> box = boxAround(calls, mayLoosen && arguments.below(3) == 0);
    if (hook == Hooks.Kind.BOUNDS) {
      tryBounds(calls, box);
    } else {
      tryPropagate(calls, box);
    }
  }

  private void tryBounds(List<Call> calls, List<Interval> box) {
    ask(calls.get(0), () -> function.hooks().bounds(box))
        .ifPresent(
            bounds -> {
              uncounted = !bounds.encloses(Interval.all(function.returnType()).values());
              for (Call call : calls) {
                judge(
                    call,
                    bounds.contains(call.result()),
                    () -> "claims " + bounds + " for arguments in " + Text.list(box, ", "));
              }
            });
  }

  private void tryPropagate(List<Call> calls, List<Interval> box) {
    Interval output =
        arguments.loosen(Interval.point(function.returnType(), calls.get(0).result()));
    Optional<List<Interval>> answer =
        ask(calls.get(0), () -> function.hooks().propagate(output, box));
    if (answer.isEmpty()) {
      return;
    }
    List<Interval> claimed = answer.get();
    claimed.forEach(arguments::noteEnds);
    for (int index = 0; index < box.size(); index++) {
      uncounted |= !claimed.get(index).encloses(box.get(index).values());
    }
    for (Call call : calls) {
      if (output.contains(call.result())) {
        boolean kept = true;
        for (int index = 0; index < claimed.size(); index++) {
          kept &= claimed.get(index).contains(call.row().get(index));
        }
        judge(
            call,
            kept,
            () -> "claims that " + output + " needs arguments in " + Text.list(claimed, ", "));
      }
    }
  }

  private void tryImplies(List<@Nullable Object> first) {
    List<@Nullable Object> constants = arguments.someOf(first);
    List<Expr> expressions = new ArrayList<>();
    for (int index = 0; index < first.size(); index++) {
      SqlType type = function.argumentType(index);
      expressions.add(
          constants.get(index) == null
              ? new Expr.Column(index, function.argumentName(index), type)
              : Expr.literal(type, constants.get(index)));
    }
    BatchBody body = function.bind(constants);
    Optional<Call> firstCall = call(body, first);
    if (firstCall.isEmpty()) {
      return;
    }
    Optional<Implication> rule =
        ask(firstCall.get(), () -> function.hooks().implies(expressions, name -> true));
    if (rule.isEmpty()) {
      return;
    }
    uncounted = true;
    arguments.noteLiterals(rule.get().expression());
    judgeRule(rule.get(), firstCall.get());
    for (int attempt = 1; attempt < ROWS_PER_TRIAL; attempt++) {
      call(body, arguments.vary(first, constants)).ifPresent(call -> judgeRule(rule.get(), call));
    }
  }

  private void judgeRule(Implication rule, Call call) {
    boolean exact = rule instanceof Implication.Exact;
    if (!exact && !Boolean.TRUE.equals(call.result())) {
      return;
    }
    Supplier<String> claim =
        () -> (exact ? "claims that it equals " : "claims that it needs ") + rule.expression();
    try {
      Object value = evaluator.evaluate(rule.expression(), call.row());
      judge(
          call,
          RuleEvaluator.same(value, call.result()),
          () -> claim.get() + ", which is " + Text.ofValue(value));
    } catch (ArithmeticException failure) {
      judge(call, false, () -> claim.get() + ", which fails: " + failure.getMessage());
    } catch (UnsupportedOperationException unknown) {
      obstacle = String.valueOf(unknown.getMessage());
    }
  }

  /** A few calls with related arguments, less those that the body refuses. */
  private List<Call> nearbyCalls() {
    List<@Nullable Object> first = arguments.row();
    List<@Nullable Object> constants =
        function.argumentTypes().size() > 1 ? arguments.someOf(first) : nothingOf(first);
    BatchBody body = function.bind(constants);
    List<Call> calls = new ArrayList<>();
    call(body, first).ifPresent(calls::add);
    for (int more = arguments.below(ROWS_PER_TRIAL); more > 0; more--) {
      call(body, arguments.vary(first, constants)).ifPresent(calls::add);
    }
    return calls;
  }

  private List<Call> callsOf(List<List<@Nullable Object>> rows) {
    BatchBody body = function.bind(nothingOf(rows.get(0)));
    return rows.stream().flatMap(row -> call(body, row).stream()).toList();
  }

  private static List<@Nullable Object> nothingOf(List<@Nullable Object> row) {
    return Collections.<@Nullable Object>nCopies(row.size(), null);
  }

  private List<Interval> boxAround(List<Call> calls, boolean loose) {
    List<Interval> box = new ArrayList<>();
    for (int index = 0; index < calls.get(0).row().size(); index++) {
      SqlType type = function.argumentType(index);
      Interval side = Interval.empty(type);
      for (Call call : calls) {
        side = side.hull(Interval.point(type, call.row().get(index)));
      }
      box.add(loose ? arguments.loosen(side) : side);
    }
    return box;
  }

  private Optional<Call> call(BatchBody body, List<@Nullable Object> row) {
    try {
      return Optional.of(new Call(row, function.evaluate(body, row)));
    } catch (RuntimeException refused) {
      return Optional.empty();
    }
  }

  private <T> Optional<T> ask(Call call, Supplier<Optional<T>> question) {
    asked.incrementAndGet();
    uncounted = false;
    inHook = !stopped;
    try {
      return question.get();
    } catch (ReversedBounds swapped) {
      judge(call, false, () -> "swaps its bounds: " + swapped.getMessage());
      return Optional.empty();
    } finally {
      // A hook that was left behind stays on record as the one that hung.
      inHook = stopped && inHook;
    }
  }

  private void judge(Call call, boolean holds, Supplier<String> claim) {
    // NULL for a NULL argument is the SDK's doing, and says nothing about the hook.
    if (function.isCalledOnNull() || !call.row().contains(null)) {
      exercised = true;
      if (uncounted) {
        uncounted = false;
        claims.incrementAndGet();
        neighbourhoods.remember(call.row());
      }
    }
    if (!holds && counterexample == null) {
      counterexample =
          new Counterexample(
              function,
              hook,
              Text.list(call.row(), ", "),
              Text.ofValue(call.result()),
              claim.get());
    }
  }
}
