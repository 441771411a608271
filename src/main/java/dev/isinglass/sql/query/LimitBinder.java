package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.Literals;
import dev.isinglass.expr.logic.Predicates;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.algebra.Duplicate;
import dev.isinglass.sql.algebra.JoinKind;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalJoin;
import dev.isinglass.sql.algebra.LogicalNode;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.algebra.Properties;
import dev.isinglass.sql.algebra.Repeatability;
import dev.isinglass.sql.algebra.Stores;
import dev.isinglass.sql.algebra.Trimming;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds LIMIT, OFFSET and FETCH.
record LimitBinder(Environment environment, QuerySyntax.Sorted clauses) {
  /// @param query in the order that the clauses ask for
  BoundQuery apply(BoundQuery query) {
    if (clauses.offset() == null && clauses.fetch() == null) {
      return query;
    }
    if (clauses.withTies() && clauses.keys().isEmpty()) {
      throw environment.invalid(clauses, "WITH TIES needs an ORDER BY");
    }
    long offset = rows(clauses.offset(), 0);
    long fetch = rows(clauses.fetch(), LogicalSort.ALL);
    LogicalNode input = query.node();
    LogicalSort sort =
        input instanceof LogicalSort sorted && !sorted.limits()
            ? new LogicalSort(sorted.input(), sorted.keys(), offset, fetch)
            : new LogicalSort(input, List.of(), offset, fetch);
    return query.with(clauses.withTies() ? withTies(sort, environment.stores()) : sort);
  }

  /// @param absent what NULL stands for
  private long rows(@Nullable Syntax node, long absent) {
    Block block = new Block(environment, Scope.EMPTY, Block.Clause.LIMIT);
    Expr count = node == null ? Literals.NULL : block.bind(node);
    if (node == null || count.type().kind() == Kind.NULL) {
      // A parameter without a value learns its type from the cast.
      var _ = Calls.cast(count, DataType.BIGINT);
      return absent;
    }
    boolean computed =
        !(count instanceof Expr.Literal)
            && count.type().kind().isInteger()
            && !Exprs.readsRow(count)
            && !Exprs.isVolatile(count);
    Expr constant = computed ? Calls.cast(count, DataType.BIGINT) : block.count(node, count);
    if (environment.workspace().folder().fold(constant) instanceof Expr.Literal literal) {
      long rows = literal.value() instanceof Long value ? value : absent;
      if (rows >= 0) {
        return rows;
      }
    }
    throw environment.invalid(
        node,
        "A number of rows must be 0 or more, and computed without an error, unlike "
            + SqlText.of(constant, List.of()));
  }

  /// Keeps the rows that tie with the last one of a top-k, without sorting them all.
  ///
  /// ```sql
  /// SELECT * FROM t ORDER BY x FETCH FIRST 3 ROWS WITH TIES
  /// -- becomes, with NULL equal to NULL,
  /// SELECT * FROM t WHERE x IN (SELECT x FROM t ORDER BY x LIMIT 3) ORDER BY x
  /// ```
  private static LogicalNode withTies(LogicalSort sort, Stores stores) {
    if (sort.fetch() == 0 || sort.end() == LogicalSort.ALL) {
      return sort;
    }
    List<Variable> keys = OrderKey.columns(sort.keys());
    LogicalNode rows = sort.input();
    boolean repeatable = Repeatability.holds(rows, References.numbers(keys));
    if (Properties.standsAlone(rows)
        && (!repeatable
            || rows.contains(
                node -> node instanceof LogicalAggregate || node instanceof LogicalJoin))) {
      rows = stores.share(rows);
    } else if (!repeatable) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED,
          "WITH TIES is not supported on rows that depend on an enclosing query and may differ when computed twice");
    }
    Duplicate top =
        new Duplicate(
            new LogicalSort(
                Trimming.essence(rows, References.numbers(keys)), sort.keys(), 0, sort.end()));
    LogicalNode kept =
        new LogicalJoin(
            JoinKind.SEMI, rows, top.relation(), Predicates.notDistinct(keys, top.of(keys)));
    return new LogicalSort(kept, sort.keys(), sort.offset(), LogicalSort.ALL);
  }
}
