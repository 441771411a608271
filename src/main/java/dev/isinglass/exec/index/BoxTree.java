package dev.isinglass.exec.index;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;

/// A packed k-d tree over [Points], with the box around each node's points.
///
/// Every node halves its range of points, so the tree needs no pointers. An *entry* is a point's
/// position, or the complement of a node's number: the root is node 1, and the children of `n` are
/// `2n` and `2n + 1`. A [TreeBuilder] fills the tree; many threads may then read it.
final class BoxTree {
  static final int ROOT = ~1;

  /// The most points in a leaf, and so the most children of an entry.
  static final int LEAF_POINTS = 8;

  private final Points points;
  private final int axes;
  private final long count;
  private final int depth;

  /// For each node: each axis's two ends, the union of the tags' flags with the first row, and the
  /// axis on which it was split.
  private final Buffer boxes;

  private final int width;

  BoxTree(Points points, Memory memory) {
    this.points = points;
    this.axes = points.axes();
    this.count = points.count();
    this.depth = 32 - Integer.numberOfLeadingZeros(Math.max(0, points.count() - 1) / LEAF_POINTS);
    this.width = 2 * axes + 2;
    this.boxes = memory.buffer((8L * width) << (depth + 1));
  }

  /// The most memory that a tree and its points take for each row.
  static int bytesPerRow(int axes) {
    return 16 * (axes + 1);
  }

  Points points() {
    return points;
  }

  /// Whether the entry is a node whose children are nodes.
  boolean isBranch(int entry) {
    return entry < 0 && ~entry >>> depth == 0;
  }

  /// The first child of a branch; the other is one less.
  static int lesser(int branch) {
    return ~(2 * ~branch);
  }

  static int greater(int branch) {
    return lesser(branch) - 1;
  }

  /// The position of the entry's first point.
  int from(int entry) {
    return entry >= 0 ? entry : position(~entry, 0);
  }

  /// The position after the entry's last point.
  int to(int entry) {
    return entry >= 0 ? entry + 1 : position(~entry, 1);
  }

  int size(int entry) {
    return entry >= 0 ? 1 : position(~entry, 1) - position(~entry, 0);
  }

  /// The least key; [Scale#GREATEST] if there are only NULLs and NaNs.
  long low(int entry, int axis) {
    return entry >= 0 ? points.low(entry, axis) : word(entry, 2 * axis);
  }

  /// The greatest key; [Scale#LEAST] if there are only NULLs and NaNs.
  long high(int entry, int axis) {
    return entry >= 0 ? points.high(entry, axis) : word(entry, 2 * axis + 1);
  }

  /// As a point's tag: the flags of all the entry's points, and the first of their rows.
  long tag(int entry) {
    return entry >= 0 ? points.tag(entry) : word(entry, 2 * axes);
  }

  /// The axis on which a branch's children were parted, or -1 if they are alike.
  int splitAxis(int branch) {
    return (int) word(branch, 2 * axes + 1);
  }

  void setSplitAxis(int branch, int axis) {
    setWord(branch, 2 * axes + 1, axis);
  }

  /// Works out a node's box, from those of its children.
  void enclose(int node) {
    boolean branch = isBranch(node);
    int first = branch ? greater(node) : from(node);
    int end = branch ? first + 2 : to(node);
    for (int axis = 0; axis < axes; axis++) {
      long low = Scale.GREATEST;
      long high = Scale.LEAST;
      for (int child = first; child < end; child++) {
        low = Math.min(low, low(child, axis));
        high = Math.max(high, high(child, axis));
      }
      setWord(node, 2 * axis, low);
      setWord(node, 2 * axis + 1, high);
    }
    long flags = 0;
    int row = Integer.MAX_VALUE;
    for (int child = first; child < end; child++) {
      flags |= tag(child);
      row = Math.min(row, (int) tag(child));
    }
    setWord(node, 2 * axes, (flags & -1L << 32) | row);
  }

  private int position(int node, int after) {
    int level = 31 - Integer.numberOfLeadingZeros(node);
    return (int) (((node - (1L << level) + after) * count) >>> level);
  }

  private long word(int node, int index) {
    return boxes.getLong((long) ~node * width + index);
  }

  private void setWord(int node, int index, long value) {
    boxes.setLong((long) ~node * width + index, value);
  }
}
