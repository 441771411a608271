package dev.isinglass.storage.index;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/// Cuts a stream of files into segments, between the old segments that stay as they are.
final class SegmentAssembler {
  /// Fewer files than this take the next segment in, so that deletions leave no crumbs.
  private static final int LIGHTEST = SegmentWriter.WEIGHT / 4;

  /// A segment is cut off only well above its usual weight, so that what is left is not too light.
  private static final int HEAVIEST = SegmentWriter.WEIGHT * 3 / 2;

  /// Of the bounds that cannot be written to disk. Past this, only the summaries prune.
  private static final long MOST_BYTES_IN_MEMORY = 128L << 20;

  private final PageCache cache;
  private final Consumer<Segment> saver;
  private final Map<Segment.Address, Segment> known = new HashMap<>();
  private final List<Segment> segments = new ArrayList<>();
  private final Deque<IndexedFile> pending = new ArrayDeque<>();
  private long weight;
  private long bytesInMemory;

  SegmentAssembler(IndexSnapshot before, PageCache cache, Consumer<Segment> saver) {
    this.cache = cache;
    this.saver = saver;
    before.segments().forEach(segment -> known.put(segment.address(), segment));
  }

  void add(IndexedFile file) {
    pending.add(file);
    weight += file.weight();
    if (weight >= HEAVIEST) {
      cut(SegmentWriter.WEIGHT);
    }
  }

  void add(Segment unchanged) {
    Optional<List<IndexedFile>> files =
        weight > 0 && weight < LIGHTEST ? unchanged.unpack() : Optional.empty();
    if (files.isPresent()) {
      files.get().forEach(this::add);
    } else {
      flush();
      bytesInMemory += unchanged.bytesInMemory();
      segments.add(unchanged);
    }
  }

  void flush() {
    cut(weight);
  }

  /// Those that are cut so far.
  List<Segment> segments() {
    return segments;
  }

  private void cut(long wanted) {
    List<IndexedFile> files = new ArrayList<>();
    for (long left = weight - wanted; weight > left; weight -= files.getLast().weight()) {
      files.add(pending.remove());
    }
    if (files.isEmpty()) {
      return;
    }
    Segment made = SegmentWriter.write(files, cache);
    Segment same = known.get(made.address());
    if (same != null && !same.isLost()) {
      segments.add(same);
      return;
    }
    saver.accept(made);
    bytesInMemory += made.bytesInMemory();
    if (made.bytesInMemory() > 0 && bytesInMemory > MOST_BYTES_IN_MEMORY) {
      made.dropBounds();
    }
    segments.add(made);
  }
}
