package dev.isinglass.plugin;

import static dev.isinglass.sdk.SqlType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.BoundsHook;
import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class HookGuardTest {
  private static final List<Interval> ONE = List.of(Interval.point(1.0));

  private static ScalarFunction.Builder unary() {
    return ScalarFunction.named("f").args(DOUBLE).returns(DOUBLE);
  }

  private static InstalledFunction install(ScalarFunction.Builder builder) {
    return Functions.ofFunctions(builder.ofDouble(x -> x)).lookup("F").getFirst();
  }

  private static HookAnswer<Interval> ask(BoundsHook hook) {
    InstalledFunction function = install(unary().bounds(hook));
    return HookGuard.run(guard -> guard.bounds(function, ONE));
  }

  private static void assertFailed(HookAnswer<?> answer, String reason) {
    assertThat(answer).isInstanceOf(HookAnswer.Failed.class).asString().contains(reason);
  }

  @Test
  void anAnswerOrItsLackIsPassedOn() {
    assertThat(ask(args -> Optional.of(args.getFirst())).toOptional()).contains(ONE.getFirst());
    assertThat(ask(_ -> Optional.empty())).isInstanceOf(HookAnswer.None.class);
  }

  @Test
  @SuppressWarnings("NullOptional")
  void errorsAndNonsenseBecomeReasons() {
    assertFailed(
        ask(
            _ -> {
              throw new OutOfMemoryError("pretend");
            }),
        "OutOfMemoryError: pretend");
    assertFailed(ask(_ -> null), "returned null");
    assertFailed(ask(_ -> Optional.of(Interval.all(SqlType.DATE))), "do not mix");
    InstalledFunction odd =
        install(
            unary()
                .propagate((_, _) -> Optional.of(List.of()))
                .implies(_ -> Implication.exact(Expr.column("secret", DOUBLE))));
    assertFailed(
        HookGuard.run(guard -> guard.propagate(odd, ONE.getFirst(), ONE)), "0 intervals for 1");
    assertFailed(
        HookGuard.run(guard -> guard.implies(odd, List.of(Expr.literal(1.0)), _ -> true)),
        "not in the arguments");
  }

  @Test
  void aHungHookIsLeftBehindAndNeverCalledAgain() {
    Semaphore gate = new Semaphore(0);
    AtomicInteger calls = new AtomicInteger();
    AtomicInteger completions = new AtomicInteger();
    Semaphore exits = new Semaphore(0);
    InstalledFunction hanging =
        install(
            unary()
                .bounds(
                    _ -> {
                      calls.incrementAndGet();
                      gate.acquireUninterruptibly();
                      return Optional.empty();
                    }));
    HookAnswer<Interval> answer =
        HookGuard.run(
            Duration.ofMillis(200),
            guard -> {
              try {
                HookAnswer<Interval> bounds = guard.bounds(hanging, ONE);
                completions.incrementAndGet();
                return bounds;
              } finally {
                exits.release();
              }
            });
    assertFailed(answer, "timed out");
    assertFailed(HookGuard.run(guard -> guard.bounds(hanging, ONE)), "timed out");
    gate.release();
    exits.acquireUninterruptibly(2);
    assertThat(calls).hasValue(1);
    assertThat(completions).hasValue(1);
  }

  @Test
  void aHookThatIsSlowInEveryCallSitsOutOneRun() {
    InstalledFunction slow =
        install(
            unary()
                .bounds(
                    args -> {
                      LockSupport.parkNanos(1_000_000);
                      return Optional.of(args.getFirst());
                    }));
    HookAnswer<Interval> last =
        HookGuard.run(
            Duration.ofMillis(300),
            guard -> {
              HookAnswer<Interval> answer;
              do {
                answer = guard.bounds(slow, ONE);
              } while (answer instanceof HookAnswer.Given);
              return answer;
            });
    assertFailed(last, "too long in this query");
    assertThat(HookGuard.run(guard -> guard.bounds(slow, ONE)).toOptional()).isPresent();
  }

  @Test
  void theAnalysisKeepsItsOwnFailuresAndCanBeCancelled() {
    IsinglassException own = new IsinglassException(ErrorCode.LIMIT, "too deep");
    assertThatThrownBy(
            () ->
                HookGuard.run(
                    _ -> {
                      throw own;
                    }))
        .isSameAs(own);
    CompletableFuture<String> never = new CompletableFuture<>();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> HookGuard.run(_ -> never.join())).hasMessageContaining("cancelled");
    assertThat(Thread.interrupted()).isTrue();
    never.complete("done");
  }

  @Test
  void aBodyThatThrowsIsNamed() {
    ScalarFunction broken =
        ScalarFunction.named("broken")
            .returns(DOUBLE)
            .ofBatch(
                (_, _, _, _) -> {
                  throw new AssertionError("no");
                });
    InstalledFunction installed = Functions.ofFunctions(broken).installed().getFirst();
    assertThatThrownBy(
            () -> installed.bind(Collections.emptyList()).evaluate(List.of(), null, 0, 1))
        .hasMessage("Function broken of plugin embedded failed: AssertionError: no")
        .extracting("code")
        .isEqualTo(ErrorCode.PLUGIN_FAILED);
  }
}
