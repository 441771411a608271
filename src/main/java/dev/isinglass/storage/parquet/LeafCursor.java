package dev.isinglass.storage.parquet;

import dev.isinglass.column.Kind;
import dev.isinglass.column.Memory;
import dev.isinglass.column.NestedWriter;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.file.OpenFile;

/// Steps through the entries of one leaf of a nested column: their levels, and their values.
final class LeafCursor {
  private static final int ENTRIES = 512;

  private final Leaf leaf;
  private final PageReader pages;
  private final PageDecoder decoder;
  private final Vector values;
  private final int[] repetitions = new int[ENTRIES];
  private final int[] definitions = new int[ENTRIES];
  private int leftInPage;
  private int entry;
  private int entries;
  private int value;

  LeafCursor(Leaf leaf, Memory memory, Scratch scratch) {
    this.leaf = leaf;
    this.pages = new PageReader(leaf, memory, scratch);
    this.decoder = new PageDecoder(leaf, pages, memory, scratch);
    this.values = new Vector(leaf.type(), memory);
  }

  Leaf leaf() {
    return leaf;
  }

  void open(OpenFile file, Chunk chunk) {
    pages.open(file, chunk);
    decoder.forgetDictionary();
    leftInPage = 0;
    entry = 0;
    entries = 0;
  }

  /// The next entry's repetition level; 0 at the end, as if another row began.
  int repetition() {
    if (entry == entries && leftInPage == 0 && !pages.hasMorePages()) {
      return 0;
    }
    fill();
    return repetitions[entry];
  }

  int definition() {
    fill();
    return definitions[entry];
  }

  /// Consumes an entry, and adds its value to what is being written.
  void copyTo(NestedWriter writer) {
    if (skip() && leaf.type().kind() != Kind.NULL) {
      writer.add(values, value - 1);
    } else {
      writer.addNull();
    }
  }

  /// Consumes an entry, and returns whether it had a value.
  boolean skip() {
    boolean present = definition() == leaf.definition();
    entry++;
    value += present ? 1 : 0;
    return present;
  }

  private void fill() {
    if (entry < entries) {
      return;
    }
    while (leftInPage == 0) {
      if (!pages.hasMorePages()) {
        throw leaf.malformed("ends before its last row");
      }
      leftInPage = pages.nextDataPage();
      if (leftInPage > 0) {
        decoder.load();
      }
    }
    entries = Math.min(leftInPage, ENTRIES);
    leftInPage -= entries;
    entry = 0;
    value = 0;
    if (leaf.repetition() > 0) {
      decoder.repetitions().read(entries, repetitions);
    }
    if (leaf.definition() > 0) {
      decoder.definitions().read(entries, definitions);
    }
    int present = 0;
    for (int i = 0; i < entries; i++) {
      if (definitions[i] > leaf.definition() || repetitions[i] > leaf.repetition()) {
        throw leaf.malformed("has a level deeper than its type");
      }
      present += definitions[i] == leaf.definition() ? 1 : 0;
    }
    values.clear();
    decoder.read(present, values);
  }
}
