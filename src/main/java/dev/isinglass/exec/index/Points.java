package dev.isinglass.exec.index;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Copy;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.hooks.pair.Axis;
import dev.isinglass.plan.physical.SortKey;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The rows of one side of a join as points: for each, a key on every axis and then a tag.
///
/// A tag has the row's number in its low half, and above that two flags for each axis. A NULL or a
/// NaN has its flag, and a value that could not be computed has both: it may be anything. Such keys
/// sort last.
final class Points {
  static final int ANYTHING = Scale.NULL | Scale.NAN;

  private final List<Axis> axes;
  private final int count;
  private final int width;
  private final Memory memory;
  private final Buffer words;
  private final Scale[] scales;

  /// Until [#finish], the values of the axes that are numbered by rank, which their keys point at.
  private final @Nullable Vector[] wide;

  /// Every point is to be given a [#start], and then its keys.
  Points(List<Axis> axes, int count, Memory memory) {
    this.axes = axes;
    this.count = count;
    this.width = axes.size() + 1;
    this.memory = memory;
    this.words = memory.buffer(8L * width * count);
    this.scales = axes.stream().map(axis -> new Scale(axis.type(), null)).toArray(Scale[]::new);
    this.wide = new Vector[axes.size()];
    for (int axis = 0; axis < axes.size(); axis++) {
      if (!Axis.isNarrow(axes.get(axis).type())) {
        wide[axis] = new Vector(axes.get(axis).type(), memory);
      }
    }
  }

  /// The same points, to be put in another order.
  Points(Points other, Memory memory) {
    this.axes = other.axes;
    this.count = other.count;
    this.width = other.width;
    this.memory = memory;
    this.words = memory.buffer(8L * width * count);
    this.scales = other.scales;
    this.wide = other.wide;
    words.copyFrom(other.words, 0, 0, 8L * width * count);
  }

  int count() {
    return count;
  }

  int axes() {
    return width - 1;
  }

  Axis axis(int axis) {
    return axes.get(axis);
  }

  Scale scale(int axis) {
    return scales[axis];
  }

  long key(int point, int axis) {
    return words.getLong((long) point * width + axis);
  }

  long tag(int point) {
    return key(point, width - 1);
  }

  int row(int point) {
    return (int) tag(point);
  }

  static int flags(long tag, int axis) {
    return (int) (tag >>> (32 + 2 * axis)) & ANYTHING;
  }

  long low(int point, int axis) {
    long key = key(point, axis);
    return key == Scale.GREATEST && flags(tag(point), axis) == ANYTHING ? Scale.LEAST : key;
  }

  long high(int point, int axis) {
    long key = key(point, axis);
    int flags = key == Scale.GREATEST ? flags(tag(point), axis) : 0;
    return flags == Scale.NULL || flags == Scale.NAN ? Scale.LEAST : key;
  }

  /// The first point of a range whose key is within the limits, or is no ordinary one; else `to`.
  int nextWithin(int from, int to, int axis, long low, long high) {
    for (int point = from; point < to; point++) {
      long key = key(point, axis);
      // One unsigned comparison, which few points pass; empty limits only let more pass.
      if (Long.compareUnsigned(key - low, high - low) <= 0 || key == Scale.GREATEST) {
        return point;
      }
    }
    return to;
  }

  void start(int row) {
    setKey(row, width - 1, row);
  }

  void setKey(int point, int axis, long key) {
    words.setLong((long) point * width + axis, key);
  }

  void setFlags(int point, int axis, int flags) {
    setKey(point, axis, Scale.GREATEST);
    setKey(point, width - 1, tag(point) | (long) flags << (32 + 2 * axis));
  }

  /// Takes the values of some rows on an axis whose type is not narrow.
  synchronized void setWide(int first, int axis, Vector values) {
    Vector all = Objects.requireNonNull(wide[axis]);
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        setFlags(first + row, axis, Scale.NULL);
      } else {
        setKey(first + row, axis, (long) all.size() + row);
      }
    }
    Copy.append(values, 0, values.size(), all);
  }

  /// Numbers the wide values by rank, once all are known.
  void finish(Workers workers) {
    for (int axis = 0; axis < axes(); axis++) {
      Vector values = wide[axis];
      if (values != null) {
        try (Memory scratch = memory.child()) {
          rank(axis, values, workers, scratch);
        }
        values.release();
      }
    }
  }

  private void rank(int axis, Vector values, Workers workers, Memory scratch) {
    List<SortKey> nullsLast = List.of(new SortKey(0, false, false));
    Buffer order =
        Sorting.permutation(Batch.of(values.size(), values), nullsLast, workers, scratch);
    Buffer ranks = scratch.buffer(4L * values.size());
    Vector distinct = new Vector(values.type(), memory);
    for (int place = 0; place < values.size() && !values.isNull(order.getInt(place)); place++) {
      int index = order.getInt(place);
      if (place == 0 || Order.compare(values, index, distinct, distinct.size() - 1) != 0) {
        Copy.append(values, index, 1, distinct);
      }
      ranks.setInt(index, distinct.size() - 1);
    }
    for (int point = 0; point < count; point++) {
      if (flags(tag(point), axis) == 0) {
        setKey(point, axis, ranks.getInt(key(point, axis)));
      }
    }
    scales[axis] = new Scale(values.type(), distinct);
  }

  /// Moves to the front of a range the points whose key is at most `limit`, without a branch, and
  /// returns where the others start.
  int partition(int from, int to, int axis, long limit) {
    Buffer all = words;
    int stride = width;
    long front = (long) from * stride;
    for (long at = front, end = (long) to * stride; at < end; at += stride) {
      long key = all.getLong(at + axis);
      for (int word = 0; word < stride; word++) {
        long moved = all.getLong(at + word);
        all.setLong(at + word, all.getLong(front + word));
        all.setLong(front + word, moved);
      }
      long difference = limit - key;
      long above = (difference ^ ((limit ^ key) & (difference ^ limit))) >> 63;
      front += stride & ~above;
    }
    return (int) (front / stride);
  }
}
