package dev.isinglass.plan.subquery;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Measures;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Compute;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Measure;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Recursion;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relation.Where;
import dev.isinglass.plan.logical.Relation.With;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.AggregateCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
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
  private final Workspace workspace;
  private final Stores stores;

  private Decorrelation(Workspace workspace) {
    this.workspace = workspace;
    this.stores = new Stores(workspace);
  }

  public static Relation apply(Relation plan, Workspace workspace) {
    if (plan instanceof With || plan instanceof Recursion) {
      return plan.mapInputs(input -> apply(input, workspace));
    }
    Decorrelation rule = new Decorrelation(workspace);
    return rule.stores.around(
        Relations.rewrite(plan, node -> node instanceof Pair pair ? rule.decorrelate(pair) : node));
  }

  private Relation decorrelate(Pair pair) {
    workspace.checkpoint();
    BitSet outer = Properties.freeColumns(pair.right());
    if (!outer.isEmpty()) {
      outer.and(Relations.gives(pair.left()));
    }
    if (outer.isEmpty()) {
      return pair;
    }
    if (pair.kind() == JoinKind.FULL) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "A sub-query in the condition of a FULL JOIN may read only one side of the join");
    }
    return liftTop(pair, outer)
        .or(() -> hoist(pair, outer))
        .orElseGet(() -> joinDomain(pair, outer));
  }

  /// Moves the right side's top node out of it, where that changes nothing.
  private Optional<Relation> liftTop(Pair pair, BitSet outer) {
    Relation right = pair.right();
    // A join that always finds exactly one row may as well be an inner join.
    boolean inner =
        pair.kind() == JoinKind.INNER
            || (pair.kind() == JoinKind.LEFT
                && pair.conditions().isEmpty()
                && Properties.hasExactlyOneRow(right));
    Relation lifted =
        switch (right) {
          case Where(var input, var conditions) when pair.kind() != JoinKind.INNER ->
              decorrelate(
                  pair.with(pair.left(), input, Relations.concat(conditions, pair.conditions())));
          case Where _, Compute _, Flatten _ when inner ->
              Relations.where(
                  right.mapInputs(input -> lateral(pair.left(), input)), pair.conditions());
          case Compute compute when !pair.kind().givesRight() && !hasVolatile(compute) ->
              decorrelate(inline(pair, compute));
          case Flatten(var input, var lists, boolean ordinality, boolean _, var produced)
              when pair.kind() == JoinKind.LEFT
                  && pair.conditions().isEmpty()
                  && readsOnlyLists(input, lists) ->
              new Flatten(lateral(pair.left(), input), lists, ordinality, true, produced);
          case Group group when group.keys().isEmpty() && inner ->
              Relations.where(joinTotal(pair.left(), group, outer), pair.conditions());
          default -> null;
        };
    return Optional.ofNullable(lifted);
  }

  private Relation lateral(Relation left, Relation right) {
    return decorrelate(new Pair(JoinKind.INNER, left, right, List.of()));
  }

  private static boolean hasVolatile(Compute compute) {
    return compute.exprs().stream().anyMatch(Exprs::isVolatile);
  }

  /// Other columns would have to become NULL for an empty list, which an outer UNNEST does not do.
  private static boolean readsOnlyLists(Relation input, List<Integer> lists) {
    return input instanceof Compute(Rows(var none, var rows), var assignments)
        && none.isEmpty()
        && rows.size() == 1
        && assignments.stream().allMatch(assignment -> lists.contains(assignment.column().index()));
  }

  private static Pair inline(Pair pair, Compute compute) {
    Map<Column, Expr> values = new HashMap<>();
    compute
        .assignments()
        .forEach(assignment -> values.put(assignment.column(), assignment.value()));
    UnaryOperator<Expr> inline = expr -> Relations.substitute(expr, values);
    return (Pair)
        pair.with(pair.left(), compute.input(), pair.conditions()).mapExprs(inline, inline);
  }

  private Optional<Relation> hoist(Pair pair, BitSet outer) {
    return new Hoisting(outer, workspace)
        .hoist(pair.right())
        .map(
            right ->
                pair.with(
                    pair.left(),
                    right.relation(),
                    Relations.concat(right.conditions(), pair.conditions())));
  }

  private Relation joinDomain(Pair pair, BitSet outer) {
    boolean exact = Properties.canFail(pair.right());
    Relation left = DomainSource.prepare(pair.left(), outer, exact, stores);
    Hoisting.Keyed right = DomainJoin.bind(left, pair.right(), outer, exact, stores, workspace);
    return pair.with(
        left, right.relation(), Relations.concat(right.conditions(), pair.conditions()));
  }

  /// Gives each left row its own result of an aggregate without keys.
  private Relation joinTotal(Relation left, Group total, BitSet outer) {
    boolean fallible = Properties.canFailItself(total);
    Optional<Hoisting.Keyed> keyed =
        fallible ? Optional.empty() : new Hoisting(outer, workspace).hoistEqualities(total.input());
    if (keyed.isPresent()) {
      return joinGroups(left, total, keyed.get());
    }
    if (!Repeatability.holds(left, outer) || Properties.isVolatile(total)) {
      return groupByLeftRow(left, total);
    }
    boolean exact = Properties.canFail(total);
    Relation rows = DomainSource.prepare(left, outer, exact, stores);
    return joinGroups(
        rows, total, DomainJoin.bind(rows, total.input(), outer, exact, stores, workspace));
  }

  private Relation joinGroups(Relation left, Group total, Hoisting.Keyed rows) {
    Measures.ForOuterJoin mended = Measures.forOuterJoin(total.measures(), workspace);
    Relation groups = new Group(rows.relation(), rows.keys(), mended.measures());
    return Relations.compute(
        new Pair(JoinKind.LEFT, left, groups, rows.conditions()), mended.counts());
  }

  /// For a left side that must run only once: numbers its rows, joins, and groups by the number.
  private Relation groupByLeftRow(Relation left, Group total) {
    Builder numbered = new Builder(left, workspace);
    Column row = numbered.rowNumber(List.of(), List.of());
    // What the aggregates read is computed above the join, and only for real partners.
    List<Compute> arguments = new ArrayList<>();
    Relation partners = total.input();
    while (partners instanceof Compute compute) {
      arguments.addFirst(compute);
      partners = compute.input();
    }
    Builder flagged = new Builder(partners, workspace);
    Column present = flagged.column(Expr.TRUE, "present");
    Relation joined =
        decorrelate(new Pair(JoinKind.LEFT, numbered.build(), flagged.build(), List.of()));
    for (Compute compute : arguments) {
      joined =
          new Compute(joined, compute.assignments())
              .mapExprs(UnaryOperator.identity(), value -> Predicates.guarded(present, value));
    }
    List<Measure> measures = new ArrayList<>();
    for (Column column : left.outputs()) {
      measures.add(Measures.of(column, GeneralAggregates.ANY_VALUE, column, workspace));
    }
    for (Measure measure : total.measures()) {
      AggregateCall call = measure.call();
      // A call's own filter comes from the right side, so it is NULL where there is no partner.
      int filter = call.filter() >= 0 ? call.filter() : present.index();
      measures.add(
          new Measure(
              measure.column(),
              new AggregateCall(
                  call.function(),
                  call.args(),
                  call.distinct(),
                  filter,
                  call.order(),
                  call.result())));
    }
    return new Group(joined, List.of(row), measures);
  }
}
