package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Values;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.sdk.BatchBody;
import dev.isinglass.sdk.ColumnView;
import dev.isinglass.sdk.ColumnWriter;
import dev.isinglass.sdk.WrittenBody;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Has a function that prepares its constants, as by parsing a polygon, do so once for each right
/// row of a join and not for each pair. Safe for many threads.
///
/// In a rewritten call, the right row's number stands for the arguments that the row decides.
final class PreparedCalls {
  /// Text is always worth preparing. Numbers are where rows are few, and so meet many pairs each.
  private static final int FEW_ROWS = 1 << 16;

  private final Join node;
  private final Batch rows;
  private final Memory memory;
  private final int leftWidth;
  private final ExpressionCompiler plain;
  private final Map<Expr.Call, BatchBody> bodies = new ConcurrentHashMap<>();

  /// For each rewritten call, the one that it stands for.
  private final Map<Expr.Call, Expr.Call> originals = new HashMap<>();

  private final ExpressionCompiler compiler;

  PreparedCalls(Join node, JoinTable table, ExpressionCompiler plain) {
    this.node = node;
    this.rows = table.rows();
    this.memory = table.memory();
    this.leftWidth = node.left().schema().size();
    this.plain = plain;
    this.compiler = plain.withBodies(bodies);
  }

  /// Compiles what [#rewrite] gives.
  ExpressionCompiler compiler() {
    return compiler;
  }

  boolean isEmpty() {
    return bodies.isEmpty();
  }

  /// The column from which on the pairs hold the right row's number.
  int rowNumberColumn() {
    return leftWidth + node.right().schema().size();
  }

  synchronized Expr rewrite(Expr expr) {
    if (node.indexing() == null || !(expr instanceof Expr.Call call)) {
      return expr;
    }
    List<Expr> args = call.args();
    List<Integer> own =
        IntStream.range(0, args.size()).filter(i -> isOwn(args.get(i))).boxed().toList();
    boolean prepares =
        Exprs.isPluginCall(call)
            && PluginFunction.of(call).function().writtenBody().form() == WrittenBody.Form.PREPARED
            && !Exprs.isVolatile(call)
            && !own.isEmpty()
            && (rows.size() <= FEW_ROWS
                || own.stream().anyMatch(i -> args.get(i).type().layout() == Layout.BYTES));
    if (!prepares) {
      return call.withArgs(args.stream().map(this::rewrite).toList());
    }
    List<Expr> changed = new ArrayList<>();
    for (int index = 0; index < args.size(); index++) {
      changed.add(own.contains(index) ? args.get(index) : rewrite(args.get(index)));
    }
    // Two calls may differ only in what is replaced, so each takes a column number of its own.
    for (int column = rowNumberColumn(); ; column++) {
      Expr number = new Expr.Column(column, DataType.INTEGER);
      own.forEach(index -> changed.set(index, number));
      Expr.Call rewritten = new Expr.Call(call.function(), changed, call.type());
      if (originals.computeIfAbsent(rewritten, _ -> call).equals(call)) {
        bodies.computeIfAbsent(rewritten, _ -> new ByRow(call, own));
        return rewritten;
      }
    }
  }

  private boolean isOwn(Expr argument) {
    return Exprs.columns(argument).nextSetBit(0) >= leftWidth;
  }

  /// A body with one right row's values bound.
  private record Bound(BatchBody body, List<ColumnView> values) {}

  private final class ByRow implements BatchBody {
    private final Expr.Call call;
    private final List<Integer> own;
    private final List<Evaluator> evaluators;
    private final SlicedBatch slice = new SlicedBatch(memory);

    /// What a plugin prepares has no known size, so the collector may take it back.
    private final AtomicReferenceArray<@Nullable SoftReference<Bound>> bound;

    ByRow(Expr.Call call, List<Integer> own) {
      this.call = call;
      this.own = own;
      this.evaluators =
          own.stream()
              .map(index -> Exprs.remap(call.args().get(index), column -> column - leftWidth))
              .map(argument -> plain.compile(argument, memory))
              .toList();
      memory.reserve((long) Long.BYTES * rows.size());
      this.bound = new AtomicReferenceArray<>(rows.size());
    }

    @Override
    public void evaluate(List<ColumnView> arguments, ColumnWriter result, int from, int to) {
      ColumnView numbers = arguments.get(own.getFirst());
      List<ColumnView> views = new ArrayList<>(arguments);
      for (int start = from, end; start < to; start = end) {
        long row = numbers.getLong(start);
        for (end = start + 1; end < to && numbers.getLong(end) == row; ) {
          end++;
        }
        Bound ofRow = find((int) row);
        if (ofRow == null) {
          ofRow = bind((int) row);
        }
        for (int index = 0; index < own.size(); index++) {
          views.set(own.get(index), ofRow.values().get(index));
        }
        ofRow.body().evaluate(views, result, start, end);
      }
    }

    private @Nullable Bound find(int row) {
      SoftReference<Bound> known = bound.get(row);
      return known == null ? null : known.get();
    }

    /// The plugin prepares when the body first runs, outside this lock.
    private synchronized Bound bind(int row) {
      Bound found = find(row);
      if (found != null) {
        return found;
      }
      List<@Nullable Object> constants = new ArrayList<>();
      List<ColumnView> values = new ArrayList<>();
      for (Expr argument : call.args()) {
        if (own.contains(constants.size())) {
          Evaluator evaluator = evaluators.get(values.size());
          constants.add(Values.get(evaluator.evaluate(slice.slice(rows, row, 1)), 0));
          values.add(new OneValue(constants.getLast()));
        } else {
          constants.add(argument instanceof Expr.Literal literal ? literal.value() : null);
        }
      }
      Bound made = new Bound(PluginFunction.of(call).bind(constants), values);
      bound.set(row, new SoftReference<>(made));
      return made;
    }
  }

  /// A column whose rows are all the same.
  private record OneValue(@Nullable Object value) implements ColumnView {
    @Override
    public boolean mayHaveNulls() {
      return value == null;
    }

    @Override
    public boolean isNull(int row) {
      return value == null;
    }

    @Override
    public boolean getBoolean(int row) {
      return (Boolean) Objects.requireNonNullElse(value, false);
    }

    @Override
    public long getLong(int row) {
      return (Long) Objects.requireNonNullElse(value, 0L);
    }

    @Override
    public double getDouble(int row) {
      return (Double) Objects.requireNonNullElse(value, 0.0);
    }

    /// A plugin may write into the array that it is given.
    @Override
    public @Nullable Object get(int row) {
      return value instanceof byte[] bytes ? bytes.clone() : value;
    }
  }
}
