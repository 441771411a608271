package dev.isinglass.plan.logical.subquery;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalFilter;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalShare;
import dev.isinglass.sql.algebra.LogicalUnnest;
import dev.isinglass.sql.algebra.Measure;
import dev.isinglass.sql.algebra.MendedMeasures;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Stores;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Rewrites each join whose right side reads its left into joins of independent inputs, innermost
/// first.
///
/// ```sql
/// SELECT (SELECT count(*) FROM b WHERE b.k = a.k) FROM a
/// -- becomes
/// SELECT coalesce(n, 0) FROM a LEFT JOIN (SELECT k, count(*) AS n FROM b GROUP BY k) USING (k)
/// ```
///
/// It moves the right side's top nodes above the join while it can, then tries [Hoisting], and
/// leaves the rest to [DomainJoin].
public final class Decorrelation {
  private final Stores stores = new Stores();

  private Decorrelation() {}

  public static LogicalNode apply(LogicalNode plan) {
    if (plan instanceof LogicalShare || plan instanceof LogicalRecurse) {
      return plan.mapInputs(Decorrelation::apply);
    }
    Decorrelation rule = new Decorrelation();
    return rule.stores.around(
        plan.rewrite(node -> node instanceof LogicalJoin join ? rule.decorrelate(join) : node));
  }

  private LogicalNode decorrelate(LogicalJoin join) {
    join.workspace().checkpoint();
    BitSet outer = Properties.freeColumns(join.right());
    if (!outer.isEmpty()) {
      outer.and(join.left().gives());
    }
    if (outer.isEmpty()) {
      return join;
    }
    if (join.kind() == JoinKind.FULL) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "A sub-query in the condition of a FULL JOIN may read only one side of the join");
    }
    return liftTop(join, outer)
        .or(() -> hoist(join, outer))
        .orElseGet(() -> joinDomain(join, outer));
  }

  /// Moves the right side's top node out of it, where that changes nothing.
  private Optional<LogicalNode> liftTop(LogicalJoin join, BitSet outer) {
    LogicalNode right = join.right();
    // A join that always finds exactly one row may as well be an inner join.
    boolean inner =
        join.kind() == JoinKind.INNER
            || (join.kind() == JoinKind.LEFT
                && join.conditions().isEmpty()
                && Properties.hasExactlyOneRow(right));
    LogicalNode lifted =
        switch (right) {
          case LogicalFilter filter when join.kind() != JoinKind.INNER ->
              decorrelate(
                  join.with(
                      join.left(),
                      filter.input(),
                      Exprs.concat(filter.conditions(), join.conditions())));
          case LogicalFilter _, LogicalProject _, LogicalUnnest _ when inner ->
              LogicalFilter.of(
                  right.mapInputs(input -> lateral(join.left(), input)), join.conditions());
          case LogicalProject project when !join.kind().givesRight() && !project.isVolatile() ->
              decorrelate(inline(join, project));

          case LogicalAggregate aggregate when aggregate.keys().isEmpty() && inner ->
              LogicalFilter.of(joinTotal(join.left(), aggregate, outer), join.conditions());
          default -> null;
        };
    return Optional.ofNullable(lifted);
  }

  private LogicalNode lateral(LogicalNode left, LogicalNode right) {
    return decorrelate(new LogicalJoin(JoinKind.INNER, left, right, List.of()));
  }

  private static LogicalJoin inline(LogicalJoin join, LogicalProject project) {
    Map<Variable, Expr> values = project.values();
    UnaryOperator<Expr> inline = expr -> References.substitute(expr, values);
    return join.with(join.left(), project.input(), join.conditions()).mapExprs(inline, inline);
  }

  private Optional<LogicalNode> hoist(LogicalJoin join, BitSet outer) {
    return new Hoisting(outer)
        .hoist(join.right())
        .map(
            right ->
                join.with(
                    join.left(),
                    right.relation(),
                    Exprs.concat(right.conditions(), join.conditions())));
  }

  private LogicalNode joinDomain(LogicalJoin join, BitSet outer) {
    boolean exact = Properties.canFail(join.right());
    LogicalNode left = DomainSource.prepare(join.left(), outer, exact, stores);
    Hoisting.Keyed right = DomainJoin.bind(left, join.right(), outer, exact, stores);
    return join.with(left, right.relation(), Exprs.concat(right.conditions(), join.conditions()));
  }

  /// Gives each left row its own result of an aggregate without keys.
  private LogicalNode joinTotal(LogicalNode left, LogicalAggregate total, BitSet outer) {
    boolean fallible = Properties.canFailItself(total);
    Optional<Hoisting.Keyed> keyed =
        fallible ? Optional.empty() : new Hoisting(outer).hoistEqualities(total.input());
    if (keyed.isPresent()) {
      return joinGroups(left, total, keyed.get());
    }
    if (!Repeatability.holds(left, outer) || Properties.isVolatile(total)) {
      return groupByLeftRow(left, total);
    }
    boolean exact = Properties.canFail(total);
    LogicalNode rows = DomainSource.prepare(left, outer, exact, stores);
    return joinGroups(rows, total, DomainJoin.bind(rows, total.input(), outer, exact, stores));
  }

  private LogicalNode joinGroups(LogicalNode left, LogicalAggregate total, Hoisting.Keyed rows) {
    MendedMeasures mended = MendedMeasures.of(total.measures(), total.workspace());
    LogicalNode groups = new LogicalAggregate(rows.relation(), rows.keys(), mended.measures());
    return LogicalProject.of(
        new LogicalJoin(JoinKind.LEFT, left, groups, rows.conditions()), mended.counts());
  }

  /// For a left side that must run only once: numbers its rows, joins, and groups by the number.
  private LogicalNode groupByLeftRow(LogicalNode left, LogicalAggregate total) {
    PlanBuilder numbered = new PlanBuilder(left);
    Variable row = numbered.rowNumber(List.of(), List.of());
    // What the aggregates read is computed above the join, and only for real partners.
    List<LogicalProject> arguments = new ArrayList<>();
    LogicalNode partners = total.input();
    while (partners instanceof LogicalProject project) {
      arguments.addFirst(project);
      partners = project.input();
    }
    PlanBuilder flagged = new PlanBuilder(partners);
    Variable present = flagged.column(Expr.TRUE, "present");
    LogicalNode joined =
        decorrelate(new LogicalJoin(JoinKind.LEFT, numbered.build(), flagged.build(), List.of()));
    for (LogicalProject project : arguments) {
      joined =
          new LogicalProject(joined, project.assignments())
              .mapExprs(UnaryOperator.identity(), value -> Predicates.guarded(present, value));
    }
    List<Measure> measures = new ArrayList<>();
    for (Variable column : left.outputs()) {
      measures.add(Measure.of(column, GeneralAggregates.ANY_VALUE, column));
    }
    for (Measure measure : total.measures()) {

      // A call's own filter comes from the right side, so it is NULL where there is no partner.
      measures.add(measure.filter() == null ? measure.filteredBy(present) : measure);
    }
    return new LogicalAggregate(joined, List.of(row), measures);
  }
}
