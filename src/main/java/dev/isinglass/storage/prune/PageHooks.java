package dev.isinglass.storage.prune;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.report.HookDecision;
import dev.isinglass.storage.RowRange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;

/// One scan's way to the bounds hooks while it reads. Safe for many threads.
///
/// The hooks are asked as each row group is opened, so one that fails or is slow would be so again
/// and again. After the first failure, or once their time is used up, the scan goes on without
/// them.
public final class PageHooks {
  private record Asked(List<RowRange> rows, List<HookDecision> decisions) {}

  private static final long MOST_NANOS = Duration.ofSeconds(6).toNanos();

  private final Function<PluginBounds, List<HookDecision>> describe;
  private final Consumer<HookDecision> report;
  private final Runnable checkpoint;
  private final AtomicLong nanos = new AtomicLong();
  private volatile boolean asking;

  /// Hooks that are asked only if `asking` is true.
  ///
  /// @param describe says how the hooks of one analysis fared
  /// @param checkpoint called before each stretch of pages; it throws to stop
  public PageHooks(
      boolean asking,
      Function<PluginBounds, List<HookDecision>> describe,
      Consumer<HookDecision> report,
      Runnable checkpoint) {
    this.asking = asking;
    this.describe = describe;
    this.report = report;
    this.checkpoint = checkpoint;
  }

  /// The stretches of the sweep that pass the test with the hooks' help; empty if no hook is asked.
  Optional<List<RowRange>> rowsWhere(
      PageSweep sweep, List<Expr> subjects, BiPredicate<Bounds.Columns, PluginBounds> mayMatch) {
    if (!asking
        || nanos.get() > MOST_NANOS
        || subjects.stream().noneMatch(subject -> Exprs.contains(subject, PluginBounds::hasHook))) {
      return Optional.empty();
    }
    long start = System.nanoTime();
    Asked asked =
        PluginBounds.run(
            true,
            subjects,
            hooks ->
                new Asked(
                    sweep.rowsWhere(
                        pages -> {
                          checkpoint.run();
                          return mayMatch.test(pages, hooks);
                        }),
                    describe.apply(hooks)));
    nanos.addAndGet(System.nanoTime() - start);
    for (HookDecision decision : asked.decisions()) {
      if (decision.outcome() == HookDecision.Outcome.FAILED) {
        asking = false;
      }
      if (decision.outcome() != HookDecision.Outcome.NONE) {
        report.accept(decision);
      }
    }
    return Optional.of(asked.rows());
  }
}
