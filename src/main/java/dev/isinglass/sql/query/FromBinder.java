package dev.isinglass.sql.query;

import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.sql.algebra.LogicalScan;
import dev.isinglass.sql.expression.ColumnResolver;
import dev.isinglass.sql.function.CallBinder;
import dev.isinglass.sql.function.TableFunctions;
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.BoundRows;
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
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.jspecify.annotations.Nullable;

/// Binds the items of a FROM clause; [JoinBinder] combines them.
final class FromBinder {
  private FromBinder() {}

  static FromClause bind(Environment environment, @Nullable SqlNode from) {
    if (from == null || environment.sql().mark(from) == Mark.Placeholder.NO_TABLE) {
      return FromClause.oneRow(environment);
    }
    if (from instanceof SqlJoin join) {
      return JoinBinder.bind(environment, join);
    }
    FromItem item = FromItem.of(from);
    return environment.at(from, () -> bind(environment, item));
  }

  /// The input's rows, each repeated for the elements of its lists, with those as more columns.
  static FromClause unnest(
      Environment environment, FromClause input, FromItem item, boolean outer) {
    SqlCall call = (SqlCall) item.node();
    Block block = new Block(environment, input, Clause.FROM);
    List<Expr> collections = new ArrayList<>();
    List<String> names = new ArrayList<>();
    SqlCall rows = TableFunctions.inFrom(call);
    String name = item.aliasOr(rows == null ? "unnest" : TableFunctions.name(rows));
    for (SqlNode operand : call.getOperandList()) {
      Expr collection = rows == null ? block.bind(operand) : TableFunctions.list(block, rows);
      switch (collection.type().kind()) {
        case LIST -> names.add(call.operandCount() == 1 ? name : "unnest");
        case MAP -> names.addAll(List.of("key", "value"));
        default ->
            throw environment.invalid(
                operand, "UNNEST needs a list or a map, not " + collection.type());
      }
      collections.add(collection);
    }
    boolean ordinality =
        call.getOperator() instanceof SqlUnnestOperator operator && operator.withOrdinality;
    if (ordinality) {
      names.add("ordinality");
    }
    Pipeline pipeline = new Pipeline(block, input.rows());
    int added = pipeline.unnest(collections, ordinality, outer).size();
    List<Expr> columns = pipeline.rows().references();
    Scope elements =
        Scope.of(
            name,
            Names.rename(environment, names, item.columnAliases()),
            columns.subList(columns.size() - added, columns.size()));
    return new FromClause(pipeline.rows(), input.scope().join(elements, 0));
  }

  private static FromClause bind(Environment environment, FromItem item) {
    SqlNode node = item.node();
    if (node instanceof SqlIdentifier name) {
      return named(environment, name, item);
    }
    if (item.alias() == null && TableOperators.isOne(environment, node)) {
      return TableOperators.bind(environment, (SqlSelect) node);
    }
    if (QueryBinder.isQuery(node)) {
      return FromClause.of(
          item.aliasOr(""),
          QueryBinder.bind(environment, node).renamed(environment, item.columnAliases()));
    }
    if (item.isUnnest()) {
      return unnest(environment, FromClause.oneRow(environment), item, false);
    }
    if (node.getKind() == SqlKind.COLLECTION_TABLE) {
      SqlCall call = ((SqlCall) node).operand(0);
      if (CallBinder.isScalar(environment, TableFunctions.name(call))) {
        return function(environment, call, item);
      }
      return scan(
          environment, TableFunctions.read(environment, call), call.getOperator().getName(), item);
    }
    throw environment.unsupported(node, "This kind of FROM item");
  }

  /// A function's value as a row; a struct has a column for each field.
  private static FromClause function(Environment environment, SqlCall call, FromItem item) {
    FromClause oneRow = FromClause.oneRow(environment);
    Block block = new Block(environment, oneRow, Clause.SELECT);
    Expr value = block.bind(call);
    if (!block.slots(Slot.Aggregated.class).isEmpty()
        || !block.slots(Slot.Windowed.class).isEmpty()) {
      throw environment.invalid(call, "A function in FROM cannot hold an aggregate or a window");
    }
    String name = item.aliasOr(TableFunctions.name(call));
    List<String> names = List.of(name);
    List<Expr> values = List.of(value);
    if (value.type().kind() == Kind.STRUCT) {
      names = value.type().children().stream().map(Field::name).toList();
      values =
          IntStream.range(0, names.size()).mapToObj(i -> ColumnResolver.field(value, i)).toList();
    }
    Pipeline pipeline = new Pipeline(block, oneRow.rows());
    pipeline.elements();
    BoundQuery rows = new BoundQuery(pipeline.project(values, names), names);
    return FromClause.of(name, rows.renamed(environment, item.columnAliases()));
  }

  private static FromClause named(
      Environment environment, SqlIdentifier identifier, FromItem item) {
    String written = String.join(".", identifier.names);
    for (WithQuery query : Names.matching(written, environment.withQueries(), WithQuery::name)) {
      return FromClause.of(
          item.aliasOr(query.name()),
          query.reader().apply(environment, identifier).renamed(environment, item.columnAliases()));
    }
    Tables tables = environment.tables();
    String name = tableName(identifier, tables);
    Tables.ViewText view = tables.view(name).orElse(null);
    if (view != null) {
      return FromClause.of(
          item.aliasOr(identifier.names.getLast()),
          ViewBinder.bind(environment, view).renamed(environment, item.columnAliases()));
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
    return scan(environment, table.get(), identifier.names.getLast(), item);
  }

  /// `public.obs` and `isinglass.public.obs` are `obs`, unless a file has that whole name.
  static String tableName(SqlIdentifier table, Tables tables) {
    String written = String.join(".", table.names);
    return isInPublic(table) && Names.matching(written, tables.names(), it -> it).isEmpty()
        ? table.names.getLast()
        : written;
  }

  private static boolean isInPublic(SqlIdentifier table) {
    String schema = String.join(".", table.names.subList(0, table.names.size() - 1));
    return schema.equalsIgnoreCase(Names.PUBLIC)
        || schema.equalsIgnoreCase("isinglass." + Names.PUBLIC);
  }

  private static FromClause scan(Environment environment, Table table, String name, FromItem item) {
    List<Variable> variables = environment.workspace().newVariables(table.schema().fields());
    List<Integer> positions = IntStream.range(0, variables.size()).boxed().toList();
    BoundRows scan =
        new BoundRows(
            new LogicalScan(environment.workspace(), table, positions, variables), variables);
    List<Expr> columns = scan.references();
    List<Integer> visible = table.visibleColumns();
    List<String> names =
        Names.rename(environment, table.schema().select(visible).names(), item.columnAliases());
    String alias = item.aliasOr(name);
    List<Scope.Entry> entries = new ArrayList<>();
    for (int column : visible) {
      entries.add(
          new Scope.Entry(
              alias,
              names.get(entries.size()),
              columns.get(column),
              Scope.Visibility.EVERYWHERE,
              table.notes(column).refusal()));
    }
    Set<String> taken = new HashSet<>(names);
    for (int column = 0; column < columns.size(); column++) {
      String own = table.schema().name(column);
      ColumnNotes notes = table.notes(column);
      if (notes.hidden() && !taken.contains(own)) {
        entries.add(
            new Scope.Entry(
                alias, own, columns.get(column), Scope.Visibility.BY_NAME, notes.refusal()));
      }
    }
    return new FromClause(scan, new Scope(entries));
  }
}
