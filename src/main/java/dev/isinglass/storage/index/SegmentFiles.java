package dev.isinglass.storage.index;

import java.util.List;

/// The entries of a segment, by path.
public final class SegmentFiles {
  private final List<FileEntry> entries;
  private final List<int[]> variants;
  private final int[] variantOf;
  private final long[] firstBlocks;

  /// @param variants each distinct list of columns, as positions among the summary's slots
  SegmentFiles(List<FileEntry> entries, List<int[]> variants, int[] variantOf) {
    this.entries = entries;
    this.variants = variants;
    this.variantOf = variantOf;
    this.firstBlocks = new long[entries.size() + 1];
    for (int file = 0; file < entries.size(); file++) {
      firstBlocks[file + 1] = firstBlocks[file] + entries.get(file).contents().blocks();
    }
  }

  public List<FileEntry> entries() {
    return entries;
  }

  /// For each of a file's columns, its position among the summary's slots. Do not change it.
  public int[] slots(int file) {
    return variants.get(variantOf[file]);
  }

  /// The number of blocks before a file, which may be the one after the last.
  public long firstBlock(int file) {
    return firstBlocks[file];
  }

  public int fileOfBlock(long block) {
    return IndexSnapshot.lastWhere(entries.size(), file -> firstBlocks[file] <= block);
  }

  /// The last file whose path is not after this one; -1 if there is none.
  int floor(String path) {
    return IndexSnapshot.lastWhere(
        entries.size(), file -> entries.get(file).path().compareTo(path) <= 0);
  }

  void write(PageOutput out) {
    out.list(entries, entry -> entry.write(out));
    out.list(variants, variant -> writeNumbers(variant, out));
    writeNumbers(variantOf, out);
  }

  static SegmentFiles read(PageInput in) {
    return new SegmentFiles(
        in.list(() -> FileEntry.read(in)), in.list(() -> readNumbers(in)), readNumbers(in));
  }

  /// As differences, since slots mostly follow each other.
  private static void writeNumbers(int[] numbers, PageOutput out) {
    out.number(numbers.length);
    for (int index = 0; index < numbers.length; index++) {
      out.number(numbers[index] - (index == 0 ? 0L : numbers[index - 1]));
    }
  }

  private static int[] readNumbers(PageInput in) {
    int[] numbers = new int[in.count()];
    for (int index = 0; index < numbers.length; index++) {
      numbers[index] = in.count() + (index == 0 ? 0 : numbers[index - 1]);
    }
    return numbers;
  }
}
