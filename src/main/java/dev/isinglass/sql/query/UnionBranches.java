package dev.isinglass.sql.query;

import dev.isinglass.expr.Expr;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Literals;
import dev.isinglass.sql.scope.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// The branches of one set operation, whose columns are matched by position or by name.
final class UnionBranches {
  private final Environment environment;
  private final List<String> names = new ArrayList<>();
  private final List<BoundQuery> branches = new ArrayList<>();

  /// For each branch, which of its columns goes to each of the result's, if any does.
  private final List<Map<Integer, Integer>> sources = new ArrayList<>();

  UnionBranches(Environment environment) {
    this.environment = environment;
  }

  void add(QuerySyntax at, boolean byName) {
    BoundQuery branch = QueryBinder.bind(environment, at);
    if (branches.isEmpty()) {
      names.addAll(branch.names());
    } else if (!byName) {
      QueryBinder.checkWidth(environment, at, names, branch.names());
    }
    List<Integer> earlier = IntStream.range(0, names.size()).boxed().toList();
    Map<Integer, Integer> source = new HashMap<>();
    for (int column = 0; column < branch.names().size(); column++) {
      String name = branch.names().get(column);
      List<Integer> found = byName ? Names.matching(name, earlier, names::get) : List.of(column);
      if (found.isEmpty() && !names.contains(name)) {
        found = List.of(names.size());
        names.add(name);
      }
      if (found.size() != 1 || source.put(found.getFirst(), column) != null) {
        throw environment.invalid(at, "UNION BY NAME finds several columns named " + name);
      }
    }
    branches.add(branch);
    sources.add(source);
  }

  /// Each with all the columns, and NULL in those that it lacks.
  List<BoundQuery> aligned() {
    return IntStream.range(0, branches.size())
        .mapToObj(i -> aligned(branches.get(i), sources.get(i)))
        .toList();
  }

  private BoundQuery aligned(BoundQuery branch, Map<Integer, Integer> source) {
    environment.expansion().countColumns(names.size() - source.size());
    List<Expr> references = branch.rows().references();
    List<Expr> values = new ArrayList<>();
    List<Expr> outputs = new ArrayList<>();
    for (int column = 0; column < names.size(); column++) {
      Integer own = source.get(column);
      values.add(own == null ? Literals.NULL : references.get(own));
      Expr output = own == null ? Literals.NULL : branch.outputs().get(own);
      outputs.add(output instanceof Expr.Literal ? output : new Expr.Column(column, output.type()));
    }
    return new BoundQuery(branch.rows().project(values), List.copyOf(names), outputs);
  }
}
