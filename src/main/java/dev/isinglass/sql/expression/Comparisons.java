package dev.isinglass.sql.expression;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.Literals;
import dev.isinglass.expr.catalog.Shorthands;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Slot;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Binds comparisons of values and of rows, BETWEEN, IN, ANY and ALL.
final class Comparisons {
  private Comparisons() {}

  static Expr compare(Block block, Builtin comparison, Syntax.Operation call) {
    Syntax left = call.operand(0);
    Syntax right = call.operand(1);
    if (right instanceof Syntax.Operation values && values.is("AMONG", "ANY", "ALL")) {
      return quantified(block, row(block, left), comparison, values);
    }
    return left.is("ROW") && right.is("ROW")
        ? rows(block, comparison, row(block, left), row(block, right))
        : Calls.of(comparison, block.bind(left), block.bind(right));
  }

  static Expr between(Block block, Syntax.Operation call, boolean symmetric) {
    boolean ofRows = call.operands().stream().allMatch(arg -> arg.is("ROW"));
    List<List<Expr>> args =
        call.operands().stream()
            .map(arg -> ofRows ? row(block, arg) : List.of(block.bind(arg)))
            .toList();
    if (!symmetric) {
      return range(block, args.get(0), args.get(1), args.get(2));
    }
    List<List<Expr>> shared = args.stream().map(arg -> twice(block, arg)).toList();
    return Exprs.or(
        List.of(
            range(block, shared.get(0), shared.get(1), shared.get(2)),
            range(block, shared.get(0), shared.get(2), shared.get(1))));
  }

  /// `left comparison ANY (…)` or `ALL (…)`, over a sub-query or a list; IN is `= ANY`.
  private static Expr quantified(
      Block block, List<Expr> left, Builtin comparison, Syntax.Operation values) {
    boolean all = values.is("ALL");
    if (values.operands().size() == 1 && values.operand(0) instanceof QuerySyntax query) {
      return SubqueryBinder.quantified(block, left, comparison, all, query);
    }
    List<List<Expr>> items = values.operands().stream().map(item -> row(block, item)).toList();
    Expr first = items.getFirst().getFirst();
    if (!values.is("AMONG")
        && items.size() == 1
        && first instanceof Expr.Literal(String text, DataType _)
        && text.strip().startsWith("{")) {
      first = elements(first);
    }
    boolean membership = comparison == (all ? Builtin.NOT_EQUAL : Builtin.EQUAL);
    if (!values.is("AMONG")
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
        if (!membership) {
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED,
              "Only = ANY and <> ALL are supported on a list value; use UNNEST");
        }
        Expr any = Shorthands.isElement(block.share(left.getFirst(), 3), block.share(first, 4));
        return all ? Calls.not(any) : any;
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

  private static List<Expr> row(Block block, Syntax node) {
    return block.bindAll(node.fields());
  }

  /// `'{1,2}'` as `ARRAY['1', '2']`, so that each item is read as its own comparison would be.
  private static Expr elements(Expr text) {
    DataType texts = DataType.list(DataType.VARCHAR);
    List<?> items =
        (List<?>) Objects.requireNonNull(((Expr.Literal) Calls.cast(text, texts)).value());
    return new Expr.Call(Builtin.MAKE_LIST, items.stream().map(Literals::of).toList(), texts);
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
            rows(block, Builtin.GREATER_OR_EQUAL, shared, low),
            rows(block, Builtin.LESS_OR_EQUAL, shared, high)));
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
  private static Expr rows(Block block, Builtin function, List<Expr> left, List<Expr> right) {
    if (left.size() != right.size()) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "Cannot compare " + left.size() + " values with " + right.size());
    }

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
