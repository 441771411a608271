package dev.isinglass.sql.expression;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Literals;
import dev.isinglass.sql.scope.Slot;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/// Binds comparisons of values and of rows, BETWEEN, IN, ANY and ALL.
final class Comparisons {
  private Comparisons() {}

  /// The function for one of the six kinds of comparison.
  static Builtin of(SqlKind comparison) {
    return switch (comparison) {
      case EQUALS -> Builtin.EQUAL;
      case NOT_EQUALS -> Builtin.NOT_EQUAL;
      case LESS_THAN -> Builtin.LESS;
      case LESS_THAN_OR_EQUAL -> Builtin.LESS_OR_EQUAL;
      case GREATER_THAN -> Builtin.GREATER;
      case GREATER_THAN_OR_EQUAL -> Builtin.GREATER_OR_EQUAL;
      default -> throw new IllegalArgumentException(comparison + " is no comparison");
    };
  }

  static Expr compare(Block block, SqlCall call) {
    SqlNode left = call.operand(0);
    SqlNode right = call.operand(1);
    return left.getKind() == SqlKind.ROW && right.getKind() == SqlKind.ROW
        ? rows(block, call.getKind(), row(block, left), row(block, right))
        : Calls.of(of(call.getKind()), block.bind(left), block.bind(right));
  }

  static Expr between(Block block, SqlCall call) {
    SqlBetweenOperator operator = (SqlBetweenOperator) call.getOperator();
    boolean ofRows = call.getOperandList().stream().allMatch(arg -> arg.getKind() == SqlKind.ROW);
    List<List<Expr>> args =
        call.getOperandList().stream()
            .map(arg -> ofRows ? row(block, arg) : List.of(block.bind(arg)))
            .toList();
    Expr within;
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      List<List<Expr>> shared = args.stream().map(arg -> twice(block, arg)).toList();
      within =
          Exprs.or(
              List.of(
                  range(block, shared.get(0), shared.get(1), shared.get(2)),
                  range(block, shared.get(0), shared.get(2), shared.get(1))));
    } else {
      within = range(block, args.get(0), args.get(1), args.get(2));
    }
    return operator.isNegated() ? Calls.not(within) : within;
  }

  /// `left comparison ANY (…)` or `ALL (…)`, over a sub-query or a list; IN is `= ANY`.
  static Expr quantified(Block block, SqlCall call, SqlKind comparison, boolean all) {
    List<Expr> left = row(block, call.operand(0));
    if (!(call.operand(1) instanceof SqlNodeList list)) {
      return SubqueryBinder.quantified(block, left, comparison, all, call.operand(1));
    }
    List<List<Expr>> items = list.stream().map(item -> row(block, item)).toList();
    Expr first = items.getFirst().getFirst();
    if (call.getOperator() instanceof SqlQuantifyOperator
        && items.size() == 1
        && first instanceof Expr.Literal(String text, DataType _)
        && text.strip().startsWith("{")) {
      first = elements(first);
    }
    boolean membership = comparison == (all ? SqlKind.NOT_EQUALS : SqlKind.EQUALS);
    if (call.getOperator() instanceof SqlQuantifyOperator
        && membership
        && first.type().kind() == Kind.NULL
        && left.getFirst().type().kind() != Kind.NULL) {
      // A NULL here stands for a list, which a parameter without a value learns from the cast.
      first = Calls.cast(first, DataType.list(left.getFirst().type()));
    }
    if (items.size() == 1
        && left.size() == 1
        && first.type().kind() == Kind.LIST
        && left.getFirst().type().kind() != Kind.LIST) {
      if (!Exprs.isCall(first, Builtin.MAKE_LIST)) {
        return SubqueryBinder.overElements(block, left.getFirst(), comparison, all, first);
      }
      items = first.args().stream().map(List::of).toList();
    }
    if (membership
        && !items.isEmpty()
        && left.size() == 1
        && items.stream()
            .allMatch(item -> item.size() == 1 && item.getFirst() instanceof Expr.Literal)) {
      Expr in =
          Calls.of(
              Builtin.IN,
              Stream.concat(left.stream(), items.stream().map(List::getFirst)).toList());
      return all ? Calls.not(in) : in;
    }
    int uses = items.size();
    List<Expr> shared = left.stream().map(value -> block.share(value, uses)).toList();
    List<Expr> tests = items.stream().map(item -> rows(block, comparison, shared, item)).toList();
    return all ? Exprs.and(tests) : Exprs.or(tests);
  }

  /// The fields of `(a, b)`, or the one value of anything else.
  static List<Expr> row(Block block, SqlNode node) {
    return block.bindAll(
        node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node));
  }

  /// `'{1,2}'` as `ARRAY['1', '2']`, so that each item is read as its own comparison would be.
  private static Expr elements(Expr text) {
    DataType texts = DataType.list(DataType.VARCHAR);
    List<?> items =
        (List<?>) Objects.requireNonNull(((Expr.Literal) Calls.cast(text, texts)).value());
    return new Expr.Call(
        Builtin.MAKE_LIST,
        items.stream()
            .<Expr>map(item -> item == null ? Literals.NULL : Exprs.text((String) item))
            .toList(),
        texts);
  }

  private static List<Expr> twice(Block block, List<Expr> values) {
    return values.stream().map(value -> block.share(value, 2)).toList();
  }

  private static Expr range(Block block, List<Expr> row, List<Expr> low, List<Expr> high) {
    if (row.size() == 1 && low.size() == 1 && high.size() == 1) {
      return range(block, row.getFirst(), low.getFirst(), high.getFirst());
    }
    List<Expr> shared = twice(block, row);
    return Exprs.and(
        List.of(
            rows(block, SqlKind.GREATER_THAN_OR_EQUAL, shared, low),
            rows(block, SqlKind.LESS_THAN_OR_EQUAL, shared, high)));
  }

  private static Expr range(Block block, Expr value, Expr low, Expr high) {
    if (block.isVolatile(value)
        || Exprs.contains(value, part -> block.slot(part) instanceof Slot.Subquery)) {
      return Calls.of(Builtin.BETWEEN, value, low, high);
    }
    Expr shared = block.share(value, 2);
    return Exprs.and(
        List.of(
            Calls.of(Builtin.GREATER_OR_EQUAL, shared, low),
            Calls.of(Builtin.LESS_OR_EQUAL, shared, high)));
  }

  /// Field by field: the first pair that is not equal decides an order.
  private static Expr rows(Block block, SqlKind comparison, List<Expr> left, List<Expr> right) {
    if (left.size() != right.size()) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "Cannot compare " + left.size() + " values with " + right.size());
    }
    Builtin function = of(comparison);
    if (function == Builtin.EQUAL || function == Builtin.NOT_EQUAL) {
      List<Expr> pairs =
          IntStream.range(0, left.size())
              .mapToObj(i -> Calls.of(function, left.get(i), right.get(i)))
              .toList();
      return function == Builtin.EQUAL ? Exprs.and(pairs) : Exprs.or(pairs);
    }
    Builtin strict =
        function == Builtin.LESS || function == Builtin.LESS_OR_EQUAL
            ? Builtin.LESS
            : Builtin.GREATER;
    Expr rest = Calls.of(function, left.getLast(), right.getLast());
    for (int i = left.size() - 2; i >= 0; i--) {
      Expr first = block.share(left.get(i), 2);
      Expr second = block.share(right.get(i), 2);
      Expr tie = Exprs.and(List.of(Calls.of(Builtin.EQUAL, first, second), rest));
      rest = Exprs.or(List.of(Calls.of(strict, first, second), tie));
    }
    return rest;
  }
}
