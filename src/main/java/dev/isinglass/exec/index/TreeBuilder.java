package dev.isinglass.exec.index;

import dev.isinglass.column.Memory;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;

/// Orders points into a [BoxTree], or into one subtree of it, in short steps.
///
/// Each node is split on the axis along which it spans the most *windows*. An axis's window is the
/// share of its points that one row of the other side can match: cutting finer than that rules out
/// little.
final class TreeBuilder implements Task {
  /// A subtree of up to this many points is built in one step.
  private static final int STEP_POINTS = 1 << 13;

  private static final int LARGEST_SAMPLE = 127;

  /// A node, with limits on its keys and the number of windows that it spans, for each axis.
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Cell(int node, long[] low, long[] high, double[] windows) {
    Cell copy(int child) {
      return new Cell(child, low.clone(), high.clone(), windows.clone());
    }
  }

  private final BoxTree tree;
  private final Points points;
  private final Deque<Cell> waiting = new ArrayDeque<>();

  /// The large branches, each before those above it, whose boxes come last.
  private final Deque<Integer> unenclosed = new ArrayDeque<>();

  private final long[] sample = new long[LARGEST_SAMPLE];
  private final SplittableRandom random = new SplittableRandom(0);

  private TreeBuilder(BoxTree tree, Cell top) {
    this.tree = tree;
    this.points = tree.points();
    waiting.add(top);
  }

  /// A builder of the whole tree, which puts its points in another order.
  TreeBuilder(BoxTree tree, double[] windows) {
    this(tree, root(tree.points(), windows));
  }

  /// Builds a tree on several workers.
  static BoxTree build(Points points, double[] windows, Workers workers, Memory memory) {
    BoxTree tree = new BoxTree(points, memory);
    TreeBuilder top = new TreeBuilder(tree, windows);
    while (top.waiting.size() < workers.workers()
        && tree.size(top.waiting.getFirst().node()) > 4 * STEP_POINTS) {
      List<TreeBuilder> level = top.handOut();
      workers.run(level.stream().<Task>map(part -> part::firstStep).toList());
      for (TreeBuilder part : level) {
        top.waiting.addAll(part.waiting);
        part.unenclosed.forEach(top.unenclosed::push);
      }
    }
    List<TreeBuilder> subtrees = top.handOut();
    (points.count() > STEP_POINTS ? workers : Workers.INLINE).run(subtrees);
    top.unenclosed.forEach(tree::enclose);
    return tree;
  }

  @Override
  public Progress step() {
    Cell cell = waiting.poll();
    if (cell == null) {
      unenclosed.forEach(tree::enclose);
      return Progress.DONE;
    }
    if (tree.size(cell.node()) <= STEP_POINTS) {
      build(cell.node(), cell);
      return Progress.MORE;
    }
    int axis = split(cell.node(), cell);
    Cell lesser = cell.copy(BoxTree.lesser(cell.node()));
    Cell greater = cell.copy(BoxTree.greater(cell.node()));
    if (axis >= 0) {
      lesser.high()[axis] = greater.low()[axis] = points.key(tree.from(greater.node()), axis);
      lesser.windows()[axis] = greater.windows()[axis] = cell.windows()[axis] / 2;
    }
    waiting.push(greater);
    waiting.push(lesser);
    unenclosed.push(cell.node());
    return Progress.MORE;
  }

  private Progress firstStep() {
    step();
    return Progress.DONE;
  }

  private List<TreeBuilder> handOut() {
    List<TreeBuilder> parts = new ArrayList<>();
    while (!waiting.isEmpty()) {
      parts.add(new TreeBuilder(tree, waiting.pop()));
    }
    return parts;
  }

  private static Cell root(Points points, double[] windows) {
    long[] low = new long[points.axes()];
    long[] high = new long[points.axes()];
    for (int axis = 0; axis < points.axes(); axis++) {
      long least = Scale.GREATEST;
      long greatest = Scale.LEAST;
      for (int point = 0; point < points.count(); point++) {
        least = Math.min(least, points.key(point, axis));
        greatest = Math.max(greatest, points.key(point, axis));
      }
      low[axis] = least;
      high[axis] = greatest;
    }
    return new Cell(BoxTree.ROOT, low, high, Arrays.stream(windows).map(w -> 1 / w).toArray());
  }

  /// Builds a whole subtree. The cell's arrays serve each of its nodes in turn.
  private void build(int node, Cell cell) {
    if (tree.isBranch(node)) {
      int axis = split(node, cell);
      if (axis < 0) {
        build(BoxTree.lesser(node), cell);
        build(BoxTree.greater(node), cell);
      } else {
        long median = points.key(tree.from(BoxTree.greater(node)), axis);
        long low = cell.low()[axis];
        long high = cell.high()[axis];
        cell.windows()[axis] /= 2;
        cell.high()[axis] = median;
        build(BoxTree.lesser(node), cell);
        cell.high()[axis] = high;
        cell.low()[axis] = median;
        build(BoxTree.greater(node), cell);
        cell.low()[axis] = low;
        cell.windows()[axis] *= 2;
      }
    }
    tree.enclose(node);
  }

  /// Parts a branch's points between its children, and returns the axis; -1 if all are alike.
  private int split(int branch, Cell cell) {
    int best = -1;
    for (int axis = 0; axis < points.axes(); axis++) {
      if (cell.low()[axis] < cell.high()[axis]
          && (best < 0 || cell.windows()[axis] > cell.windows()[best])) {
        best = axis;
      }
    }
    tree.setSplitAxis(branch, best);
    if (best >= 0) {
      select(tree.from(branch), tree.to(branch), tree.from(BoxTree.greater(branch)), best);
    }
    return best;
  }

  /// Puts at `target` the point that belongs there, with no greater key before it and no lesser one
  /// after.
  private void select(int from, int to, int target, int axis) {
    while (to - from > 1) {
      long pivot = pivot(from, to, target, axis);
      int split = points.partition(from, to, axis, pivot);
      if (split == to) {
        // The pivot is the greatest key, and may be every point's.
        split = pivot == Scale.LEAST ? from : points.partition(from, to, axis, pivot - 1);
        if (split <= target) {
          return;
        }
      }
      if (split <= target) {
        from = split;
      } else {
        to = split;
      }
    }
  }

  /// A key near the target's rank in a sample, and a little towards the middle, so that the target
  /// most likely ends in the smaller part.
  private long pivot(int from, int to, int target, int axis) {
    int size = to - from;
    if (size < 48) {
      long a = points.key(from, axis);
      long b = points.key(from + size / 2, axis);
      long c = points.key(to - 1, axis);
      return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }
    int count = Math.min(LARGEST_SAMPLE, (int) Math.sqrt(size) | 1);
    for (int index = 0; index < count; index++) {
      sample[index] = points.key(from + random.nextInt(size), axis);
    }
    Arrays.sort(sample, 0, count);
    int rank = (int) ((long) (target - from) * count / size);
    return sample[rank + Integer.signum(count / 2 - rank) * (1 + count / 24)];
  }
}
