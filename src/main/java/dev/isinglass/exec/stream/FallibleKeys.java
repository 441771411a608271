package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.physical.FallibleKey;
import dev.isinglass.plan.physical.Join;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Computes the [FallibleKey]s of one join. A side whose key fails goes on with NULL keys, and the
/// error is thrown as soon as the other side shows a key to compare with, if it ever does.
public final class FallibleKeys {
  private final Join join;
  private final FilterChannels filters;
  private final ExpressionCompiler compiler;
  private final List<Side> sides = List.of(new Side(), new Side());

  /// What is known of one input so far.
  private static final class Side {
    volatile boolean hasKey;
    @Nullable IsinglassException failure;
    int failedSplit = Integer.MAX_VALUE;
  }

  public FallibleKeys(Join join, FilterChannels filters, ExpressionCompiler compiler) {
    this.filters = filters;
    this.join = join;
    this.compiler = compiler;
  }

  /// The operator of one of the two nodes.
  ///
  /// @param side 0 for the join's left input, and 1 for its right one
  /// @param input the operator of the node's input
  public Operator operator(int side, FallibleKey node, Operator input) {
    return () ->
        new MappedSource(
            input.open(),
            true,
            memory -> new Keyer(sides.get(side), sides.get(1 - side), node, memory));
  }

  private synchronized void found(Side own, Side other) {
    if (other.failure != null) {
      throw other.failure;
    }
    own.hasKey = true;
  }

  /// Keeps the earliest split's failure, so that the error does not depend on threads.
  private synchronized void failed(Side own, Side other, int split, IsinglassException failure) {
    if (other.hasKey) {
      throw failure;
    }
    found(own, other);
    if (split < own.failedSplit) {
      own.failedSplit = split;
      own.failure = failure;
    }
    join.dynamicFilters().forEach(filters::withdraw);
  }

  private final class Keyer implements MappedSource.SplitMapper {
    private final Side own;
    private final Side other;
    private final int width;
    private final int[] read;
    private final Evaluator value;
    private final Evaluator unknown;
    private int split;
    private int failedSplit = Integer.MAX_VALUE;

    Keyer(Side own, Side other, FallibleKey node, Memory memory) {
      this.own = own;
      this.other = other;
      this.width = node.input().schema().size();
      this.read = Exprs.columns(node.value()).stream().toArray();
      this.value = compiler.compile(node.value(), memory);
      this.unknown = compiler.compile(new Expr.Literal(null, node.value().type()), memory);
    }

    @Override
    public void start(int split) {
      this.split = split;
    }

    @Override
    public Batch apply(Batch batch) {
      Vector keys = keys(batch);
      if (!own.hasKey
          && (join.keys().getFirst().nullsEqual()
              || IntStream.range(0, batch.size()).anyMatch(row -> !keys.isNull(row)))) {
        found(own, other);
      }
      return Batch.appending(batch, width, () -> keys);
    }

    private Vector keys(Batch batch) {
      if (split < failedSplit) {
        // An error in reading a column, as from a damaged file, is not the key's to hold back.
        for (int index : read) {
          var _ = batch.column(index);
        }
        try {
          return value.evaluate(batch);
        } catch (IsinglassException failure) {
          failed(own, other, split, failure);
          failedSplit = split;
        }
      }
      return unknown.evaluate(batch);
    }
  }
}
