package dev.isinglass.plan.logical.subquery;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.Duplicate;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalProject;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalUnion;
import dev.isinglass.sql.algebra.LogicalWindow;
import dev.isinglass.sql.algebra.MendedMeasures;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Stores;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Decorrelates any sub-query by evaluating it once for each distinct combination of the outer
/// values that it reads (Neumann and Kemper, "Unnesting Arbitrary Queries", 2015).
///
/// That set, the domain, is joined in where the correlation ends, and carried up from there.
///
/// @param source rows that hold every combination of the values that the sub-query reads
/// @param columns the variables of those values, whose numbers are `outer`
record DomainJoin(Bound source, List<Variable> columns, BitSet outer, Stores stores) {
  /// A relation that gives, in `keys`, the outer values for which each of its rows holds.
  private record Bound(LogicalNode relation, List<Variable> keys) {}

  /// The rows of `subQuery` for all rows of `left`, and the conditions that pair them up.
  ///
  /// @param exact whether a value that no outer row has could raise an error
  static Hoisting.Keyed bind(
      LogicalNode left, LogicalNode subQuery, BitSet outer, boolean exact, Stores stores) {
    if (Properties.isVolatile(subQuery)) {
      throw DomainSource.unsupported("calls a volatile function");
    }
    List<Variable> columns = outer.stream().mapToObj(left.workspace()::variable).toList();
    Bound source = new Bound(DomainSource.of(left, outer, exact), columns);
    Bound bound = new DomainJoin(source, columns, outer, stores).push(subQuery);
    return new Hoisting.Keyed(
        bound.relation, bound.keys, Predicates.notDistinct(columns, bound.keys));
  }

  private Bound domain() {
    Duplicate copy = new Duplicate(source.relation);
    List<Variable> keys = copy.of(source.keys);
    return new Bound(new LogicalAggregate(copy.relation(), keys, List.of()), keys);
  }

  private boolean isCorrelated(LogicalNode node) {
    return Properties.freeColumns(node).intersects(outer);
  }

  private Bound push(LogicalNode node) {
    if (!isCorrelated(node)) {
      Bound domain = domain();
      return new Bound(
          new LogicalJoin(JoinKind.INNER, node, domain.relation, List.of()), domain.keys);
    }
    return switch (node) {
      case LogicalJoin join -> pushIntoJoin(join);
      case LogicalUnion union -> pushIntoBranches(union);
      case LogicalAggregate aggregate when aggregate.keys().isEmpty() -> pushIntoTotal(aggregate);
      default -> {
        Bound input = push(node.input());
        LogicalNode bound =
            switch (node) {
              case LogicalAggregate _, LogicalSort _, LogicalWindow _ ->
                  PerKey.apply(node, input.relation, input.keys);
              default -> readingKeys(node.mapInputs(_ -> input.relation), input.keys);
            };
        yield new Bound(bound, input.keys);
      }
    };
  }

  /// The node, reading `keys` where it read the outer row.
  private LogicalNode readingKeys(LogicalNode node, List<Variable> keys) {
    Map<Variable, Variable> binding = References.pairUp(columns, keys);
    UnaryOperator<Expr> bind = expr -> References.substitute(expr, binding);
    return node.mapExprs(bind, bind);
  }

  /// An aggregate without keys has a row even for the outer values that find nothing.
  private Bound pushIntoTotal(LogicalAggregate aggregate) {
    Bound input = push(aggregate.input());
    Bound domain = domain();
    MendedMeasures mended = MendedMeasures.of(aggregate.measures(), aggregate.workspace());
    LogicalNode groups = new LogicalAggregate(input.relation, input.keys, mended.measures());
    LogicalNode joined =
        new LogicalJoin(
            JoinKind.LEFT,
            domain.relation,
            groups,
            Predicates.notDistinct(domain.keys, input.keys));
    return new Bound(LogicalProject.of(joined, mended.counts()), domain.keys);
  }

  private Bound pushIntoBranches(LogicalUnion union) {
    List<LogicalNode> branches = new ArrayList<>();
    List<List<Variable>> sources = new ArrayList<>();
    for (LogicalNode branch : union.inputs()) {
      Bound bound = push(branch);
      sources.add(Exprs.concat(union.sources().get(branches.size()), bound.keys));
      branches.add(bound.relation);
    }
    List<Variable> keys = columns.stream().map(union.workspace()::newVariable).toList();
    return new Bound(
        new LogicalUnion(branches, sources, Exprs.concat(union.outputs(), keys)), keys);
  }

  private Bound pushIntoJoin(LogicalJoin join) {
    if (join.kind() != JoinKind.FULL && !isCorrelated(join.right())) {
      Bound left = push(join.left());
      return new Bound(
          readingKeys(join.with(left.relation, join.right(), join.conditions()), left.keys),
          left.keys);
    }
    if (join.kind() == JoinKind.INNER && !isCorrelated(join.left())) {
      Bound right = push(join.right());
      return new Bound(
          readingKeys(join.with(join.left(), right.relation, join.conditions()), right.keys),
          right.keys);
    }
    Bound left = push(join.left());
    DomainJoin forRight = this;
    if (join.kind() != JoinKind.FULL && Properties.canFail(join.right())) {
      // A condition on the left may be what keeps the right from the values that it fails on.
      BitSet keys = References.numbers(left.keys);
      left = new Bound(DomainSource.prepare(left.relation, keys, true, stores), left.keys);
      if (Repeatability.holds(left.relation, keys)) {
        Bound remaining = new Bound(DomainSource.of(left.relation, keys, true), left.keys);
        forRight = new DomainJoin(remaining, columns, outer, stores);
      }
    }
    return joined(join, left, forRight.push(join.right()));
  }

  private Bound joined(LogicalJoin join, Bound left, Bound right) {
    List<Expr> conditions =
        Exprs.concat(Predicates.notDistinct(left.keys, right.keys), join.conditions());
    PlanBuilder joined =
        new PlanBuilder(
            readingKeys(join.with(left.relation, right.relation, conditions), left.keys));
    if (join.kind() != JoinKind.FULL) {
      return new Bound(joined.build(), left.keys);
    }
    List<Variable> keys = new ArrayList<>();
    for (Variable key : left.keys) {
      Expr either =
          new Expr.Call(Builtin.COALESCE, List.of(key, right.keys.get(keys.size())), key.type());
      keys.add(joined.column(either, join.workspace().field(key).name()));
    }
    return new Bound(joined.build(), keys);
  }
}
