package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.algebra.WindowFrame;
import dev.isinglass.sql.algebra.WindowFrame.Bound;
import dev.isinglass.sql.algebra.WindowFrame.Unit;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Ordered;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.Slot.WindowSpec;
import java.time.Duration;
import java.time.Period;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds what follows OVER.
record WindowSpecBinder(Block block) {
  /// @param declared the windows that it may name; a declaration sees only the earlier ones
  WindowSpec bind(Syntax.Window window, List<QuerySyntax.NamedWindow> declared) {
    List<Expr> partition = block.bindAll(window.partition());
    List<Ordered> order = window.order().stream().map(key -> Ordered.of(key, block::bind)).toList();
    Syntax.Name name = window.base();
    if (name != null) {
      // Each use looks up and binds its window anew.
      block.environment.expansion().countNodes(declared.size());
      List<Integer> found =
          Names.matching(
              name.text(),
              IntStream.range(0, declared.size()).boxed().toList(),
              i -> declared.get(i).name());
      if (found.size() != 1) {
        throw invalid(
            name, (found.isEmpty() ? "Unknown window " : "Ambiguous window ") + name.text());
      }
      WindowSpec base =
          bind(declared.get(found.getFirst()).window(), declared.subList(0, found.getFirst()));
      if (partition.isEmpty() && order.isEmpty() && window.frame() == null) {
        return base;
      }
      if (!partition.isEmpty()
          || (!order.isEmpty() && !base.order().isEmpty())
          || !base.frame().equals(WindowFrame.DEFAULT)) {
        throw invalid(name, "A window can only add ORDER BY and a frame to one that has no frame");
      }
      partition = base.partition();
      order = order.isEmpty() ? base.order() : order;
    }
    return window.frame() == null
        ? new WindowSpec(partition, order, WindowFrame.DEFAULT)
        : framed(window.frame(), partition, order);
  }

  private WindowSpec framed(Syntax.Frame frame, List<Expr> partition, List<Ordered> order) {
    List<Syntax.End> ends = List.of(frame.start(), frame.end());
    boolean offsets = ends.stream().anyMatch(end -> end.offset() != null);
    Unit unit = frame.unit();
    if (unit == Unit.GROUPS && order.isEmpty()) {
      throw invalid(frame, "A GROUPS frame needs an ORDER BY");
    }
    if (frame.start().side() > frame.end().side()
        || frame.start().equals(new Syntax.End(1, null))
        || frame.end().equals(new Syntax.End(-1, null))) {
      throw invalid(frame, "This frame ends before it starts");
    }
    if (unit == Unit.RANGE && offsets) {
      return reaching(frame, partition, order);
    }
    // A frame that means the same as the RANGE frame is written as that.
    boolean counted =
        offsets || (unit == Unit.ROWS && ends.stream().anyMatch(end -> end.side() == 0));
    return new WindowSpec(
        partition,
        order,
        new WindowFrame(
            counted ? unit : Unit.RANGE,
            counted(frame.start()),
            counted(frame.end()),
            frame.exclusion()));
  }

  private Bound counted(Syntax.End end) {
    Syntax node = end.offset();
    if (node != null && block.count(node, block.bind(node)).value() instanceof Long count) {
      return new WindowFrame.Offset(end.side() * count);
    }
    return end.side() == 0 ? new WindowFrame.Offset(0) : new WindowFrame.Unbounded();
  }

  /// The key takes the type of its bounds, which is wide enough that an integer cannot overflow.
  private WindowSpec reaching(Syntax.Frame frame, List<Expr> partition, List<Ordered> order) {
    if (order.size() != 1) {
      throw invalid(frame, "A RANGE frame with an offset needs exactly one ORDER BY key");
    }
    Ordered key = order.getFirst();
    // Two runs of a sub-query may differ.
    Expr value =
        Exprs.contains(key.value(), part -> block.slot(part) instanceof Slot.Subquery)
            ? block.newColumn(new Slot.Once(key.value()), key.value().type())
            : block.share(key.value(), 3);
    Map<Syntax.End, Expr> reached = new HashMap<>();
    for (Syntax.End end : List.of(frame.start(), frame.end())) {
      Syntax node = end.offset();
      if (node != null) {
        Builtin move = (end.side() < 0) == key.descending() ? Builtin.ADD : Builtin.SUBTRACT;
        reached.put(end, block.environment.at(node, () -> moved(value, move, node)));
      }
    }
    DataType type =
        Coercion.common(List.copyOf(reached.values()))
            .orElseThrow(() -> invalid(frame, "A frame's offsets must be of one kind"));
    Function<Syntax.End, Bound> bound =
        end ->
            reached.containsKey(end)
                ? new WindowFrame.Reaching(Exprs.cast(reached.get(end), type))
                : counted(end);
    return new WindowSpec(
        partition,
        List.of(key.by(Exprs.cast(value, type))),
        new WindowFrame(
            Unit.RANGE, bound.apply(frame.start()), bound.apply(frame.end()), frame.exclusion()));
  }

  private Expr moved(Expr value, Builtin move, Syntax by) {
    // A literal key would take the offset's type.
    Expr key = new Expr.Column(0, value.type());
    Expr sum = Calls.of(Builtin.ADD, key, block.bind(by));
    if (key.type().kind().isInteger() && !sum.type().kind().isInteger()) {
      throw invalid(by, "The offset for an integer key must be an integer");
    }
    if (!(sum.args().getLast() instanceof Expr.Literal offset) || !isLength(offset.value())) {
      throw invalid(by, "A frame's offset must be a constant, 0 or more");
    }
    if (key.type().kind().isInteger()) {
      boolean wide = key.type().equals(DataType.BIGINT) || offset.type().equals(DataType.BIGINT);
      key = Exprs.cast(key, wide ? DataType.decimal(19, 0) : DataType.BIGINT);
    }
    return Exprs.inline(Calls.of(move, key, offset), List.of(value));
  }

  private IsinglassException invalid(Syntax at, String detail) {
    return block.environment.invalid(at, detail);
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
