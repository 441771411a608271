package dev.isinglass.cluster;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.build.Operators;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.PlanText;
import dev.isinglass.report.ClusterReport;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// One query's attempt on the cluster, or the reason that it makes none.
public final class Distribution {
  /// Delivers an operator's rows.
  public interface Delivery {
    void deliver(Operator rows, QueryContext context);
  }

  /// @param plan what the server runs, with a [Remote] for each part that it does not
  /// @param undo takes this attempt out of the query's decisions
  private record Attempt(
      PlanNode plan, String text, String remarks, ClusterRun run, Runnable undo) {}

  private volatile @Nullable Attempt attempt;

  /// Counts once there is no attempt.
  private volatile ClusterReport outcome;

  private Distribution(@Nullable Attempt attempt, ClusterReport outcome) {
    this.attempt = attempt;
    this.outcome = outcome;
  }

  /// For a query that stays on the server.
  public static Distribution none(ClusterReport report) {
    return new Distribution(null, report);
  }

  static Distribution of(PlanNode plan, ClusterQuery query, Cluster cluster) {
    ClusterRun run = new ClusterRun(cluster, query);
    Division division = new Division(run);
    PlanNode divided = division.divide(plan);
    if (!division.sendsAnything()) {
      return none(ClusterReport.local(division.remarks()));
    }
    Runnable undo = query.context().decisions().setAside();
    PlanNode placed = query.offload().apply(divided);
    return new Distribution(
        new Attempt(placed, PlanText.of(Remote.spelledOut(placed)), division.remarks(), run, undo),
        ClusterReport.NO_CLUSTER);
  }

  /// The plan as it is divided; empty if the server runs it all.
  public Optional<String> planText() {
    return Optional.ofNullable(attempt).map(Attempt::text);
  }

  public ClusterReport report() {
    Attempt current = attempt;
    return current == null
        ? outcome
        : current.run().report(ClusterReport.Outcome.DISTRIBUTED, current.remarks());
  }

  /// Runs the query with the cluster's help. Returns false, having delivered no row, if the server
  /// must run the original plan instead.
  ///
  /// @param anySent whether a row has left, after which a failure of the cluster is the query's
  public boolean run(Delivery delivery, BooleanSupplier anySent) {
    Attempt current = attempt;
    if (current == null) {
      return false;
    }
    ClusterRun run = current.run();
    try (run) {
      QueryContext context = run.open();
      delivery.deliver(
          new Operators(context, run.query().options().hooks()).of(current.plan()), context);
      return true;
    } catch (IsinglassException failure) {
      ClusterReport retreat = run.retreatBehind(failure).orElse(null);
      if (retreat == null || anySent.getAsBoolean()) {
        throw failure;
      }
      outcome = retreat;
      attempt = null;
      current.undo().run();
      return false;
    }
  }
}
