package dev.isinglass.exec.index;

import dev.isinglass.column.Memory;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.join.JoinTable;
import dev.isinglass.exec.join.PairIndex;
import dev.isinglass.exec.join.PairTester;
import dev.isinglass.exec.join.Pairs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One table's right rows in a tree of boxes.
final class BoundsIndex implements PairIndex {
  /// Below this many rows, a tree's shape matters too little to measure what it should be.
  private static final int FEWEST_TO_TUNE = 512;

  /// The more left rows are searched together, the smaller the box around a few neighbours. With
  /// this many for each right row, such a box has few right rows in reach.
  private static final int LEFT_ROWS_PER_RIGHT_ROW = 4;

  /// The tree to search, and the windows by which to build the left rows' trees.
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Tuning(BoxTree right, double[] leftWindows) {}

  private final BoundsIndexBuilder join;
  private final JoinTable table;
  private final BoxTree tree;
  private @Nullable Tuning tuning;

  BoundsIndex(BoundsIndexBuilder join, JoinTable table, BoxTree tree) {
    this.join = join;
    this.table = table;
    this.tree = tree;
  }

  @Override
  public Source arrange(Source left) {
    return LeftSplits.arrange(left, join.node().left(), chunkRows(), join.context());
  }

  @Override
  public Pairs pairs(PairTester tester, Memory memory) {
    return new IndexedPairs(
        new Chunks(join, this, join.leftWriter(table, memory), tester, memory), join);
  }

  /// How many left rows are best searched together.
  long chunkRows() {
    return join.nearest() == null ? (long) LEFT_ROWS_PER_RIGHT_ROW * tree.points().count() : 0;
  }

  BoxTree tree() {
    return tree;
  }

  /// The first left rows to arrive show which axes tell rows apart. Where some hardly do, as the
  /// identifiers in `a.id < b.id`, the tree is built again, and cut along the others.
  synchronized Tuning tune(Points left) {
    if (tuning != null) {
      return tuning;
    }
    IndexedCondition condition = join.condition();
    Points right = tree.points();
    if (right.count() < FEWEST_TO_TUNE || Math.max(left.axes(), right.axes()) < 2) {
      tuning = new Tuning(tree, Windows.even(condition.pairs().left()));
      return tuning;
    }
    Windows windows = new Windows(condition, left, right);
    QueryContext context = join.context();
    BoxTree searched = tree;
    if (!suits(windows.right())
        && !context.shouldSpillBefore((long) right.count() * join.bytesPerRow())) {
      Workers here = context.inline();
      searched =
          TreeBuilder.build(
              new Points(right, table.memory()), windows.right(), here, table.memory());
    }
    tuning = new Tuning(searched, windows.left());
    return tuning;
  }

  /// Whether the first tree does: no axis is cut much finer than its window while another is not.
  private boolean suits(double[] windows) {
    double leaf =
        Math.pow((double) BoxTree.LEAF_POINTS / tree.points().count(), 1.0 / windows.length);
    var widths = Arrays.stream(windows).map(window -> Math.max(window, leaf)).summaryStatistics();
    return widths.getMax() <= 4 * widths.getMin();
  }
}
