package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.GroupBy;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/// Binds aggregates and `GROUPING`.
final class AggregateBinder {
  static final Declaration GROUPING =
      new Declaration("grouping(key, …)", "A bit for each key that the row's grouping set lacks.");

  private static final int MOST_GROUPING_ARGUMENTS = 31;

  private AggregateBinder() {}

  static Expr bind(Block block, Syntax.Call call) {
    checkPlace(block, call);
    return block.within(
        Clause.AGGREGATE,
        () -> new AggregateUse(block, call).result(measure -> checkOwner(block, call, measure)));
  }

  private static Slot checkOwner(Block block, Syntax.Call call, Slot.Aggregated measure) {
    List<Expr> read = new ArrayList<>(measure.args());
    read.add(measure.filter());
    Predicate<Expr> isOwn = part -> part instanceof Expr.Column || block.input(part) != null;
    // SQL gives such an aggregate to the enclosing query; computing it here would be wrong.
    if (read.stream().anyMatch(Exprs::readsRow)
        && read.stream().noneMatch(each -> Exprs.contains(each, isOwn))) {
      throw block.environment.unsupported(
          call, "An aggregate of only an enclosing query's columns");
    }
    return measure;
  }

  static Expr grouping(Block block, Syntax.Call call) {
    checkPlace(block, call);
    GroupBy grouping = block.grouping;
    List<Expr> args = block.bindAll(call.args());
    if (grouping == null
        || args.isEmpty()
        || args.size() > MOST_GROUPING_ARGUMENTS
        || !grouping.keys().containsAll(args)) {
      throw block.environment.invalid(call, "GROUPING takes 1 to 31 of the keys of GROUP BY");
    }
    return grouping.sets().size() == 1
        ? new Expr.Literal(0L, DataType.BIGINT)
        : block.column(new Slot.GroupingBits(args), DataType.BIGINT);
  }

  private static void checkPlace(Block block, Syntax.Call call) {
    if (!block.clause().followsGrouping) {
      throw block.environment.invalid(
          call,
          "The aggregate " + call.name() + " cannot be used in " + block.clause().description);
    }
  }
}
