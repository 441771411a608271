package dev.isinglass.exec.index;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.pair.Axis;
import dev.isinglass.hooks.pair.ImpliedRanges;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.sdk.Interval;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Computes the axes of one side's rows. For one worker.
///
/// An axis is computed for rows that the join's condition might never have reached it on, so a
/// failure here is no error. Such a row may be anything on that axis, and is left to the condition.
final class PointWriter {
  /// A batch is halved to find its failing rows, until it has failed this often.
  private static final int MOST_FAILURES = 256;

  /// The rows whose implies hook is asked under one watchdog.
  private static final int ROWS_PER_WATCH = 256;

  /// Fills some axes for the rows of a batch, which are the points from `first` on.
  @FunctionalInterface
  private interface Filler {
    void fill(Batch batch, Points points, int first);
  }

  private record Part(List<Integer> axes, Filler filler) {}

  private final List<Part> parts = new ArrayList<>();
  private final BitSet read = new BitSet();
  private final SlicedBatch slice;
  private final Runnable checkpoint;
  private int failures;

  /// @param firstColumn the number that the axes give the side's first column
  /// @param keyNumbers writes the number of each row's equal keys, or -1
  PointWriter(
      List<Axis> axes,
      int firstColumn,
      BiConsumer<Batch, int[]> keyNumbers,
      ExpressionCompiler compiler,
      Runnable checkpoint,
      Memory memory) {
    this.slice = new SlicedBatch(memory);
    this.checkpoint = checkpoint;
    Function<Expr, Evaluator> compile =
        expr -> {
          Expr own = Exprs.remap(expr, column -> column - firstColumn);
          read.or(Exprs.columns(own));
          return compiler.compile(own, memory);
        };
    Map<Expr.Call, List<Integer>> edges = new LinkedHashMap<>();
    for (int axis = 0; axis < axes.size(); axis++) {
      switch (axes.get(axis)) {
        case Axis.Value(Expr expr) ->
            parts.add(new Part(List.of(axis), values(axis, compile.apply(expr))));
        case Axis.KeyNumber _ -> parts.add(new Part(List.of(), numbers(axis, keyNumbers)));
        case Axis.Edge edge -> edges.computeIfAbsent(edge.call(), _ -> new ArrayList<>()).add(axis);
      }
    }
    for (List<Integer> ofCall : edges.values()) {
      Axis.Edge edge = (Axis.Edge) axes.get(ofCall.getFirst());
      List<Evaluator> own = edge.own().stream().map(edge.call().args()::get).map(compile).toList();
      parts.add(new Part(ofCall, edges(edge, ofCall, own)));
    }
  }

  /// Makes the rows of a batch the points from `first` on.
  void write(Batch batch, Points points, int first) {
    // An error in reading a column, as from a damaged file, is the query's.
    read.stream().forEach(batch::column);
    for (int row = 0; row < batch.size(); row++) {
      points.start(first + row);
    }
    for (Part part : parts) {
      failures = 0;
      if (part.axes().isEmpty()) {
        part.filler().fill(batch, points, first);
      } else {
        attempt(part, batch, 0, batch.size(), points, first);
      }
    }
  }

  private void attempt(Part part, Batch batch, int from, int count, Points points, int first) {
    try {
      part.filler().fill(slice.slice(batch, from, count), points, first + from);
    } catch (IsinglassException failure) {
      checkpoint.run();
      if (failure.code() == ErrorCode.LIMIT || failure.code() == ErrorCode.INTERNAL) {
        throw failure;
      }
      if (count > 1 && ++failures < MOST_FAILURES) {
        attempt(part, batch, from, count / 2, points, first);
        attempt(part, batch, from + count / 2, count - count / 2, points, first);
        return;
      }
      for (int point = first + from; point < first + from + count; point++) {
        for (int axis : part.axes()) {
          points.setFlags(point, axis, Points.ANYTHING);
        }
      }
    }
  }

  private static Filler values(int axis, Evaluator evaluator) {
    return (batch, points, first) -> {
      Vector values = evaluator.evaluate(batch);
      if (!Axis.isNarrow(values.type())) {
        points.setWide(first, axis, values);
        return;
      }
      Scale scale = points.scale(axis);
      for (int row = 0, size = batch.size(); row < size; row++) {
        long key = Scale.keyOf(values, row);
        if (values.isNull(row) || scale.isNaN(key)) {
          points.setFlags(first + row, axis, values.isNull(row) ? Scale.NULL : Scale.NAN);
        } else {
          points.setKey(first + row, axis, key);
        }
      }
    };
  }

  private static Filler numbers(int axis, BiConsumer<Batch, int[]> keyNumbers) {
    int[] numbers = new int[Batch.CAPACITY];
    return (batch, points, first) -> {
      keyNumbers.accept(batch, numbers);
      for (int row = 0; row < batch.size(); row++) {
        if (numbers[row] < 0) {
          points.setFlags(first + row, axis, Scale.NULL);
        } else {
          points.setKey(first + row, axis, numbers[row]);
        }
      }
    };
  }

  private Filler edges(Axis.Edge call, List<Integer> axes, List<Evaluator> own) {
    return (batch, points, first) -> {
      List<Vector> arguments = own.stream().map(argument -> argument.evaluate(batch)).toList();
      for (int from = 0; from < batch.size(); from += ROWS_PER_WATCH) {
        int start = from;
        int end = Math.min(batch.size(), from + ROWS_PER_WATCH);
        List<ImpliedRanges> answers =
            HookGuard.run(guard -> ask(call, arguments, start, end, guard));
        for (int row = start; row < end; row++) {
          for (int axis : axes) {
            setEdge(points, first + row, axis, answers.get(row - start));
          }
        }
      }
    };
  }

  private List<ImpliedRanges> ask(
      Axis.Edge call, List<Vector> arguments, int from, int to, HookGuard guard) {
    List<ImpliedRanges> answers = new ArrayList<>();
    @Nullable Object[] previous = null;
    for (int row = from; row < to; row++) {
      checkpoint.run();
      @Nullable Object[] values = new Object[arguments.size()];
      for (int index = 0; index < values.length; index++) {
        values[index] = Values.get(arguments.get(index), row);
      }
      answers.add(
          Arrays.deepEquals(values, previous)
              ? answers.getLast()
              : ImpliedRanges.of(call, Arrays.asList(values), guard));
      previous = values;
    }
    return answers;
  }

  private static void setEdge(Points points, int point, int axis, ImpliedRanges ranges) {
    Axis.Edge edge = (Axis.Edge) points.axis(axis);
    Interval allowed = ranges.of(edge.argument());
    Scale scale = points.scale(axis);
    if (allowed.mayBeNull() || allowed.mayBeNaN()) {
      points.setFlags(point, axis, Points.ANYTHING);
    } else if (allowed.hasValues()) {
      points.setKey(point, axis, edge.upper() ? scale.high(allowed) : scale.low(allowed));
    } else {
      points.setFlags(point, axis, Scale.NULL);
    }
  }
}
