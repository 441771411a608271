package dev.isinglass.storage.parquet;

import dev.isinglass.column.Copy;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// A column chunk's dictionary, converted to the SQL type once. Strings stay codes into it.
final class Dictionary {
  private final Leaf leaf;
  private final Vector entries;
  private final Vector codesSoFar;

  Dictionary(Leaf leaf, Memory memory) {
    this.leaf = leaf;
    this.entries = new Vector(leaf.type(), memory);
    this.codesSoFar = new Vector(leaf.type(), memory);
  }

  void load(PlainDecoder page, int count) {
    entries.clear();
    page.start();
    page.read(count, entries);
  }

  /// Appends the entries for `codes[0..count)` to `target`.
  void append(int[] codes, int count, Vector target) {
    check(codes, count);
    if (target.layout() == Layout.BYTES && target.size() == 0) {
      target.resetCodes(0, entries);
    }
    if (target.dictionary() == null) {
      Copy.append(entries, codes, 0, count, target);
    } else {
      long at = target.extend(count);
      MemorySegment.copy(
          codes, 0, target.values().segment(), ValueLayout.JAVA_INT_UNALIGNED, at * 4, count);
    }
  }

  /// Turns codes into strings, for the batch in which a writer gave up on its dictionary.
  void flatten(Vector target) {
    if (target.dictionary() != null) {
      Copy.slice(target, 0, target.size(), codesSoFar);
      target.clear();
      Copy.append(codesSoFar, 0, codesSoFar.size(), target);
    }
  }

  void release() {
    entries.release();
    codesSoFar.release();
  }

  private void check(int[] codes, int count) {
    int last = entries.size() - 1;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= codes[i] | (last - codes[i]);
    }
    if (signs < 0) {
      throw leaf.malformed("has a code that is not in its dictionary");
    }
  }
}
