package dev.isinglass.sql.expression;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Signature;
import dev.isinglass.expr.aggregate.OrderedAggregates;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.number.MathFunctions;
import dev.isinglass.sql.algebra.LogicalAggregate;
import dev.isinglass.sql.algebra.LogicalSort;
import dev.isinglass.sql.algebra.Measure;
import dev.isinglass.sql.algebra.OrderKey;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Expansion;
import dev.isinglass.sql.scope.OuterRow;
import dev.isinglass.sql.scope.ReusedRows;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Binds a query inside an expression.
final class SubqueryBinder {
  private final Block block;
  private final BoundQuery query;
  private final Map<Expr, Variable> groupKeys;
  private final Expansion.Usage usage;

  /// @param width the columns that it must give; 0 for any number
  private SubqueryBinder(Block block, Syntax node, int width) {
    Environment environment = block.environment;
    if (block.clause() == Clause.BODY) {
      throw environment.unsupported(node, "A sub-query in a function's body");
    }
    Expansion.Usage before = environment.expansion().usage();
    OuterRow row = new OuterRow(block);
    this.block = block;
    this.query =
        environment.analysis().binder().query().apply(environment.inside(row), (QuerySyntax) node);
    this.groupKeys = row.groupKeys();
    environment.expansion().countJoin();
    this.usage = environment.expansion().usage().since(before);
    if (width > 0 && query.names().size() != width) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "The sub-query gives " + query.names().size() + " columns, but must give " + width);
    }
  }

  static Expr scalar(Block block, Syntax node) {
    SubqueryBinder binder = new SubqueryBinder(block, node, 1);
    return binder.slot(Slot.Use.VALUE, binder.query, List.of(), Builtin.EQUAL);
  }

  /// `ARRAY(query)`: the values of its one column, in its order.
  static Expr array(Block block, Syntax node) {
    SubqueryBinder binder = new SubqueryBinder(block, node, 1);
    BoundQuery rows = binder.query;
    Variable value = rows.columns().getFirst();
    DataType type = DataType.list(value.type());
    Variable list = block.environment.workspace().newVariable("array", type);
    List<OrderKey> order = rows.node() instanceof LogicalSort sort ? sort.keys() : List.of();
    Measure gather =
        new Measure(list, OrderedAggregates.ARRAY_AGG, List.of(value), false, null, order);
    BoundQuery gathered =
        new BoundQuery(
            new LogicalAggregate(rows.node(), List.of(), List.of(gather)),
            List.of(list),
            rows.names());
    return Calls.of(
        Builtin.COALESCE,
        binder.slot(Slot.Use.VALUE, gathered, List.of(), Builtin.EQUAL),
        new Expr.Literal(List.of(), type));
  }

  static Expr exists(Block block, Syntax node) {
    SubqueryBinder binder = new SubqueryBinder(block, node, 0);
    return binder.slot(Slot.Use.EXISTS, binder.query, List.of(), Builtin.EQUAL);
  }

  static Expr quantified(
      Block block, List<Expr> left, Builtin comparison, boolean all, Syntax node) {
    SubqueryBinder binder = new SubqueryBinder(block, node, left.size());
    Builtin sought = all ? comparison.opposite() : comparison;
    if (left.size() > 1 && sought != Builtin.EQUAL) {
      throw block.environment.unsupported(
          node, "Comparing several columns with a sub-query, except by IN,");
    }
    List<Variable> columns = binder.query.columns();
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      Signature signature =
          Builtin.EQUAL.declaration().resolve(List.of(left.get(i), columns.get(i)));
      operands.add(Calls.cast(left.get(i), signature.arguments().getFirst()));
    }
    BoundQuery rows = binder.query.castTo(operands.stream().map(Expr::type).toList());
    boolean ordersFloats =
        operands.getFirst().type().kind().isFloat()
            && sought != Builtin.EQUAL
            && sought != Builtin.NOT_EQUAL;
    if (all && ordersFloats) {
      return Calls.not(binder.someFloatFails(rows, operands.getFirst(), sought));
    }
    Expr some = binder.slot(Slot.Use.SOME, rows, operands, sought);
    return all ? Calls.not(some) : some;
  }

  /// `x > y` fails where `x <= y`, and also where either is NaN, which as a comparison of two
  /// BOOLEANs is `NOT isnan(x) <= isnan(y)`.
  private Expr someFloatFails(BoundQuery values, Expr operand, Builtin opposite) {
    ReusedRows rows = new ReusedRows("the sub-query", values, true);
    BoundQuery numbers = rows.use(block.environment);
    block.environment.expansion().count(usage);
    Expr value = block.share(operand, 2);
    BoundQuery nans = rows.use(block.environment);
    nans = nans.project(List.of(Calls.of(MathFunctions.IS_NAN, nans.columns().getFirst())));
    Expr isNumber = Calls.not(Calls.of(MathFunctions.IS_NAN, value));
    return Calls.of(
        Builtin.OR,
        slot(Slot.Use.SOME, numbers, List.of(value), opposite),
        slot(Slot.Use.SOME, nans, List.of(isNumber), Builtin.LESS_OR_EQUAL));
  }

  private Expr slot(Slot.Use kind, BoundQuery rows, List<Expr> operands, Builtin comparison) {
    DataType type = kind == Slot.Use.VALUE ? rows.columns().getFirst().type() : DataType.BOOLEAN;
    boolean isVolatile = usage.volatileCalls() > 0 || operands.stream().anyMatch(block::isVolatile);
    return block.column(
        new Slot.Subquery(kind, rows, operands, comparison, groupKeys, isVolatile, usage.size()),
        type);
  }
}
