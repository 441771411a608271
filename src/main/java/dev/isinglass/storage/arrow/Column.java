package dev.isinglass.storage.arrow;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/// One field of one batch, from which runs of rows are decoded.
abstract sealed class Column permits FixedColumn, TextColumn, NestedColumn, EncodedColumn {
  final ArrowField field;
  final Vector out;
  private final long length;
  private final boolean hasNulls;
  private final List<Region> regions;
  private final Buffer bits;

  /// What the columns of a batch are read from and into.
  ///
  /// @param dictionaries the entries of a dictionary-encoded field
  record Context(OpenFile file, Memory memory, Function<ArrowField, Vector> dictionaries) {}

  Column(ArrowField field, BatchLayout.Node node, Context context) {
    this.field = field;
    this.out = new Vector(field.type(), context.memory());
    this.length = node.length();
    this.hasNulls = node.nulls() > 0 && !node.buffers().isEmpty();
    this.regions =
        node.buffers().stream()
            .map(extent -> new Region(context.file(), extent, context.memory()))
            .toList();
    this.bits = context.memory().buffer();
  }

  static Column of(ArrowField field, BatchLayout.Node node, Context context) {
    if (field.dictionary() != null) {
      return new EncodedColumn(field, node, context);
    }
    return switch (field.storage()) {
      case BYTES, VIEW, FIXED_BYTES, UUID -> new TextColumn(field, node, context);
      case LIST, LIST_VIEW, FIXED_LIST, STRUCT -> new NestedColumn(field, node, context);
      case RUNS -> new EncodedColumn(field, node, context);
      default -> new FixedColumn(field, node, context);
    };
  }

  /// The rows, valid until the next call.
  final Vector read(long from, long count) {
    if (from < 0 || count < 0 || count > Math.min(length - from, Integer.MAX_VALUE)) {
      throw new MalformedFileException(
          "column " + field.name() + " has fewer values than it needs");
    }
    if (count == 0) {
      out.clear();
    } else {
      decode(from, (int) count);
    }
    return out;
  }

  final long length() {
    return length;
  }

  /// How many of `count` rows make a batch of a moderate size; at least one.
  int affordableRows(long from, int count) {
    return count;
  }

  /// Fills [#out] with at least one row.
  abstract void decode(long from, int count);

  final Region region(int index) {
    if (index < 0 || index >= regions.size()) {
      throw new MalformedFileException(
          "column " + field.name() + " points to a buffer that it lacks");
    }
    return regions.get(index);
  }

  /// Makes [#out] `count` uninitialised rows, with their NULLs. Whatever bounds `count` by the size
  /// of a buffer comes first, so that a damaged length allocates nothing.
  final void start(long from, int count) {
    out.reset(count);
    if (hasNulls) {
      Buffer present = readBits(0, from, count);
      out.trackNulls().copyFrom(present, 0, 0, Vector.words(count) * 8L);
    }
  }

  /// `count` bits of a buffer from `from` on, moved to start at bit 0.
  final Buffer readBits(int buffer, long from, int count) {
    int shift = (int) (from & 7);
    region(buffer).read(from >>> 3, (shift + count + 7L) >>> 3, bits);
    for (int word = 0; shift > 0 && word < Vector.words(count); word++) {
      bits.setLong(word, bits.getLong(word) >>> shift | bits.getLong(word + 1L) << -shift);
    }
    return bits;
  }

  /// A signed integer of 1, 2, 4 or 8 bytes.
  static long integer(Buffer values, long index, int width) {
    int unused = Long.SIZE - 8 * width;
    return values.getLongAt(index * width) << unused >> unused;
  }

  /// Halves `count` until the offsets of so many rows span at most `limit`.
  final int rowsWithin(long from, int count, long limit, Buffer scratch) {
    int width = field.width();
    region(1).read(from * width, (count + 1L) * width, scratch);
    int rows = count;
    while (rows > 1 && integer(scratch, rows, width) - integer(scratch, 0, width) > limit) {
      rows /= 2;
    }
    return rows;
  }
}
