package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.UserFunctions;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.sql.Statement;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalTrim;
import dev.isinglass.sql.algebra.Probes;
import dev.isinglass.sql.algebra.Workspace;
import dev.isinglass.sql.expression.ExpressionBinder;
import dev.isinglass.sql.function.SqlBodies;
import dev.isinglass.sql.parser.FromSyntax;
import dev.isinglass.sql.parser.Parser;
import dev.isinglass.sql.parser.Parser.Verb;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Analysis;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.storage.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Turns SQL text into a typed logical plan.
///
/// Names and types are resolved by the functions' declarations alone, so that SQL reaches no
/// function but the engine's and the users', and no rule but theirs decides a type.
public final class Analyzer {
  private static final Analysis.Binder BINDER =
      new Analysis.Binder(ExpressionBinder::bind, QueryBinder::bind);

  private Analyzer() {}

  /// Parses one statement, and resolves its names and types.
  ///
  /// @param parameters one for each `?`: null, a `Boolean`, a `Number`, a `String`, which takes the
  ///     type that it meets as a literal does, or a `List` of these
  /// @throws IsinglassException `SYNTAX`, `VALIDATION`, `UNSUPPORTED`, `LIMIT`, `BAD_VALUE` for a
  ///     malformed literal, or whatever `tables` throws; with a position where there is one
  public static Statement analyze(
      String sql,
      List<? extends @Nullable Object> parameters,
      Tables tables,
      Functions functions,
      SqlLimits limits,
      Workspace workspace) {

    try {
      Parser.Parsed<QuerySyntax> parsed = Parser.statement(sql, limits);
      if (parsed.parameters() != parameters.size()) {
        throw new IsinglassException(
            ErrorCode.VALIDATION,
            "The statement has %d parameters, but %d values were given"
                .formatted(parsed.parameters(), parameters.size()));
      }
      Analysis analysis = new Analysis(tables, functions, limits, parameters, workspace, BINDER);
      BoundQuery bound = QueryBinder.bind(new Environment(analysis, parsed.text()), parsed.root());
      if (parsed.verb() == Verb.DESCRIBE) {
        bound = describe(workspace, bound, comments(parsed.root(), tables));
      }
      LogicalNode plan = analysis.stores().around(new LogicalTrim(bound.node(), bound.columns()));
      boolean analyze = parsed.verb() == Verb.EXPLAIN_ANALYZE;
      return new Statement(plan, bound.names(), analyze || parsed.verb() == Verb.EXPLAIN, analyze);
    } catch (Probes.Unanswered unanswered) {
      return new Statement(unanswered.question(), List.of("value"), false, false);
    } catch (StackOverflowError tooDeep) {
      throw IsinglassException.from(tooDeep);
    }
  }

  /// Checks a SQL-bodied function, as [SqlBodyChecker] asks. Positions are within its body.
  public static void checkBody(SqlBodiedFunction function, Functions functions) {
    try {
      var _ = bodies(functions, SqlLimits.DEFAULT).body(function);
    } catch (StackOverflowError tooDeep) {
      throw IsinglassException.from(tooDeep);
    }
  }

  /// Types SQL-bodied functions outside any statement.
  public static UserFunctions bodies(Functions functions, SqlLimits limits) {
    return function ->
        new SqlBodies(new Analysis(null, functions, limits, List.of(), new Workspace(), BINDER))
            .body(function);
  }

  /// Those of the columns of a bare table or view.
  private static Map<String, String> comments(QuerySyntax query, Tables tables) {
    return query instanceof QuerySyntax.Select select
            && select.from() instanceof FromSyntax.Source source
            && source.alias() == null
            && source.node() instanceof Syntax.Name table
            && select.items().stream()
                .allMatch(
                    it ->
                        it.alias() == null
                            && (it.value() instanceof Syntax.Name
                                || (it.value() instanceof Syntax.Star star
                                    && star.amendments().isEmpty())))
        ? tables.columnComments(FromBinder.tableName(table, tables))
        : Map.of();
  }

  /// There is a third column only where there are comments, since programs read the usual two.
  private static BoundQuery describe(
      Workspace workspace, BoundQuery described, Map<String, String> comments) {
    int width = described.names().stream().anyMatch(comments::containsKey) ? 3 : 2;
    List<List<Expr.Literal>> rows = new ArrayList<>();
    for (int i = 0; i < described.names().size(); i++) {
      String name = described.names().get(i);
      rows.add(
          List.of(
                  Exprs.text(name),
                  Exprs.text(described.outputs().get(i).type().toString()),
                  new Expr.Literal(comments.get(name), DataType.VARCHAR))
              .subList(0, width));
    }
    List<String> names = List.of("column_name", "column_type", "comment").subList(0, width);
    return BoundQuery.values(workspace, names, rows);
  }
}
