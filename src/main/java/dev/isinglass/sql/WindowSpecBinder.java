package dev.isinglass.sql;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.algebra.Rexes;
import dev.isinglass.sql.algebra.WindowFrames;
import dev.isinglass.sql.parser.Mark;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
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
    Function<SqlNode, RexNode> offset =
        node -> {
          if (!window.isRows()) {
            return environment.at(node, () -> distance(node, order));
          }
          RexNode count = Rexes.literal(Literals.count(environment, node, block.bind(node)));
          return groups ? WindowFrames.groups(count) : count;
        };
    RexWindowBound start = bound(window.getLowerBound(), offset);
    RexWindowBound end = bound(window.getUpperBound(), offset);
    if (start.isUnboundedFollowing() || end.isUnboundedPreceding() || side(start) > side(end)) {
      throw environment.invalid(unit, "This frame ends before it starts");
    }
    return new WindowSpec(
        partition,
        order,
        window.isRows() && !groups,
        start,
        end,
        RexWindowExclusion.create(window.getExclude()));
  }

  private static RexWindowBound bound(@Nullable SqlNode node, Function<SqlNode, RexNode> offset) {
    if (node instanceof SqlCall call) {
      RexNode distance = offset.apply(call.operand(0));
      return call.getKind() == SqlKind.PRECEDING
          ? RexWindowBounds.preceding(distance)
          : RexWindowBounds.following(distance);
    }
    return node == null ? RexWindowBounds.CURRENT_ROW : RexWindowBounds.create(node, null);
  }

  private static int side(RexWindowBound bound) {
    return bound.isCurrentRow() ? 0 : bound.isPreceding() ? -1 : 1;
  }

  /// The offset of a RANGE frame.
  private RexNode distance(SqlNode node, List<Ordered> order) {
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
    return Rexes.literal(offset);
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
