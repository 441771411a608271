package dev.isinglass.sql.function;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.algebra.WindowFrame;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.WindowSpec;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds what follows OVER.
record WindowSpecBinder(Block block) {
  /// @param declared the windows that it may name; a declaration sees only the earlier ones
  WindowSpec bind(Syntax.Window window, List<QuerySyntax.NamedWindow> declared) {
    List<Expr> partition = block.bindAll(window.partition());
    List<Ordered> order = window.order().stream().map(key -> Ordered.of(key, block::bind)).toList();
    Syntax.Name name = window.base();
    if (name != null) {
      List<QuerySyntax.NamedWindow> found =
          Names.matching(name.text(), declared, QuerySyntax.NamedWindow::name);
      if (found.size() != 1) {
        throw invalid(
            name, (found.isEmpty() ? "Unknown window " : "Ambiguous window ") + name.text());
      }
      WindowSpec base =
          bind(found.getFirst().window(), declared.subList(0, declared.indexOf(found.getFirst())));
      if (partition.isEmpty() && order.isEmpty() && window.frame() == null) {
        return base;
      }
      if (!partition.isEmpty()
          || (!order.isEmpty() && !base.order().isEmpty())
          || !base.equals(new WindowSpec(base.partition(), base.order()))) {
        throw invalid(name, "A window can only add ORDER BY and a frame to one that has no frame");
      }
      partition = base.partition();
      order = order.isEmpty() ? base.order() : order;
    }
    return window.frame() == null
        ? new WindowSpec(partition, order)
        : framed(window.frame(), partition, order);
  }

  private WindowSpec framed(Syntax.Frame frame, List<Expr> partition, List<Ordered> order) {
    Syntax place = new Syntax.Constant(frame.at(), null);
    boolean groups = frame.unit() == WindowFrame.Unit.GROUPS;
    if (groups && order.isEmpty()) {
      throw invalid(place, "A GROUPS frame needs an ORDER BY");
    }
    WindowSpec.End start = end(frame.start(), frame.unit(), order);
    WindowSpec.End end = end(frame.end(), frame.unit(), order);
    if (start.side() > end.side()
        || (start.isUnbounded() && start.side() > 0)
        || (end.isUnbounded() && end.side() < 0)) {
      throw invalid(place, "This frame ends before it starts");
    }
    // A frame that means the same as the RANGE frame is written as that.
    boolean counted =
        groups
            ? start.offset() != null || end.offset() != null
            : !(start.isUnbounded() && end.isUnbounded());
    return new WindowSpec(
        partition,
        order,
        counted ? frame.unit() : WindowFrame.Unit.RANGE,
        start,
        end,
        frame.exclusion());
  }

  private WindowSpec.End end(Syntax.End end, WindowFrame.Unit unit, List<Ordered> order) {
    Syntax node = end.offset();
    if (node == null) {
      return new WindowSpec.End(end.side(), null);
    }
    return new WindowSpec.End(
        end.side(),
        unit == WindowFrame.Unit.RANGE
            ? block.environment.at(node, () -> distance(node, order))
            : block.count(node, block.bind(node)));
  }

  private IsinglassException invalid(Syntax at, String detail) {
    return block.environment.invalid(at, detail);
  }

  /// The offset of a RANGE frame.
  private Expr.Literal distance(Syntax node, List<Ordered> order) {
    if (order.size() != 1) {
      throw invalid(node, "A RANGE frame with an offset needs exactly one ORDER BY key");
    }
    Expr key = new Expr.Column(0, order.getFirst().value().type());
    Expr sum = Calls.of(Builtin.ADD, key, block.bind(node));
    if (key.type().kind().isInteger() && !sum.type().kind().isInteger()) {
      throw invalid(node, "The offset for an integer key must be an integer");
    }
    if (!(sum.args().getLast() instanceof Expr.Literal offset) || !isLength(offset.value())) {
      throw invalid(node, "A frame's offset must be a constant, 0 or more");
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
