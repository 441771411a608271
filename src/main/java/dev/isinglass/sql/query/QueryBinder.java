package dev.isinglass.sql.query;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.BoundRows;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.FromClause;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.jspecify.annotations.Nullable;

/// Binds queries of every form: WITH, set operations, VALUES, and through [SelectBinder], SELECT.
final class QueryBinder {
  private QueryBinder() {}

  static boolean isQuery(SqlNode node) {
    return node.isA(SqlKind.QUERY);
  }

  static BoundQuery bind(Environment environment, SqlNode query) {
    return environment.at(query, () -> bind(environment, query, null));
  }

  /// @param order the ORDER BY that follows the query
  private static BoundQuery bind(
      Environment environment, SqlNode query, @Nullable SqlOrderBy order) {
    environment.expansion().countQuery();
    if (query instanceof SqlWith with) {
      return bind(WithBinder.declare(environment, with), with.body, order);
    }
    if (query instanceof SqlSelect select && !TableOperators.isOne(environment, select)) {
      return SelectBinder.select(environment, select, order);
    }
    BoundQuery bound =
        switch (query.getKind()) {
          case SELECT -> TableOperators.query(environment, (SqlSelect) query);
          case ORDER_BY -> ordered(environment, (SqlOrderBy) query);
          case UNION, INTERSECT, EXCEPT -> setOperation(environment, (SqlCall) query);
          case VALUES -> values(environment, (SqlCall) query);
          default -> throw environment.syntax(query, "Expected a query");
        };
    return order == null ? bound : SelectBinder.order(environment, bound, order);
  }

  private static BoundQuery ordered(Environment environment, SqlOrderBy clauses) {
    LimitBinder limit = new LimitBinder(environment, clauses);
    return limit.apply(bind(environment, clauses.query, limit.order()));
  }

  private static BoundQuery setOperation(Environment environment, SqlCall operation) {
    // A long UNION is one node, and not a tree as deep as it is long.
    Deque<SqlNode> operands = new ArrayDeque<>();
    SqlNode left = operation;
    do {
      operands.push(((SqlCall) left).operand(1));
      left = ((SqlCall) left).operand(0);
    } while (left.getKind() == SqlKind.UNION
        && ((SqlCall) left).getOperator().equals(operation.getOperator()));
    operands.push(left);

    UnionBranches branches = new UnionBranches(environment);
    while (!operands.isEmpty()) {
      boolean byName = UnionBranches.isByName(environment, operands.getFirst());
      if (byName) {
        operands.pop();
      }
      SqlNode operand = operands.pop();
      branches.add(operand, bind(environment, operand), byName);
    }
    return combine(operation, branches.aligned());
  }

  /// The set operation over branches of one width.
  static BoundQuery combine(SqlCall operation, List<BoundQuery> branches) {
    List<DataType> types = commonTypes(branches.stream().map(BoundQuery::outputs).toList());
    List<BoundRows> inputs = branches.stream().map(branch -> branch.castTo(types)).toList();
    boolean all = ((SqlSetOperator) operation.getOperator()).isAll();
    BoundRows rows = SetOperations.of(operation.getKind(), all, inputs);
    return new BoundQuery(rows, branches.getFirst().names());
  }

  private static BoundQuery values(Environment environment, SqlCall values) {
    Block block = new Block(environment, FromClause.oneRow(environment), Clause.VALUES);
    List<List<Expr>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      rows.add(block.bindAll(((SqlCall) row).getOperandList()));
      checkWidth(environment, row, rows.getFirst(), rows.getLast());
    }
    List<DataType> types = commonTypes(rows);
    rows.replaceAll(
        row ->
            IntStream.range(0, row.size())
                .mapToObj(i -> Calls.cast(row.get(i), types.get(i)))
                .toList());
    List<String> names =
        IntStream.rangeClosed(1, types.size()).mapToObj(i -> "column" + i).toList();
    if (rows.stream().flatMap(List::stream).allMatch(Expr.Literal.class::isInstance)) {
      List<List<Expr.Literal>> constants =
          rows.stream().map(row -> row.stream().map(Expr.Literal.class::cast).toList()).toList();
      return new BoundQuery(BoundRows.values(environment.workspace(), names, constants), names);
    }
    List<BoundRows> inputs = new ArrayList<>();
    for (List<Expr> row : rows) {
      environment.expansion().countQuery();
      inputs.add(new Pipeline(block, FromClause.oneRow(environment).rows()).project(row, names));
    }
    return new BoundQuery(
        inputs.size() == 1 ? inputs.getFirst() : SetOperations.of(SqlKind.UNION, true, inputs),
        names);
  }

  static void checkWidth(Environment environment, SqlNode at, List<?> first, List<?> row) {
    if (row.size() != first.size()) {
      throw environment.invalid(
          at, "This has " + row.size() + " columns, but the first has " + first.size());
    }
  }

  static List<DataType> commonTypes(List<List<Expr>> rows) {
    List<DataType> types = new ArrayList<>();
    for (int i = 0; i < rows.getFirst().size(); i++) {
      int column = i;
      List<Expr> values = rows.stream().map(row -> row.get(column)).toList();
      Optional<DataType> common = Coercion.common(values);
      if (common.isEmpty()) {
        List<DataType> mixed = values.stream().map(Expr::type).distinct().toList();
        throw new IsinglassException(
            ErrorCode.VALIDATION, "Column " + (i + 1) + " mixes the types " + mixed);
      }
      types.add(common.get());
    }
    return types;
  }
}
