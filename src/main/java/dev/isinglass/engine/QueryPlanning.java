package dev.isinglass.engine;

import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.plan.Plan;
import dev.isinglass.plan.PlanningContext;
import dev.isinglass.plugin.Functions;
import dev.isinglass.report.Decisions;
import dev.isinglass.sql.algebra.Probes;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.Waiting;
import dev.isinglass.view.ViewPlanner;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Runs the planner for one query, within the time that planning is allowed.
final class QueryPlanning implements ViewPlanner {
  private final Engine engine;
  private final QueryContext context;
  private final QueryOptions options;
  private final AtomicLong deadline;

  QueryPlanning(Engine engine, QueryContext context, QueryOptions options) {
    this.engine = engine;
    this.context = context;
    this.options = options;
    this.deadline = new AtomicLong(System.nanoTime() + engine.limits().planning().toNanos());
  }

  /// Plans for the result's columns alone, outside any query.
  static Plan outline(Engine engine, String sql, Tables tables, Functions functions) {
    Cancellation cancellation = new Cancellation();
    Duration allowed = engine.limits().planning();
    Future<?> timer = engine.repeat(() -> cancellation.cancel(tooLong(allowed)), allowed);
    try (Memory memory = engine.memory().open()) {
      QueryContext context =
          new QueryContext(
              memory, engine.scheduler(), cancellation, new Decisions(), engine.spillFolder());
      return new QueryPlanning(engine, context, QueryOptions.PLAIN).plan(sql, tables, functions);
    } finally {
      timer.cancel(false);
    }
  }

  /// Reading a table's files for the first time can be stopped, but does not count as planning.
  Waiting forFiles() {
    return nanos -> {
      context.cancellation().check();
      deadline.addAndGet(nanos);
    };
  }

  /// A view's columns must be known without reading its rows, so no probe is answered.
  @Override
  public Plan plan(String sql, Tables tables, Functions functions) {
    return plan(sql, List.of(), tables, functions, new Probes(false));
  }

  Plan plan(
      String sql,
      List<? extends @Nullable Object> params,
      Tables tables,
      Functions functions,
      Probes probes) {
    context.decisions().clear();
    PlanningContext planning =
        new PlanningContext(
            tables,
            functions,
            new Folding(context),
            engine.limits().sql(),
            options.hooks(),
            options.pruning(),
            engine.offloadRule(options, context.decisions()),
            context.decisions(),
            this::checkpoint);
    return engine.planner().plan(sql, params, planning, probes);
  }

  private void checkpoint() {
    context.cancellation().check();
    if (System.nanoTime() - deadline.get() > 0) {
      throw tooLong(engine.limits().planning());
    }
  }

  private static IsinglassException tooLong(Duration allowed) {
    return new IsinglassException(
        ErrorCode.LIMIT, "Planning took longer than the limit of " + allowed.toMillis() + " ms");
  }
}
