package dev.isinglass.sql.query;

import static dev.isinglass.sql.scope.Scope.Visibility.BY_NAME;
import static dev.isinglass.sql.scope.Scope.Visibility.EVERYWHERE;

import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.expression.ColumnResolver;
import dev.isinglass.sql.function.CallBinder;
import dev.isinglass.sql.function.TableFunctions;
import dev.isinglass.sql.parser.FromSyntax;
import dev.isinglass.sql.parser.FromSyntax.Source;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.WithQuery;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Binds the items of a FROM clause; [JoinBinder] combines them.
final class FromBinder {
  private FromBinder() {}

  static FromClause bind(Environment environment, FromSyntax from) {
    return environment.at(
        from,
        () ->
            switch (from) {
              case Source source -> source(environment, source);
              case FromSyntax.Join join -> JoinBinder.bind(environment, join);
              case FromSyntax.Pivot pivot -> {
                Pipeline source = input(environment, pivot.source());
                yield new PivotBinder(source.block, source, pivot).bind();
              }
              case FromSyntax.Unpivot unpivot ->
                  new UnpivotBinder(input(environment, unpivot.source()), unpivot).bind();
              case FromSyntax.Sample sample ->
                  new SampleBinder(input(environment, sample.source()), sample).bind();
              case FromSyntax.Summarize summary -> SummaryBinder.bind(environment, summary.query());
            });
  }

  private static Pipeline input(Environment environment, FromSyntax from) {
    environment.expansion().countQuery();
    FromClause source = bind(environment, from);
    environment.expansion().countColumns(source.scope().entries().size());
    return new Pipeline(environment, source, Clause.FROM);
  }

  /// The input's rows, each repeated for the elements of its lists, with those as more columns.
  static FromClause unnest(Environment environment, FromClause input, Source item, boolean outer) {
    Syntax.Call call = (Syntax.Call) item.node();
    Pipeline pipeline = new Pipeline(environment, input, Clause.FROM);
    List<Expr> collections =
        call.name().equals("unnest")
            ? pipeline.block.bindAll(call.args())
            : List.of(TableFunctions.list(pipeline.block, call));
    if (collections.isEmpty()) {
      throw environment.invalid(call, "UNNEST needs a list or a map");
    }
    String name = item.aliasOr(call.name());
    List<String> names = new ArrayList<>();
    for (Expr collection : collections) {
      switch (collection.type().kind()) {
        case LIST -> names.add(collections.size() == 1 ? name : "unnest");
        case MAP -> names.addAll(List.of("key", "value"));
        default ->
            throw environment.invalid(
                call.args().get(collections.indexOf(collection)),
                "UNNEST needs a list or a map, not " + collection.type());
      }
    }
    if (item.ordinality()) {
      names.add("ordinality");
    }
    List<Variable> added = pipeline.unnest(collections, item.ordinality(), outer);
    Scope elements = Scope.of(name, Names.rename(environment, names, item.columns()), added);
    return new FromClause(pipeline.node(), input.scope().join(elements));
  }

  private static FromClause source(Environment environment, Source item) {
    return switch (item.node()) {
      case Syntax.Name name -> named(environment, name, item);
      case QuerySyntax query ->
          aliased(environment, QueryBinder.bind(environment, query), "", item);
      case Syntax.Call call when TableFunctions.unnests(call) ->
          unnest(environment, FromClause.oneRow(environment), item, false);
      case Syntax.Call call when CallBinder.isScalar(environment, call.name()) ->
          aliased(
              environment,
              function(environment, call, item.aliasOr(call.name())),
              call.name(),
              item);
      case Syntax.Call call ->
          scan(environment, TableFunctions.read(environment, call), call.name(), item);
      case Syntax join -> bind(environment, (FromSyntax) join);
    };
  }

  private static FromClause aliased(
      Environment environment, BoundQuery query, String name, Source item) {
    return FromClause.of(
        environment, item.aliasOr(name), query.renamed(environment, item.columns()));
  }

  /// A function's value as a row; a struct has a column for each field.
  private static BoundQuery function(Environment environment, Syntax.Call call, String name) {
    Pipeline pipeline = new Pipeline(environment, FromClause.oneRow(environment), Clause.SELECT);
    Expr value = pipeline.block.bind(call);
    if (!pipeline.block.slots(Slot.Aggregated.class).isEmpty()
        || !pipeline.block.slots(Slot.Windowed.class).isEmpty()) {
      throw environment.invalid(call, "A function in FROM cannot hold an aggregate or a window");
    }
    pipeline.elements();
    return value.type().kind() == Kind.STRUCT
        ? pipeline.select(
            ColumnResolver.fields(value),
            value.type().children().stream().map(Field::name).toList())
        : pipeline.select(List.of(value), List.of(name));
  }

  private static FromClause named(Environment environment, Syntax.Name identifier, Source item) {
    String written = identifier.text();
    for (WithQuery query : Names.matching(written, environment.withQueries(), WithQuery::name)) {
      return aliased(
          environment, query.reader().apply(environment, identifier), query.name(), item);
    }
    Tables tables = environment.tables();
    String name = tableName(identifier, tables);
    Tables.ViewText view = tables.view(name).orElse(null);
    if (view != null) {
      return aliased(
          environment, ViewBinder.bind(environment, view), identifier.parts().getLast(), item);
    }
    Optional<Table> supplied = environment.supplement().table(written);
    Optional<Table> table =
        identifier.isSimple()
            ? tables.find(name).or(() -> supplied)
            : supplied.or(() -> tables.find(name));
    if (table.isEmpty() && environment.expansion().isInView()) {
      throw environment.invalid(
          identifier, "The files of the table " + name + " are no longer in the data folder");
    }
    if (table.isEmpty()) {
      List<String> known = new ArrayList<>(tables.names());
      environment.withQueries().forEach(query -> known.add(query.name()));
      throw environment.invalid(
          identifier, "Unknown table " + name + Suggestions.didYouMean(name, known));
    }
    return scan(environment, table.get(), identifier.parts().getLast(), item);
  }

  /// `public.obs` and `isinglass.public.obs` are `obs`, unless a file has that whole name.
  static String tableName(Syntax.Name table, Tables tables) {
    String schema = String.join(".", table.parts().subList(0, table.parts().size() - 1));
    return schema.matches("(?i)(isinglass\\.)?" + Names.PUBLIC)
            && Names.matching(table.text(), tables.names(), it -> it).isEmpty()
        ? table.parts().getLast()
        : table.text();
  }

  private static FromClause scan(Environment environment, Table table, String name, Source item) {
    List<Variable> columns = environment.workspace().newVariables(table.schema().fields());
    List<Integer> positions = IntStream.range(0, columns.size()).boxed().toList();
    List<Integer> visible = table.visibleColumns();
    List<String> names =
        Names.rename(environment, table.schema().select(visible).names(), item.columns());
    String alias = item.aliasOr(name);
    List<Scope.Entry> entries = new ArrayList<>();
    for (int column : visible) {
      entries.add(
          new Scope.Entry(
              alias,
              names.get(entries.size()),
              columns.get(column),
              EVERYWHERE,
              table.notes(column).refusal()));
    }
    Set<String> taken = new HashSet<>(names);
    for (int column : positions) {
      String own = table.schema().name(column);
      ColumnNotes notes = table.notes(column);
      if (notes.hidden() && !taken.contains(own)) {
        entries.add(new Scope.Entry(alias, own, columns.get(column), BY_NAME, notes.refusal()));
      }
    }
    return new FromClause(
        new LogicalScan(environment.workspace(), table, positions, columns), new Scope(entries));
  }
}
