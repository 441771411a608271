package dev.isinglass.sql;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.parser.ParsedSql;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/// What a query can see from where it stands.
///
/// @param withQueries the innermost first
/// @param outer the nearest enclosing query whose columns are visible
record Environment(
    Analysis analysis, ParsedSql sql, List<WithQuery> withQueries, @Nullable OuterRow outer) {
  Environment(Analysis analysis, ParsedSql sql) {
    this(analysis, sql, List.of(), null);
  }

  Environment with(WithQuery query) {
    return new Environment(
        analysis, sql, Stream.concat(Stream.of(query), withQueries.stream()).toList(), outer);
  }

  Environment inside(OuterRow row) {
    return new Environment(analysis, sql, withQueries, row);
  }

  IsinglassException invalid(SqlNode at, String detail) {
    return sql.text().error(ErrorCode.VALIDATION, at, detail);
  }

  /// @param what the subject of "is not supported"
  IsinglassException unsupported(SqlNode at, String what) {
    return sql.text().error(ErrorCode.UNSUPPORTED, at, what + " is not supported");
  }

  /// Runs a step, and places at `node` any failure of it that has no position yet.
  <T> T at(SqlNode node, Supplier<T> step) {
    try {
      return step.get();
    } catch (IsinglassException failure) {
      throw failure.position().isPresent()
          ? failure
          : new IsinglassException(
              failure.code(), failure.detail(), sql.text().position(node), failure.getCause());
    }
  }
}
