package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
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
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import dev.isinglass.sql.scope.Literals;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/// Binds LIMIT, OFFSET and FETCH, which the parser leaves as marked items at the end of ORDER BY.
final class LimitBinder {
  private final Environment environment;
  private final SqlOrderBy clauses;
  private final SqlNodeList keys;
  private final Map<Mark, SqlNode> counts = new HashMap<>();
  private @Nullable SqlNode ties;

  LimitBinder(Environment environment, SqlOrderBy clauses) {
    this.environment = environment;
    this.clauses = clauses;
    this.keys = new SqlNodeList(clauses.orderList.getParserPosition());
    Iterator<SqlNode> items = clauses.orderList.iterator();
    while (items.hasNext()) {
      SqlNode item = items.next();
      Mark mark = environment.sql().mark(item);
      if (mark == Mark.Placeholder.LIMIT || mark == Mark.Placeholder.OFFSET) {
        if (counts.put(mark, items.next()) != null) {
          throw environment.syntax(item, "A query takes one OFFSET, and one LIMIT or FETCH");
        }
      } else if (mark == Mark.Placeholder.WITH_TIES) {
        ties = item;
      } else if (counts.isEmpty()) {
        keys.add(item);
      } else {
        throw environment.syntax(
            item, "LIMIT and OFFSET each take one number, and follow ORDER BY");
      }
    }
  }

  /// The ORDER BY as the user wrote it, if there is one.
  @Nullable SqlOrderBy order() {
    return keys.isEmpty()
        ? null
        : new SqlOrderBy(clauses.getParserPosition(), clauses.query, keys, null, null);
  }

  /// @param query in its [#order]
  BoundQuery apply(BoundQuery query) {
    if (counts.isEmpty()) {
      return query;
    }
    if (ties != null && keys.isEmpty()) {
      throw environment.invalid(ties, "WITH TIES needs an ORDER BY");
    }
    long offset = rows(count(Mark.Placeholder.OFFSET), 0);
    long fetch = rows(count(Mark.Placeholder.LIMIT), LogicalSort.ALL);
    LogicalNode input = query.rows().node();
    LogicalSort sort =
        input instanceof LogicalSort sorted && !sorted.limits()
            ? new LogicalSort(sorted.input(), sorted.keys(), offset, fetch)
            : new LogicalSort(input, List.of(), offset, fetch);
    return query.with(
        query.rows().with(ties == null ? sort : withTies(sort, environment.stores())));
  }

  /// @param absent what NULL stands for
  private long rows(Expr constant, long absent) {
    if (environment.workspace().folder().fold(constant) instanceof Expr.Literal literal) {
      long rows = literal.value() instanceof Long value ? value : absent;
      if (rows >= 0) {
        return rows;
      }
    }
    throw new IsinglassException(
        ErrorCode.VALIDATION,
        "A number of rows must be 0 or more, and computed without an error, unlike "
            + SqlText.of(constant, List.of()));
  }

  private Expr count(Mark clause) {
    SqlNode node = counts.get(clause);
    Expr count =
        node == null
            ? Literals.NULL
            : new Block(environment, FromClause.oneRow(environment), Block.Clause.LIMIT).bind(node);
    if (node == null || count.type().kind() == Kind.NULL) {
      return Calls.cast(count instanceof Expr.Literal ? count : Literals.NULL, DataType.BIGINT);
    }
    boolean computed =
        !(count instanceof Expr.Literal)
            && count.type().kind().isInteger()
            && Exprs.columns(count).isEmpty()
            && !Exprs.isVolatile(count);
    return computed ? Calls.cast(count, DataType.BIGINT) : Literals.count(environment, node, count);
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
