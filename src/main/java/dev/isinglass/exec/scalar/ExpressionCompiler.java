package dev.isinglass.exec.scalar;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.BatchBody;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Compiles the expressions of one query, and holds what its workers share. Thread-safe.
public final class ExpressionCompiler {
  private record Binding(InstalledFunction function, List<Expr.Literal> constants) {}

  private static final Expr.Literal VARIES = new Expr.Literal(null, DataType.NULL);

  private final Map<Binding, BatchBody> bodies;
  private final Map<Expr.Call, BatchBody> given;
  private final Runnable checkCancelled;

  /// For expressions that nobody cancels.
  public ExpressionCompiler() {
    this(() -> {});
  }

  /// Slow functions call `checkCancelled` between rows; it throws once the query is stopped.
  public ExpressionCompiler(Runnable checkCancelled) {
    this(checkCancelled, new ConcurrentHashMap<>(), Map.of());
  }

  private ExpressionCompiler(
      Runnable checkCancelled, Map<Binding, BatchBody> bodies, Map<Expr.Call, BatchBody> given) {
    this.checkCancelled = checkCancelled;
    this.bodies = bodies;
    this.given = given;
  }

  /// An evaluator for one worker, whose scope `memory` owns the buffers.
  public Evaluator compile(Expr expr, Memory memory) {
    return compile(expr, new Stride(), memory);
  }

  /// The same, for a caller that lets `stride` cut its batches.
  public Evaluator compile(Expr expr, Stride stride, Memory memory) {
    return new Evaluators(this, memory, stride).compile(expr);
  }

  /// Conjuncts run in their order, each on the rows that the earlier ones kept.
  public RowFilter filter(Expr predicate, Memory memory) {
    Stride stride = new Stride();
    Selector selector = Selectors.compile(predicate, new Evaluators(this, memory, stride));
    SlicedBatch slice = new SlicedBatch(memory);
    RowList sliceRows = new RowList();
    return (batch, rows) -> {
      int size = batch.size();
      int kept = 0;
      for (int from = 0; from < size; ) {
        int count = stride.next(size - from);
        if (count == size) {
          System.arraycopy(RowList.all(size), 0, rows, 0, size);
          return selector.narrow(batch, rows, size);
        }
        checkCancelled.run();
        int[] part = sliceRows.copyOf(RowList.all(count), count);
        int found = selector.narrow(slice.slice(batch, from, count), part, count);
        for (int i = 0; i < found; i++) {
          rows[kept++] = from + part[i];
        }
        from += count;
      }
      return kept;
    };
  }

  /// A compiler that runs the given bodies for these calls of plugins. The map may still grow.
  public ExpressionCompiler withBodies(Map<Expr.Call, BatchBody> given) {
    return new ExpressionCompiler(checkCancelled, bodies, given);
  }

  Runnable cancellationCheck() {
    return checkCancelled;
  }

  /// One body for all calls of a function with the same constants, so they are prepared once.
  BatchBody bind(Expr.Call call) {
    BatchBody body = given.get(call);
    if (body != null) {
      return body;
    }
    List<Expr.Literal> constants =
        call.args().stream()
            .map(arg -> arg instanceof Expr.Literal literal ? literal : VARIES)
            .toList();
    return bodies.computeIfAbsent(
        new Binding(PluginFunction.of(call), constants),
        _ ->
            PluginFunction.of(call)
                .bind(constants.stream().<@Nullable Object>map(Expr.Literal::value).toList()));
  }
}
