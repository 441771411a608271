package dev.isinglass.storage.catalog;

import com.google.common.collect.Lists;
import dev.isinglass.column.DataType;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.index.FileBounds;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.PageCache;
import dev.isinglass.storage.index.PageCache.Weighed;
import dev.isinglass.storage.index.Segment;
import dev.isinglass.storage.index.SegmentFiles;
import dev.isinglass.storage.index.SegmentSummary;
import dev.isinglass.storage.index.SegmentSummary.Page;
import dev.isinglass.storage.index.SegmentSummary.Partition;
import dev.isinglass.storage.index.SegmentSummary.Slot;
import dev.isinglass.storage.index.StoredColumn;
import dev.isinglass.storage.index.Total;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// An index's bounds in a table's types, as a tree: groups of segments, segments, runs of files,
/// files. Each node's bounds hold those of all below it. They are worked out for one column at a
/// time, when it is asked about.
final class TableBounds {
  /// The children of a node, and the files of a run.
  static final int FAN_OUT = 32;

  private static final int BYTES_PER_INTERVAL = 96;

  private final long owner = PageCache.newOwner();
  private final IndexSnapshot files;
  private final SchemaMerge merge;
  private final boolean skipDamaged;
  private final PageCache cache;

  /// A column of the table, or a member of it.
  record Subject(int column, List<Integer> member) {}

  /// The bounds of one subject within a segment.
  record InSegment(List<FileBounds> byFile, List<Interval> byRun) {}

  private record SegmentKey(int segment, Subject subject) {}

  TableBounds(IndexSnapshot files, SchemaMerge merge, boolean skipDamaged, PageCache cache) {
    this.files = files;
    this.merge = merge;
    this.skipDamaged = skipDamaged;
    this.cache = cache;
  }

  /// Statistics that answer from one function.
  static Statistics statistics(LongSupplier rows, Function<Subject, Interval> bounds) {
    return new Statistics() {
      @Override
      public long rows() {
        return rows.getAsLong();
      }

      @Override
      public Interval interval(int column) {
        return bounds.apply(new Subject(column, List.of()));
      }

      @Override
      public Optional<Interval> memberInterval(int column, List<Integer> path) {
        return Optional.of(bounds.apply(new Subject(column, path)));
      }
    };
  }

  /// The level of the tree's root. Segments are at level 0.
  int height() {
    int height = 0;
    for (int nodes = files.segments().size(); nodes > 1; nodes = Math.ceilDiv(nodes, FAN_OUT)) {
      height++;
    }
    return height;
  }

  Interval ofNode(int level, int node, Subject subject) {
    return cache.get(owner, subject, () -> levels(subject)).get(level).get(node);
  }

  InSegment ofSegment(int segment, Subject subject) {
    return cache.get(owner, new SegmentKey(segment, subject), () -> inSegment(segment, subject));
  }

  /// For each slot of a segment, the table's column that is read from it; negative for none.
  int[] columnsOfSlots(int segment) {
    return cache.get(
        owner,
        segment,
        () -> {
          List<Slot> slots = files.segments().get(segment).summary().slots();
          return new Weighed<>(
              slots.stream().mapToInt(slot -> merge.columnOf(slot.column())).toArray(),
              (long) Integer.BYTES * slots.size());
        });
  }

  /// The value that a path gives a subject; null if it gives none.
  @Nullable Interval ofPath(String path, Subject subject) {
    int column = subject.column();
    if (merge.clashes().containsKey(column)) {
      return StoredIntervals.unknown(typeOf(subject));
    }
    if (!merge.isPartition(column) && !isPath(column)) {
      return null;
    }
    ScanTask.Origin origin = merge.valuesIn(path).get(column);
    DataType type = typeOf(subject);
    return origin == null ? null : StoredIntervals.point(type, HivePartitions.value(origin, type));
  }

  BoundsReading reading(StoredColumn stored, Subject subject) {
    return BoundsReading.of(stored, merge.schema().type(subject.column()), subject.member());
  }

  private boolean isPath(int column) {
    return column == merge.schema().size() - 1;
  }

  DataType typeOf(Subject subject) {
    return BoundsReading.memberType(merge.schema().type(subject.column()), subject.member());
  }

  private Weighed<List<List<Interval>>> levels(Subject subject) {
    List<List<Interval>> levels = new ArrayList<>();
    levels.add(files.segments().stream().map(segment -> hull(segment, subject)).toList());
    while (levels.getLast().size() > 1) {
      levels.add(hulls(levels.getLast()));
    }
    return new Weighed<>(levels, (long) BYTES_PER_INTERVAL * files.segments().size());
  }

  private static List<Interval> hulls(List<Interval> children) {
    return Lists.partition(children, FAN_OUT).stream()
        .map(run -> run.stream().reduce(Interval::hull).orElseThrow())
        .toList();
  }

  /// From the segment's summary alone.
  private Interval hull(Segment segment, Subject subject) {
    DataType type = typeOf(subject);
    if (merge.clashes().containsKey(subject.column())) {
      return StoredIntervals.unknown(type);
    }
    if (isPath(subject.column())) {
      // Paths are sorted by UTF-16, which departs from SQL's order only at the surrogates and
      // above.
      String ends = segment.firstPath() + segment.lastPath();
      return ends.chars().allMatch(unit -> unit < Character.MIN_SURROGATE)
          ? Interval.of(SqlType.VARCHAR, segment.firstPath(), segment.lastPath()).values()
          : StoredIntervals.unknown(type).values();
    }
    SegmentSummary summary = segment.summary();
    Interval hull = StoredIntervals.empty(type);
    long lacking = segment.total(Total.SOUND_FILES);
    for (Slot slot : summary.slots()) {
      if (merge.columnOf(slot.column()) == subject.column()) {
        BoundsReading reading = reading(slot.column(), subject);
        hull = hull.hull(reading.widen().apply(page(slot, reading).hull()));
        lacking -= slot.files();
      }
    }
    for (Partition partition : summary.partitions()) {
      if (partition.damaged() && skipDamaged) {
        continue;
      }
      Interval value = ofPath(partition.firstPath(), subject);
      if (value != null) {
        hull = hull.hull(value);
      } else if (partition.damaged()) {
        return StoredIntervals.unknown(type);
      } else if (lacking > 0) {
        hull = hull.withNull(true);
      }
    }
    return hull;
  }

  private Weighed<InSegment> inSegment(int number, Subject subject) {
    Segment segment = files.segments().get(number);
    SegmentFiles listed = segment.files();
    int[] columns = columnsOfSlots(number);
    DataType type = typeOf(subject);
    FileBounds nothing = FileBounds.of(StoredIntervals.empty(type));
    FileBounds unknown = FileBounds.of(StoredIntervals.unknown(type));
    FileBounds missing = FileBounds.of(StoredIntervals.onlyNull(type));

    @Nullable FileBounds[] stored = new FileBounds[listed.entries().size()];
    long bytes = 2L * Long.BYTES * stored.length;
    List<Slot> slots = segment.summary().slots();
    for (int slot = 0; slot < columns.length; slot++) {
      if (columns[slot] == subject.column() && !merge.clashes().containsKey(subject.column())) {
        BoundsReading reading = reading(slots.get(slot).column(), subject);
        bytes +=
            segment.readBounds(
                page(slots.get(slot), reading), bounds -> bounds.map(reading.widen()), stored);
      }
    }

    List<FileBounds> byFile = new ArrayList<>(stored.length);
    for (FileEntry entry : listed.entries()) {
      int file = byFile.size();
      FileBounds known = stored[file];
      Interval inPath = known == null ? ofPath(entry.path(), subject) : null;
      if (entry.damage() == null ? entry.contents().blocks() == 0 : skipDamaged) {
        byFile.add(nothing);
      } else if (known != null) {
        byFile.add(known);
      } else if (inPath != null) {
        byFile.add(FileBounds.of(inPath));
        bytes += 2 * BYTES_PER_INTERVAL;
      } else {
        // A file that has the column is here because its page could not be read.
        boolean has =
            Arrays.stream(listed.slots(file)).anyMatch(slot -> columns[slot] == subject.column());
        byFile.add(has || entry.damage() != null ? unknown : missing);
      }
    }
    List<Interval> byRun = hulls(Lists.transform(byFile, bounds -> bounds.whole().values()));
    return new Weighed<>(new InSegment(byFile, byRun), bytes);
  }

  private static Page page(Slot slot, BoundsReading reading) {
    return slot.pages().get(slot.column().measures().indexOf(reading.measure()));
  }
}
