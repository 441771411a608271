package dev.isinglass.sql.function;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.WindowFrame;
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Literals;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.WindowSpec;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/// Binds what follows OVER.
final class WindowSpecBinder {
  private final Block block;
  private final Environment environment;

  WindowSpecBinder(Block block) {
    this.block = block;
    this.environment = block.environment;
  }

  WindowSpec bind(SqlNode over) {
    return bind(over, block.windows);
  }

  /// @param declared the windows that it may name; a declaration sees only the earlier ones
  private WindowSpec bind(SqlNode over, List<SqlWindow> declared) {
    if (!(over instanceof SqlWindow window)) {
      String name = Names.of(over);
      List<SqlWindow> found =
          Names.matching(
              name, declared, each -> Names.of(Objects.requireNonNull(each.getDeclName())));
      if (found.size() != 1) {
        throw environment.invalid(
            over, (found.isEmpty() ? "Unknown window " : "Ambiguous window ") + name);
      }
      return bind(found.getFirst(), declared.subList(0, declared.indexOf(found.getFirst())));
    }
    List<Expr> partition = block.bindAll(window.getPartitionList());
    List<Ordered> order =
        window.getOrderList().stream().map(item -> Ordered.of(item, block::bind)).toList();
    if (window.getRefName() != null) {
      WindowSpec base = bind(window.getRefName(), declared);
      if (!partition.isEmpty()
          || (!order.isEmpty() && !base.order().isEmpty())
          || !base.equals(new WindowSpec(base.partition(), base.order()))) {
        throw environment.invalid(
            window, "A window can only add ORDER BY and a frame to one that has no frame");
      }
      partition = base.partition();
      order = order.isEmpty() ? base.order() : order;
    }
    return window.getLowerBound() == null
        ? new WindowSpec(partition, order)
        : framed(window, partition, order);
  }

  private WindowSpec framed(SqlWindow window, List<Expr> partition, List<Ordered> order) {
    SqlNode unit = Objects.requireNonNull(window.getOperandList().get(4));
    boolean groups = environment.sql().respelt(unit) == Mark.Respelt.GROUPS;
    if (groups && order.isEmpty()) {
      throw environment.invalid(unit, "A GROUPS frame needs an ORDER BY");
    }
    Function<SqlNode, Expr.Literal> offset =
        node ->
            window.isRows()
                ? Literals.count(environment, node, block.bind(node))
                : environment.at(node, () -> distance(node, order));
    WindowSpec.End start = end(window.getLowerBound(), offset);
    WindowSpec.End end = end(window.getUpperBound(), offset);
    if (start.side() > end.side()
        || (start.isUnbounded() && start.side() > 0)
        || (end.isUnbounded() && end.side() < 0)) {
      throw environment.invalid(unit, "This frame ends before it starts");
    }
    // A frame that means the same as the RANGE frame is written as that.
    boolean counted =
        groups
            ? start.offset() != null || end.offset() != null
            : window.isRows() && !(start.isUnbounded() && end.isUnbounded());
    WindowFrame.Unit counts = groups ? WindowFrame.Unit.GROUPS : WindowFrame.Unit.ROWS;
    return new WindowSpec(
        partition, order, counted ? counts : WindowFrame.Unit.RANGE, start, end, exclusion(window));
  }

  private static WindowSpec.End end(
      @Nullable SqlNode node, Function<SqlNode, Expr.Literal> offset) {
    if (node instanceof SqlCall call) {
      return new WindowSpec.End(
          call.getKind() == SqlKind.PRECEDING ? -1 : 1, offset.apply(call.operand(0)));
    }
    if (node == null || SqlWindow.isCurrentRow(node)) {
      return new WindowSpec.End(0, null);
    }
    return new WindowSpec.End(SqlWindow.isUnboundedPreceding(node) ? -1 : 1, null);
  }

  private static WindowFrame.Exclusion exclusion(SqlWindow window) {
    return switch (RexWindowExclusion.create(window.getExclude())) {
      case EXCLUDE_NO_OTHER -> WindowFrame.Exclusion.NO_OTHERS;
      case EXCLUDE_CURRENT_ROW -> WindowFrame.Exclusion.CURRENT_ROW;
      case EXCLUDE_GROUP -> WindowFrame.Exclusion.GROUP;
      case EXCLUDE_TIES -> WindowFrame.Exclusion.TIES;
    };
  }

  /// The offset of a RANGE frame.
  private Expr.Literal distance(SqlNode node, List<Ordered> order) {
    if (order.size() != 1) {
      throw environment.invalid(
          node, "A RANGE frame with an offset needs exactly one ORDER BY key");
    }
    Expr key = new Expr.Column(0, order.getFirst().value().type());
    Expr sum = Calls.of(Builtin.ADD, key, block.bind(node));
    if (key.type().kind().isInteger() && !sum.type().kind().isInteger()) {
      throw environment.invalid(node, "The offset for an integer key must be an integer");
    }
    if (!(sum.args().getLast() instanceof Expr.Literal offset) || !isLength(offset.value())) {
      throw environment.invalid(node, "A frame's offset must be a constant, 0 or more");
    }
    return offset;
  }

  private static boolean isLength(@Nullable Object offset) {
    return switch (offset) {
      case Number number -> Double.isFinite(number.doubleValue()) && number.doubleValue() >= 0;
      case Duration length -> !length.isNegative();
      case Period months -> !months.isNegative();
      case null, default -> false;
    };
  }
}
