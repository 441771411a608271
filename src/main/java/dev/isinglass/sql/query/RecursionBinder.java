package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalRecurse;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.LogicalStore;
import dev.isinglass.sql.algebra.Stores;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Expansion;
import dev.isinglass.sql.scope.ReusedRows;
import dev.isinglass.sql.scope.WithQuery;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds a query of WITH RECURSIVE: `seed UNION [ALL] step`, where the step may read the query.
///
/// The columns have the seed's types. Where the step gives wider ones, it is bound again with
/// those, so that no value is cut to fit.
final class RecursionBinder {
  /// A decimal's scale can grow for ever, as that of `x * 1.05` does.
  private static final int MOST_ATTEMPTS = 5;

  /// What binding the step again counts as, in expression nodes; nested recursions multiply it.
  private static final int ATTEMPT_SIZE = 1_000;

  private final Environment environment;
  private final QuerySyntax.WithItem item;
  private final String name;
  private @Nullable LogicalStore latest;
  private int reads;

  private RecursionBinder(Environment outside, QuerySyntax.WithItem item) {
    this.item = item;
    this.name = item.name().text();
    String form =
        "A recursive query has the form `first UNION [ALL] next`, without ORDER BY or LIMIT, and only `next` may read ";
    this.environment =
        outside.with(WithQuery.refused(name, at -> outside.invalid(at, form + name)));
  }

  static BoundQuery bind(Environment outside, QuerySyntax.WithItem item) {
    RecursionBinder binder = new RecursionBinder(outside, item);
    return outside.at(item.query(), () -> binder.bind(binder.environment, item.query()));
  }

  private BoundQuery bind(Environment inside, QuerySyntax query) {
    return switch (query) {
      case QuerySyntax.With with -> bind(WithBinder.declare(inside, with), with.body());
      case QuerySyntax.SetOperation union
          when union.operator().equals("UNION") && !union.byName() ->
          union(inside, union);
      default -> QueryBinder.bind(inside, query);
    };
  }

  private BoundQuery union(Environment inside, QuerySyntax.SetOperation union) {
    BoundQuery first = QueryBinder.bind(inside, union.left()).renamed(inside, item.columns());
    BoundQuery seed = first;
    for (int attempt = 1; ; attempt++) {
      Expansion.Usage before = inside.expansion().usage();
      List<Variable> outputs =
          seed.columns().stream().map(inside.workspace()::newVariable).toList();
      Stores eachRound = new Stores();
      BoundQuery step =
          step(
              inside.sharingIn(eachRound, true),
              union.right(),
              new BoundQuery(seed.node(), outputs, seed.names()));
      QueryBinder.checkWidth(inside, union.right(), seed.outputs(), step.outputs());
      if (reads == 0) {
        inside.stores().addAll(eachRound);
        return SetOperationBinder.combine(union, List.of(first, step));
      }
      List<DataType> types = outputs.stream().map(Expr::type).toList();
      List<DataType> common = QueryBinder.commonTypes(List.of(seed.outputs(), step.outputs()));
      if (common.equals(types)) {

        BoundQuery next = step.castTo(types);
        LogicalRecurse.Rounds rounds =
            new LogicalRecurse.Rounds(
                latest(), List.of(seed.columns(), next.columns()), outputs, !union.all());
        LogicalNode recurse =
            new LogicalRecurse(seed.node(), eachRound.around(next.node()), rounds, LogicalSort.ALL);
        return new BoundQuery(recurse, outputs, seed.names());
      }
      if (attempt == MOST_ATTEMPTS) {
        throw growing(union.right(), seed.names(), types, common);
      }
      inside.expansion().takeBack(before);
      inside.expansion().countNodes(ATTEMPT_SIZE);
      seed =
          first.castTo(
              IntStream.range(0, types.size())
                  .mapToObj(i -> widened(types.get(i), common.get(i)))
                  .toList());
    }
  }

  private BoundQuery step(Environment inside, QuerySyntax step, BoundQuery latest) {
    reads = 0;
    WithQuery self =
        new WithQuery(
            name,
            (_, at) -> {
              if (++reads > 1) {
                throw inside.invalid(
                    at, "The recursive query " + name + " may read itself only once");
              }
              return ReusedRows.read(latest(), latest);
            });
    return QueryBinder.bind(inside.with(self), step);
  }

  private LogicalStore latest() {
    if (latest == null) {
      latest = environment.workspace().newStore(true, false);
    }
    return latest;
  }

  /// A decimal that grows gets all its digits at once, or `x + 0.1` would add one each time.
  private static DataType widened(DataType type, DataType common) {
    return common.kind() == Kind.DECIMAL && !common.equals(type)
        ? DataType.decimal(DataType.MAX_DECIMAL_DIGITS, common.scale())
        : common;
  }

  private IsinglassException growing(
      Syntax at, List<String> names, List<DataType> types, List<DataType> next) {
    int column =
        IntStream.range(0, types.size())
            .filter(i -> !types.get(i).equals(next.get(i)))
            .findFirst()
            .orElseThrow();
    return environment.invalid(
        at,
        "The type of %s grows with each round, as from %s to %s; cast it to one type here"
            .formatted(names.get(column), types.get(column), next.get(column)));
  }
}
