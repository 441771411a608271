package dev.isinglass.storage.file;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Ranges of remote files, merged where a gap costs less than a request.
final class ByteRanges {
  private static final long LARGEST_GAP = 256 << 10;

  private final Map<RemoteFile, RangeSet<Long>> byFile = new LinkedHashMap<>();

  /// What was added last. The short runs of an array name one page thousands of times.
  private @Nullable Span last;

  record Span(RemoteFile file, long from, long to) {}

  /// Leaves out what lies outside the file, which is for the reader to complain of.
  void add(RemoteFile file, long position, long length) {
    if (position < 0 || position >= file.size() || length <= 0) {
      return;
    }
    long end = position + Math.min(length, file.size() - position);
    if (last != null && position >= last.from() && end <= last.to() && file.equals(last.file())) {
      return;
    }
    last = new Span(file, position, end);
    RangeSet<Long> ranges = byFile.computeIfAbsent(file, _ -> TreeRangeSet.create());
    Range<Long> added = Range.closedOpen(position, end);
    RangeSet<Long> near =
        ranges.subRangeSet(Range.closed(position - LARGEST_GAP, end + LARGEST_GAP));
    ranges.add(near.isEmpty() ? added : added.span(near.span()));
  }

  List<Span> spans() {
    return byFile.entrySet().stream()
        .flatMap(
            file ->
                file.getValue().asRanges().stream()
                    .map(it -> new Span(file.getKey(), it.lowerEndpoint(), it.upperEndpoint())))
        .toList();
  }

  /// The end of the range that has a position, or -1 if none has.
  long endOf(RemoteFile file, long position) {
    RangeSet<Long> ranges = byFile.get(file);
    Range<Long> range = ranges == null ? null : ranges.rangeContaining(position);
    return range == null ? -1 : range.upperEndpoint();
  }
}
