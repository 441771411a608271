package dev.isinglass.exec.index;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.join.JoinProgress;
import dev.isinglass.exec.join.JoinTable;
import dev.isinglass.exec.join.PairIndex;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.expr.Traits;
import dev.isinglass.hooks.pair.Axis;
import dev.isinglass.hooks.pair.PairCondition;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.plan.physical.Indexing;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Nearest;
import dev.isinglass.report.HookDecision;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Puts the right rows of one join into trees of boxes, and holds what all of them share.
public final class BoundsIndexBuilder implements PairIndex.Builder {
  /// Sorting a left row into a tree costs about this much, as [Traits#cost] counts.
  private static final int COST_PER_LEFT_ROW = 200;

  /// What listing a pair and gathering its columns adds to the condition's cost.
  private static final int COST_PER_PAIR = 5;

  /// A table that needs no index is still put in a tree for the scans, up to this many rows.
  private static final int MOST_ROWS_FOR_SCANS = 4096;

  private final Join node;
  private final Indexing indexing;
  private final IndexedCondition condition;
  private final JoinProgress progress;
  private final ExpressionCompiler compiler;
  private final QueryContext context;

  private BoundsIndexBuilder(
      Join node, PairCondition pairs, ExpressionCompiler compiler, QueryContext context) {
    this.node = node;
    this.indexing = Objects.requireNonNull(node.indexing());
    this.progress = JoinProgress.of(node, context.decisions());
    this.compiler = compiler;
    this.context = context;
    String checked = String.valueOf(progress.get().condition());
    this.condition =
        new IndexedCondition(
            pairs,
            hooks ->
                hooks.decisions(_ -> checked).stream()
                    .filter(decision -> decision.outcome() != HookDecision.Outcome.NONE)
                    .forEach(context.decisions()::addHook));
  }

  /// Empty for a join that has no use for an index.
  public static Optional<PairIndex.Builder> of(
      Join node, ExpressionCompiler compiler, QueryContext context) {
    return node.bounds().map(pairs -> new BoundsIndexBuilder(node, pairs, compiler, context));
  }

  @Override
  public int bytesPerRow() {
    return BoxTree.bytesPerRow(condition.pairs().right().size());
  }

  @Override
  public Optional<PairIndex> build(JoinTable table, boolean whole, Workers workers) {
    int rows = table.rows().size();
    DynamicFilter.JoinBounds filter = whole ? indexing.filter() : null;
    boolean pays = rows > 0 && pays(Math.ceilDiv(rows, Math.max(1, table.keys())));
    if (!pays && (filter == null || rows == 0 || rows > MOST_ROWS_FOR_SCANS)) {
      return Optional.empty();
    }
    List<Axis> axes = condition.pairs().right();
    Points points = points(table, workers);
    BoxTree tree = TreeBuilder.build(points, Windows.even(axes), workers, table.memory());
    if (filter != null) {
      context.filters().publish(filter, new ScanCheck(condition, tree));
    }
    return pays ? Optional.of(new BoundsIndex(this, table, tree)) : Optional.empty();
  }

  Join node() {
    return node;
  }

  @Nullable Nearest nearest() {
    return indexing.nearest();
  }

  IndexedCondition condition() {
    return condition;
  }

  JoinProgress progress() {
    return progress;
  }

  QueryContext context() {
    return context;
  }

  PointWriter leftWriter(JoinTable table, Memory memory) {
    return new PointWriter(
        condition.pairs().left(),
        0,
        table.prober(memory),
        compiler,
        context.cancellation()::check,
        memory);
  }

  private boolean pays(long rowsPerKey) {
    Nearest nearest = nearest();
    // Each pair that a nearest search spares would have been sorted too.
    return nearest == null
        ? rowsPerKey * (COST_PER_PAIR + (long) Traits.cost(node.condition())) > COST_PER_LEFT_ROW
        : rowsPerKey > 2L * nearest.count() + BoxTree.LEAF_POINTS;
  }

  /// Runs on the pool however few the rows are, since a plugin's body may never return.
  private Points points(JoinTable table, Workers workers) {
    Batch rows = table.rows();
    List<Axis> axes = condition.pairs().right();
    Points points = new Points(axes, rows.size(), table.memory());
    AtomicInteger next = new AtomicInteger();
    try (Memory scratch = table.memory().child()) {
      workers.run(
          Stream.<Task>generate(
                  () -> {
                    SlicedBatch slice = new SlicedBatch(scratch);
                    PointWriter writer =
                        new PointWriter(
                            axes,
                            node.left().schema().size(),
                            table.numberer(scratch),
                            compiler,
                            context.cancellation()::check,
                            scratch);
                    return () -> {
                      int from = next.getAndAdd(Batch.CAPACITY);
                      if (from >= rows.size()) {
                        return Task.Progress.DONE;
                      }
                      int count = Math.min(Batch.CAPACITY, rows.size() - from);
                      writer.write(slice.slice(rows, from, count), points, from);
                      return Task.Progress.MORE;
                    };
                  })
              .limit(Math.min(workers.workers(), Math.ceilDiv(rows.size(), Batch.CAPACITY)))
              .toList());
    }
    points.finish(workers);
    return points;
  }
}
