package dev.isinglass.sql.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.parser.Parser;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.scope.Analysis;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.storage.Tables;

/// Puts a view's query in the place of its name, so that the planner sees a sub-query like any
/// other. It is bound on its own: the WITH queries and columns around it are out of its reach.
final class ViewBinder {
  /// The text is parsed for each use, and so many characters of it count as an expression node.
  private static final int CHARACTERS_PER_NODE = 8;

  private ViewBinder() {}

  static BoundQuery bind(Environment outside, Tables.ViewText view) {
    Analysis analysis = outside.analysis();
    outside.expansion().countNodes(view.query().length() / CHARACTERS_PER_NODE);
    outside.expansion().enterView(view.name());
    try {
      Parser.Parsed<QuerySyntax> sql = Parser.statement(view.query(), analysis.limits());
      return QueryBinder.bind(
          new Environment(analysis, sql.text()).sharingIn(analysis.stores(), outside.inRecursion()),
          sql.root());
    } catch (IsinglassException failure) {
      // A position in the view would be taken for one in the statement.
      String where = failure.code() == ErrorCode.LIMIT ? "" : "In the view " + view.name() + ": ";
      throw new IsinglassException(failure.code(), where + failure.detail(), failure.getCause());
    } finally {
      outside.expansion().leaveView();
    }
  }
}
