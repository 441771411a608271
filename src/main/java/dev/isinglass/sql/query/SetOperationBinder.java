package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Literals;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalUnion;
import dev.isinglass.sql.algebra.PlanBuilder;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.QuerySyntax.SetOperation;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/// UNION is a concatenation, INTERSECT a semi join and EXCEPT an anti join, in which NULL matches
/// NULL. With ALL, the last two number the copies of each row and match the numbers too.
final class SetOperationBinder {
  /// Calcite's planner goes through all of a node's inputs whenever a rule replaces one of them, so
  /// a union of more than this many is made a tree of unions.
  private static final int WIDEST_UNION = 64;

  /// @param sources which of its columns goes to each of the result's, if any does
  private record Branch(BoundQuery query, Map<Integer, Integer> sources) {}

  private SetOperationBinder() {}

  static BoundQuery bind(Environment environment, SetOperation last) {
    // A long UNION is one node, and not a tree as deep as it is long.
    Deque<SetOperation> steps = new ArrayDeque<>(List.of(last));
    while (steps.getFirst().left() instanceof SetOperation earlier
        && last.operator().equals("UNION")
        && earlier.operator().equals("UNION")
        && earlier.all() == last.all()) {
      steps.push(earlier);
    }
    List<String> names = new ArrayList<>();
    List<Branch> branches = new ArrayList<>();
    branches.add(branch(environment, steps.getFirst().left(), false, names));
    steps.forEach(step -> branches.add(branch(environment, step.right(), step.byName(), names)));
    return combine(last, branches.stream().map(it -> aligned(environment, it, names)).toList());
  }

  /// The set operation over branches of one width.
  static BoundQuery combine(SetOperation operation, List<BoundQuery> branches) {
    List<DataType> types =
        QueryBinder.commonTypes(branches.stream().map(BoundQuery::outputs).toList());
    List<BoundQuery> inputs = branches.stream().map(branch -> branch.castTo(types)).toList();
    BoundQuery result =
        operation.operator().equals("UNION")
            ? union(inputs)
            : match(operation, inputs.get(0), inputs.get(1));
    return operation.all() ? result : result.distinct();
  }

  static BoundQuery union(List<BoundQuery> inputs) {
    if (inputs.size() > WIDEST_UNION) {
      return union(
          inputs.stream()
              .gather(Gatherers.windowFixed(WIDEST_UNION))
              .map(SetOperationBinder::union)
              .toList());
    }
    BoundQuery first = inputs.getFirst();
    List<Variable> outputs =
        first.columns().stream().map(first.node().workspace()::newVariable).toList();
    List<List<Variable>> sources = inputs.stream().map(BoundQuery::columns).toList();
    return new BoundQuery(
        new LogicalUnion(inputs.stream().map(BoundQuery::node).toList(), sources, outputs),
        outputs,
        first.names());
  }

  /// @param names those of the result so far, to which it adds its own
  private static Branch branch(
      Environment environment, QuerySyntax at, boolean byName, List<String> names) {
    BoundQuery query = QueryBinder.bind(environment, at);
    if (names.isEmpty()) {
      names.addAll(query.names());
    } else if (!byName) {
      QueryBinder.checkWidth(environment, at, names, query.names());
    }
    List<Integer> earlier = IntStream.range(0, names.size()).boxed().toList();
    Map<Integer, Integer> sources = new HashMap<>();
    for (String name : query.names()) {
      List<Integer> found =
          byName ? Names.matching(name, earlier, names::get) : List.of(sources.size());
      if (found.isEmpty() && !names.contains(name)) {
        found = List.of(names.size());
        names.add(name);
      }
      if (found.size() != 1 || sources.put(found.getFirst(), sources.size()) != null) {
        throw environment.invalid(at, "UNION BY NAME finds several columns named " + name);
      }
    }
    return new Branch(query, sources);
  }

  /// With all the columns, and NULL in those that it lacks.
  private static BoundQuery aligned(Environment environment, Branch branch, List<String> names) {
    environment.expansion().countColumns(names.size() - branch.sources.size());
    List<Expr> values = new ArrayList<>(Collections.nCopies(names.size(), Literals.NULL));
    List<Expr> outputs = new ArrayList<>(values);
    branch.sources.forEach(
        (column, own) -> {
          values.set(column, branch.query.columns().get(own));
          outputs.set(column, branch.query.outputs().get(own));
        });
    BoundQuery rows = branch.query.project(values);
    return new BoundQuery(rows.node(), rows.columns(), names, outputs);
  }

  private static BoundQuery match(SetOperation operation, BoundQuery first, BoundQuery second) {
    PlanBuilder left = new PlanBuilder(first.node());
    PlanBuilder right = new PlanBuilder(second.node());
    List<Expr> equal =
        Predicates.notDistinct(keys(operation, first, left), keys(operation, second, right));
    JoinKind kind = operation.operator().equals("INTERSECT") ? JoinKind.SEMI : JoinKind.ANTI;
    return first.with(new LogicalJoin(kind, left.build(), right.build(), equal));
  }

  private static List<Variable> keys(SetOperation operation, BoundQuery side, PlanBuilder rows) {
    List<Variable> all = side.columns().stream().distinct().toList();
    return operation.all()
        ? Exprs.concat(side.columns(), List.of(rows.rowNumber(all, List.of())))
        : side.columns();
  }
}
