package dev.isinglass.storage.index;

import dev.isinglass.report.SkippedFile;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.FileWarnings;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.index.FileBounds.Part;
import dev.isinglass.storage.index.FileEntry.Contents;
import dev.isinglass.storage.index.StoredColumn.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/// All that the index holds of one file, on its way into a [Segment].
///
/// @param bounds an encoded [FileBounds] for each measure of each column
public record IndexedFile(FileEntry entry, List<StoredColumn> columns, List<byte[]> bounds) {
  private static final int BYTES_PER_ARRAY = 24;
  private static final int BYTES_PER_WEIGHT = 16 << 10;
  private static final int BLOCKS_PER_WEIGHT = 8;

  /// A file that has no columns, because it is damaged or is not read.
  public IndexedFile(FileEntry entry) {
    this(entry, List.of(), List.of());
  }

  /// A file that a format has described.
  ///
  /// @param entry completes the entry
  public static IndexedFile of(
      String path,
      FileContents file,
      List<StoredColumn> columns,
      Function<Contents, FileEntry> entry) {
    // Taken first: a scan that narrows bounds meanwhile must find the index behind.
    int revision = file.revision();
    List<byte[]> bounds = new ArrayList<>();
    for (int position = 0; position < columns.size(); position++) {
      for (Measure measure : columns.get(position).measures()) {
        bounds.add(bounds(file, columns.get(position), position, measure).encoded());
      }
    }
    int indexed = file.blocks() <= FileEntry.MOST_INDEXED_BLOCKS ? file.blocks() : 0;
    Contents contents =
        new Contents(
            file.fingerprint(),
            revision,
            file.blocks(),
            IntStream.range(0, file.blocks()).mapToLong(file::rows).sum(),
            IntStream.range(0, indexed).mapToObj(file::rows).toList(),
            file.grid().orElse(null),
            file.skippedLines().stream()
                .map(lines -> new SkippedFile(lines.in(path), lines.reason()))
                .toList(),
            FileWarnings.of(path, file));
    return new IndexedFile(entry.apply(contents), columns, bounds);
  }

  private static FileBounds bounds(
      FileContents file, StoredColumn column, int position, Measure measure) {
    if (file.blocks() == 0) {
      return FileBounds.of(StoredIntervals.empty(column.typeOf(measure)));
    }
    int blocks = file.isUniform(position) ? 1 : file.blocks();
    if (file.blocks() > FileEntry.MOST_INDEXED_BLOCKS) {
      Interval unknown = StoredIntervals.unknown(column.typeOf(measure));
      Interval hull = column.measure(measure, file, 0, position);
      for (int block = 1; block < blocks && !hull.encloses(unknown); block++) {
        hull = hull.hull(column.measure(measure, file, block, position));
      }
      return FileBounds.of(hull);
    }
    boolean counted = measure.member().isEmpty() && !column.unreadable();
    List<Part> parts = new ArrayList<>(blocks);
    for (int block = 0; block < blocks; block++) {
      parts.add(
          new Part(
              column.measure(measure, file, block, position),
              counted ? file.distinctValues(block, position).orElse(0) : 0));
    }
    return FileBounds.of(parts);
  }

  /// This file, with what an earlier reading of the same version had learned and this one lacks.
  IndexedFile improvedBy(IndexedFile earlier) {
    if (!earlier.entry.settled()
        || !earlier.entry.isSound()
        || !earlier.entry.file().equals(entry.file())) {
      return this;
    }
    if (entry.damage() != null) {
      return earlier;
    }
    if (earlier.entry.contents().fingerprint() != entry.contents().fingerprint()
        || !earlier.columns.equals(columns)) {
      return this;
    }
    List<byte[]> narrowed = new ArrayList<>(bounds);
    for (int measure = 0; measure < bounds.size(); measure++) {
      byte[] before = earlier.bounds.get(measure);
      if (!Arrays.equals(before, bounds.get(measure))) {
        FileBounds now = FileBounds.decode(bounds.get(measure));
        narrowed.set(measure, now.narrowedBy(FileBounds.decode(before)).encoded());
      }
    }
    return new IndexedFile(entry, columns, narrowed);
  }

  /// The room that it takes in a segment, in ordinary files.
  int weight() {
    long bytes = 0;
    for (byte[] encoded : bounds) {
      bytes += BYTES_PER_ARRAY + encoded.length;
    }
    long blocks = entry.contents().blockRows().size();
    return Math.clamp(
        Math.max(bytes / BYTES_PER_WEIGHT, blocks / BLOCKS_PER_WEIGHT), 1, SegmentWriter.WEIGHT);
  }
}
