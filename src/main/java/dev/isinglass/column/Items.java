package dev.isinglass.column;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/// A nested value, read where it lies: a list's elements, a map's entries or a struct's fields. It
/// is on loan as its vector is, and boxes an item only when asked for it.
///
/// A nested value is a string of bytes in a [Layout#BYTES] vector, so it is counted, copied and
/// spilled as text is. It holds its items, each as a vector of its type would; then, for each item,
/// the 32-bit offset of its end, with the top bit set for NULL; then their 32-bit number. Equal
/// values have equal bytes, once [Order#normalizeFloats] has been at them.
public final class Items extends AbstractList<@Nullable Object> implements RandomAccess {
  /// In an item's end, NULL. In the number of items, that they describe a series.
  static final int FLAG = Integer.MIN_VALUE;

  private final DataType type;
  private final Buffer bytes;
  private final int start;
  private final int length;
  private final int size;
  private final long ends;

  Items(DataType type, Buffer bytes, int start, int length) {
    this.type = type;
    this.bytes = bytes;
    this.start = start;
    this.length = length;
    this.size = trailer() & ~FLAG;
    this.ends = start + length - Integer.BYTES * (size + 1L);
  }

  /// The items of a row. Those under a NULL are arbitrary, but safe to read.
  public static Items of(Vector vector, int row) {
    int start = vector.start(row);
    return new Items(vector.type(), vector.text(), start, vector.end(row) - start);
  }

  @Override
  public int size() {
    return size;
  }

  /// Whether this list is not spelt out, and its items are the bounds and steps of
  /// `generate_series`. Only UNNEST is given such a list.
  public boolean isSeries() {
    return trailer() < 0;
  }

  public boolean isNull(int index) {
    return bytes.getIntAt(ends + (long) Integer.BYTES * Objects.checkIndex(index, size)) < 0;
  }

  /// The boxed item; a nested one is on loan too.
  @Override
  public @Nullable Object get(int index) {
    return isNull(index)
        ? null
        : Values.read(type.item(index), bytes, start(index), end(index) - start(index));
  }

  /// A nested item that is not NULL.
  public Items nested(int index) {
    return new Items(type.item(index), bytes, start(index), end(index) - start(index));
  }

  /// Appends an item to a plain vector of its type.
  public void appendTo(int index, Vector target) {
    if (isNull(index)) {
      target.appendNull();
      return;
    }
    int from = start(index);
    int width = end(index) - from;
    if (target.layout() == Layout.BYTES) {
      target.appendBytes(bytes, from, width);
    } else {
      long at = (long) target.extend(1) * width;
      Bytes.copy(bytes, from, target.values(), at, width);
    }
  }

  /// Whether values of this type can be equal though their bytes differ, as 0.0 and -0.0 are.
  public static boolean holdFloats(DataType type) {
    return type.children().stream()
        .anyMatch(child -> child.type().kind().isFloat() || holdFloats(child.type()));
  }

  /// The same value on the heap.
  List<@Nullable Object> boxed() {
    List<@Nullable Object> items = new ArrayList<>(size);
    for (Object item : this) {
      items.add(item instanceof Items inner ? inner.boxed() : item);
    }
    return items;
  }

  void normalizeFloats() {
    for (int index = 0; index < size; index++) {
      if (isNull(index)) {
        continue;
      }
      int at = start(index);
      Kind kind = type.item(index).kind();
      if (kind == Kind.REAL) {
        bytes.setIntAt(at, Float.floatToIntBits(Float.intBitsToFloat(bytes.getIntAt(at)) + 0.0f));
      } else if (kind == Kind.DOUBLE) {
        bytes.setLongAt(
            at, Double.doubleToLongBits(Double.longBitsToDouble(bytes.getLongAt(at)) + 0.0));
      } else if (kind.isNested()) {
        nested(index).normalizeFloats();
      }
    }
  }

  /// Adds the whole value to what `writer` is writing, if it has the type that is due there.
  boolean copyTo(NestedWriter writer, DataType due) {
    boolean same = type.equals(due);
    if (same) {
      writer.addBytes(bytes, start, length);
    }
    return same;
  }

  private int trailer() {
    return length == 0 ? 0 : bytes.getIntAt((long) start + length - Integer.BYTES);
  }

  private int start(int index) {
    return index == 0 ? start : end(index - 1);
  }

  private int end(int index) {
    return start + (bytes.getIntAt(ends + (long) Integer.BYTES * index) & ~FLAG);
  }
}
