package dev.isinglass.storage.index;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/// A table's index at one moment: segments in the order of their paths. Blocks and entries are
/// numbered through them all.
public final class IndexSnapshot {
  static final IndexSnapshot EMPTY = new IndexSnapshot(List.of());

  private final List<Segment> segments;
  private final Map<Total, Long> totals = new EnumMap<>(Total.class);
  private final long[] firstBlocks;
  private final int[] firstEntries;

  IndexSnapshot(List<Segment> segments) {
    this.segments = List.copyOf(segments);
    this.firstBlocks = new long[segments.size() + 1];
    this.firstEntries = new int[segments.size() + 1];
    for (int segment = 0; segment < segments.size(); segment++) {
      for (Total total : Total.values()) {
        totals.merge(total, segments.get(segment).total(total), Long::sum);
      }
      firstBlocks[segment + 1] = total(Total.BLOCKS);
      firstEntries[segment + 1] = Math.toIntExact(total(Total.ENTRIES));
    }
  }

  /// The last of `count` positions that passes a test which the first so many pass; -1 if none.
  public static int lastWhere(int count, IntPredicate test) {
    int low = -1;
    int high = count;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public List<Segment> segments() {
    return segments;
  }

  public long total(Total total) {
    return totals.getOrDefault(total, 0L);
  }

  /// The number of blocks before a segment, which may be the one after the last.
  public long firstBlock(int segment) {
    return firstBlocks[segment];
  }

  public int firstEntry(int segment) {
    return firstEntries[segment];
  }

  public int segmentOfBlock(long block) {
    return lastWhere(segments.size(), segment -> firstBlocks[segment] <= block);
  }

  /// The entries that count towards any of some totals, by path. Segments are decoded one by one.
  public Stream<FileEntry> entries(Total... counted) {
    List<Total> wanted = List.of(counted);
    return segments.stream()
        .filter(segment -> wanted.stream().anyMatch(total -> segment.total(total) > 0))
        .flatMap(segment -> segment.files().entries().stream())
        .filter(entry -> wanted.stream().anyMatch(total -> total.of(entry) > 0));
  }

  public Optional<FileEntry> find(String path) {
    int segment = floor(path);
    if (segment < 0) {
      return Optional.empty();
    }
    SegmentFiles files = segments.get(segment).files();
    return Optional.of(files.entries().get(files.floor(path)))
        .filter(entry -> entry.path().equals(path));
  }

  boolean hasPathsBelow(String prefix) {
    int segment = floor(prefix);
    if (segment + 1 < segments.size() && segments.get(segment + 1).firstPath().startsWith(prefix)) {
      return true;
    }
    if (segment < 0) {
      return false;
    }
    SegmentFiles files = segments.get(segment).files();
    int next = files.floor(prefix) + 1;
    return next < files.entries().size() && files.entries().get(next).path().startsWith(prefix);
  }

  private int floor(String path) {
    return lastWhere(
        segments.size(), segment -> segments.get(segment).firstPath().compareTo(path) <= 0);
  }
}
