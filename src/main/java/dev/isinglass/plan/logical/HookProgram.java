package dev.isinglass.plan.logical;

import dev.isinglass.expr.SqlText;
import dev.isinglass.hooks.HookRewriter;
import dev.isinglass.hooks.KnownFunctions;
import dev.isinglass.hooks.UserFunctions;
import dev.isinglass.plan.rule.LogicalProgram;
import dev.isinglass.plan.rule.RuleProgram;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.HookDecision;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/// Fires [ApplyHooks] under a [HookGuard], which starts it again if a hook hangs. So nothing is
/// recorded until an attempt has ended.
public record HookProgram(Functions functions, UserFunctions bodies, Decisions decisions)
    implements LogicalProgram {
  private record Attempt(RelNode plan, List<String> firings, List<HookDecision> decisions) {}

  @Override
  public LogicalNode apply(LogicalNode plan) {
    if (!plan.contains(ApplyHooks::callsPlugin)) {
      return plan;
    }
    KnownFunctions known = new KnownFunctions(functions, bodies, plan.workspace().folder());
    Attempt last = HookGuard.run(guard -> attempt(plan, guard, known));
    last.firings.forEach(plan.workspace().firings());
    last.decisions.forEach(decisions::addHook);
    return LogicalNode.of(last.plan);
  }

  /// Conditions come first: a call that was of use in one is not then reported as of none.
  private static Attempt attempt(LogicalNode plan, HookGuard guard, KnownFunctions known) {
    Workspace workspace = plan.workspace();
    HookRewriter rewriter =
        new HookRewriter(
            guard,
            known,
            number -> SqlText.identifier(workspace.name(number)),
            workspace::checkpoint);
    ApplyHooks toConditions = new ApplyHooks(rewriter, node -> !(node instanceof LogicalProject));
    ApplyHooks toValues = new ApplyHooks(rewriter, LogicalProject.class::isInstance);
    List<String> firings = new ArrayList<>();
    RelNode rewritten = plan;
    for (ApplyHooks rule : List.of(toConditions, toValues)) {
      rewritten = new RuleProgram(rule).fire(rewritten, workspace::checkpoint, firings::add);
    }
    return new Attempt(
        rewritten, firings, Stream.concat(toConditions.decisions(), toValues.decisions()).toList());
  }
}
