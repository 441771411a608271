package dev.isinglass.plan.subquery;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Measures;
import dev.isinglass.plan.logical.Predicates;
import dev.isinglass.plan.logical.Properties;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Concat;
import dev.isinglass.plan.logical.Relation.Group;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Over;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.logical.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Decorrelates any sub-query by evaluating it once for each distinct combination of the outer
/// values that it reads (Neumann and Kemper, "Unnesting Arbitrary Queries", 2015).
///
/// That set, the domain, is joined in where the correlation ends, and carried up from there.
final class DomainJoin {
  /// A relation that gives, in `keys`, the outer values for which each of its rows holds.
  private record Bound(Relation relation, List<Column> keys) {}

  private final Workspace workspace;
  private final Stores stores;
  private final BitSet outer;
  private final List<Column> columns;
  private final Bound source;

  /// @param source rows that hold every combination of the values that the sub-query reads
  /// @param outer the columns of those values
  private DomainJoin(Bound source, BitSet outer, Stores stores, Workspace workspace) {
    this.workspace = workspace;
    this.stores = stores;
    this.outer = outer;
    this.columns = outer.stream().mapToObj(workspace::column).toList();
    this.source = source;
  }

  /// The rows of `subQuery` for all rows of `left`, and the conditions that pair them up.
  ///
  /// @param exact whether a value that no outer row has could raise an error
  static Hoisting.Keyed bind(
      Relation left,
      Relation subQuery,
      BitSet outer,
      boolean exact,
      Stores stores,
      Workspace workspace) {
    if (Properties.isVolatile(subQuery)) {
      throw DomainSource.unsupported("calls a volatile function");
    }
    List<Column> columns = outer.stream().mapToObj(workspace::column).toList();
    Bound source = new Bound(DomainSource.of(left, outer, exact), columns);
    Bound bound = new DomainJoin(source, outer, stores, workspace).push(subQuery);
    return new Hoisting.Keyed(
        bound.relation, bound.keys, Predicates.notDistinct(columns, bound.keys));
  }

  private Bound domain() {
    Duplicate copy = new Duplicate(source.relation, workspace);
    List<Column> keys = copy.of(source.keys);
    return new Bound(new Group(copy.relation(), keys, List.of()), keys);
  }

  private boolean isCorrelated(Relation node) {
    return Properties.freeColumns(node).intersects(outer);
  }

  private Bound push(Relation node) {
    if (!isCorrelated(node)) {
      Bound domain = domain();
      return new Bound(new Pair(JoinKind.INNER, node, domain.relation, List.of()), domain.keys);
    }
    return switch (node) {
      case Pair pair -> pushIntoJoin(pair);
      case Concat concat -> pushIntoBranches(concat);
      case Group group when group.keys().isEmpty() -> pushIntoTotal(group);
      default -> {
        Bound input = push(node.inputs().getFirst());
        Relation bound =
            switch (node) {
              case Group _, Order _, Over _ ->
                  PerKey.apply(node, input.relation, input.keys, workspace);
              default -> readingKeys(node.mapInputs(_ -> input.relation), input.keys);
            };
        yield new Bound(bound, input.keys);
      }
    };
  }

  /// The node, reading `keys` where it read the outer row.
  private Relation readingKeys(Relation node, List<Column> keys) {
    Map<Column, Column> binding = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      binding.put(columns.get(i), keys.get(i));
    }
    UnaryOperator<Expr> bind = expr -> Relations.substitute(expr, binding);
    return node.mapExprs(bind, bind);
  }

  /// An aggregate without keys has a row even for the outer values that find nothing.
  private Bound pushIntoTotal(Group group) {
    Bound input = push(group.input());
    Bound domain = domain();
    Measures.ForOuterJoin mended = Measures.forOuterJoin(group.measures(), workspace);
    Relation groups = new Group(input.relation, input.keys, mended.measures());
    Relation joined =
        new Pair(
            JoinKind.LEFT,
            domain.relation,
            groups,
            Predicates.notDistinct(domain.keys, input.keys));
    return new Bound(Relations.compute(joined, mended.counts()), domain.keys);
  }

  private Bound pushIntoBranches(Concat concat) {
    List<Relation> branches = new ArrayList<>();
    List<List<Column>> sources = new ArrayList<>();
    for (Relation branch : concat.branches()) {
      Bound bound = push(branch);
      sources.add(Relations.concat(concat.sources().get(branches.size()), bound.keys));
      branches.add(bound.relation);
    }
    List<Column> keys = columns.stream().map(workspace::newColumn).toList();
    return new Bound(new Concat(branches, sources, Relations.concat(concat.outputs(), keys)), keys);
  }

  private Bound pushIntoJoin(Pair pair) {
    if (pair.kind() != JoinKind.FULL && !isCorrelated(pair.right())) {
      Bound left = push(pair.left());
      return new Bound(
          readingKeys(pair.with(left.relation, pair.right(), pair.conditions()), left.keys),
          left.keys);
    }
    if (pair.kind() == JoinKind.INNER && !isCorrelated(pair.left())) {
      Bound right = push(pair.right());
      return new Bound(
          readingKeys(pair.with(pair.left(), right.relation, pair.conditions()), right.keys),
          right.keys);
    }
    Bound left = push(pair.left());
    DomainJoin forRight = this;
    if (pair.kind() != JoinKind.FULL && Properties.canFail(pair.right())) {
      // A condition on the left may be what keeps the right from the values that it fails on.
      BitSet keys = Relations.numbers(left.keys);
      left = new Bound(DomainSource.prepare(left.relation, keys, true, stores), left.keys);
      if (Repeatability.holds(left.relation, keys)) {
        Bound remaining = new Bound(DomainSource.of(left.relation, keys, true), left.keys);
        forRight = new DomainJoin(remaining, outer, stores, workspace);
      }
    }
    return joined(pair, left, forRight.push(pair.right()));
  }

  private Bound joined(Pair pair, Bound left, Bound right) {
    List<Expr> conditions =
        Relations.concat(Predicates.notDistinct(left.keys, right.keys), pair.conditions());
    Builder joined =
        new Builder(
            readingKeys(pair.with(left.relation, right.relation, conditions), left.keys),
            workspace);
    if (pair.kind() != JoinKind.FULL) {
      return new Bound(joined.build(), left.keys);
    }
    List<Column> keys = new ArrayList<>();
    for (Column key : left.keys) {
      Expr either =
          new Expr.Call(Builtin.COALESCE, List.of(key, right.keys.get(keys.size())), key.type());
      keys.add(joined.column(either, workspace.field(key).name()));
    }
    return new Bound(joined.build(), keys);
  }
}
