package dev.isinglass.plan.hook;

import dev.isinglass.column.Schema;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.hooks.HookRewriter;
import dev.isinglass.hooks.KnownFunctions;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.HookDecision;
import dev.isinglass.sql.UserCalls;
import java.util.List;

/// Applies the plugins' implies and propagate hooks to every expression of a logical plan.
///
/// ```sql
/// SELECT is_positive(lat) FROM obs WHERE add_one(lon) > 10
/// -- becomes
/// SELECT lat > 0 FROM obs WHERE IMPLIED(lon >= 8.999999999999998) AND add_one(lon) > 10
/// ```
///
/// It runs once, after constants are folded and filters have moved through aliases and unions. A
/// derived conjunct joins the filter or join condition that it came from, and is pushed down from
/// there under the same rules as any other, which is what keeps outer joins right.
public final class HookPhase {
  private record Result(Relation plan, List<HookDecision> decisions) {}

  private HookPhase() {}

  public static Relation apply(
      Relation plan,
      Workspace workspace,
      Functions functions,
      UserCalls calls,
      Decisions decisions) {
    if (!Relations.contains(plan, HookPhase::callsPlugin)) {
      return plan;
    }
    KnownFunctions known =
        new KnownFunctions(functions, new AnalyzedFunctions(calls), workspace.folder());
    Schema columns = workspace.schema();
    Result result =
        HookGuard.run(
            guard -> {
              HookRewriter rewriter =
                  new HookRewriter(
                      guard,
                      known,
                      index -> SqlText.identifier(columns.name(index)),
                      workspace::checkpoint);
              Relation rewritten =
                  Relations.rewrite(
                      plan,
                      node ->
                          callsPlugin(node)
                              ? node.mapExprs(rewriter::condition, rewriter::value)
                              : node);
              return new Result(rewritten, rewriter.decisions());
            });
    result.decisions().forEach(decisions::addHook);
    return result.plan();
  }

  private static boolean callsPlugin(Relation node) {
    return node.exprs().stream().anyMatch(expr -> Exprs.contains(expr, Exprs::isPluginCall));
  }
}
