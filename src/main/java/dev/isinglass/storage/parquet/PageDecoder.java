package dev.isinglass.storage.parquet;

import static java.util.Objects.requireNonNull;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// Splits a data page into levels and values, and decodes the values whatever their encoding.
final class PageDecoder {
  private final Leaf leaf;
  private final PageReader pages;
  private final Input input;
  private final Runs repetitions;
  private final Runs definitions;
  private final Runs codes;
  private final PlainDecoder plain;
  private final Dictionary dictionary;
  private final Transcoder transcoder;
  private final int[] scratch;
  private boolean hasDictionary;
  private Mode mode = Mode.PLAIN;

  private enum Mode {
    PLAIN,
    DICTIONARY,
    BOOLEAN_RUNS
  }

  PageDecoder(Leaf leaf, PageReader pages, Memory memory, Scratch scratch) {
    Buffer none = memory.buffer();
    this.leaf = leaf;
    this.pages = pages;
    this.input = new Input(leaf, none);
    this.repetitions = new Runs(leaf, none);
    this.definitions = new Runs(leaf, none);
    this.codes = new Runs(leaf, none);
    this.plain = new PlainDecoder(leaf, input);
    this.dictionary = new Dictionary(leaf, memory);
    this.transcoder = new Transcoder(leaf, memory);
    this.scratch = scratch.codes;
  }

  /// To be called for each new column chunk.
  void forgetDictionary() {
    hasDictionary = false;
  }

  /// Frees the dictionary, after spelling out the rows that are codes into it.
  void releaseDictionary(Vector rows) {
    dictionary.flatten(rows);
    dictionary.release();
    hasDictionary = false;
  }

  Runs repetitions() {
    return repetitions;
  }

  Runs definitions() {
    return definitions;
  }

  /// Starts on the data page that the page reader is at.
  void load() {
    PageHeader header = pages.header();
    Encoding encoding = encoding(header);
    boolean coded = encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    if (coded && !hasDictionary) {
      int entries = pages.loadDictionary(input);
      dictionary.load(plain, entries);
      hasDictionary = true;
    }
    pages.loadData(input);
    if (header.type == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 page = requireNonNull(header.data_page_header_v2);
      repetitions.start(input, page.repetition_levels_byte_length, bits(leaf.repetition()));
      definitions.start(input, page.definition_levels_byte_length, bits(leaf.definition()));
    } else {
      DataPageHeader page = requireNonNull(header.data_page_header);
      startLevels(repetitions, leaf.repetition(), page.repetition_level_encoding, page.num_values);
      startLevels(definitions, leaf.definition(), page.definition_level_encoding, page.num_values);
    }
    // A page of NULLs may have no bytes at all for its values.
    boolean empty = input.remaining() == 0;
    if (coded) {
      int width = empty ? 0 : input.nextByte();
      codes.start(input, input.remaining(), width);
      mode = Mode.DICTIONARY;
    } else if (encoding == Encoding.RLE && leaf.physical() == Type.BOOLEAN) {
      codes.start(input, empty ? 0 : input.nextInt(), 1);
      mode = Mode.BOOLEAN_RUNS;
    } else {
      if (encoding != Encoding.PLAIN && !empty) {
        transcoder.toPlain(encoding, input, PageReader.valueCount(header));
      }
      plain.start();
      mode = Mode.PLAIN;
    }
  }

  /// Appends the next values, at most a batch of them, to `target`, which has no NULLs.
  void read(int count, Vector target) {
    if (count == 0) {
      return;
    }
    switch (mode) {
      case PLAIN -> {
        dictionary.flatten(target);
        plain.read(count, target);
      }
      case DICTIONARY -> {
        codes.read(count, scratch);
        dictionary.append(scratch, count, target);
      }
      case BOOLEAN_RUNS -> {
        codes.read(count, scratch);
        int at = target.extend(count);
        for (int i = 0; i < count; i++) {
          target.values().setByte((long) at + i, scratch[i]);
        }
      }
    }
  }

  void skip(int count) {
    if (mode == Mode.PLAIN) {
      plain.skip(count);
    } else {
      codes.skip(count);
    }
  }

  private void startLevels(Runs levels, int highest, @Nullable Encoding encoding, int count) {
    if (highest == 0) {
      return;
    }
    if (encoding == Encoding.RLE) {
      levels.start(input, input.nextInt(), bits(highest));
    } else if (encoding == Encoding.BIT_PACKED) {
      Input runs = transcoder.toRuns(input, count, bits(highest));
      levels.start(runs, runs.remaining(), bits(highest));
    } else {
      throw input.damaged();
    }
  }

  /// The page reader has checked that the header has the part for its version.
  private static Encoding encoding(PageHeader header) {
    return requireNonNull(
        header.type == PageType.DATA_PAGE_V2
            ? requireNonNull(header.data_page_header_v2).encoding
            : requireNonNull(header.data_page_header).encoding);
  }

  private static int bits(int highest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(highest);
  }
}
