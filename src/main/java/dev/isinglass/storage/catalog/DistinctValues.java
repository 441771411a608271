package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.catalog.TableBounds.Subject;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.index.FileBounds;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.Segment;
import dev.isinglass.storage.index.Total;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/// Guesses a column's number of distinct values from metadata alone.
final class DistinctValues {
  /// A row group with fewer distinct values than this share of its rows has likely seen them all.
  private static final double SATURATED = 0.5;

  private static final int SAMPLED_SEGMENTS = 4;

  private final Set<Object> points = new HashSet<>();
  private Interval range;
  private boolean counted = true;
  private long repeating;
  private long growing;
  private long rows;

  private DistinctValues(DataType type) {
    range = StoredIntervals.empty(type);
  }

  static OptionalLong estimate(TableVersion table, int column) {
    Subject subject = new Subject(column, List.of());
    List<Segment> segments = table.files().segments();
    DistinctValues seen = new DistinctValues(table.merge().schema().type(column));
    int pointsBeforeLast = 0;
    for (long segment : MergedTable.spread(segments.size(), SAMPLED_SEGMENTS).toArray()) {
      pointsBeforeLast = seen.points.size();
      seen.add(
          segments.get((int) segment).files().entries(),
          table.bounds().ofSegment((int) segment, subject).byFile());
    }
    long rows = table.files().total(Total.ROWS);
    double scale = (double) rows / (double) Math.max(1, seen.rows);
    boolean sampled = segments.size() > SAMPLED_SEGMENTS;
    double guess =
        span(sampled ? table.bounds().ofNode(table.bounds().height(), 0, subject) : seen.range);
    if (seen.counted) {
      double points = seen.points.size() * (seen.points.size() > pointsBeforeLast ? scale : 1);
      double stated = Math.max((double) seen.repeating, (double) seen.growing * scale);
      guess = Math.min(guess, Math.max(points, stated));
    }
    return Double.isInfinite(guess)
        ? OptionalLong.empty()
        : OptionalLong.of(Math.max(1, Math.min((long) guess, rows)));
  }

  private void add(List<FileEntry> entries, List<FileBounds> bounds) {
    for (int file = 0; file < entries.size(); file++) {
      FileEntry.Contents contents = entries.get(file).contents();
      rows += contents.rows();
      if (!contents.hasIndexedBlocks()) {
        add(bounds.get(file).whole(), contents.rows());
      }
      for (int block = 0; block < contents.blockRows().size(); block++) {
        add(bounds.get(file).block(block), contents.blockRows().get(block));
      }
    }
  }

  private void add(FileBounds.Part part, long partRows) {
    Interval values = part.values();
    boolean newRange = range.values().intersect(values.values()).isEmpty();
    range = range.hull(values);
    if (values.isPoint()) {
      points.add(values.low());
    } else if (part.distinct() == 0) {
      counted &= !values.hasValues();
    } else if (newRange || part.distinct() > partRows * SATURATED) {
      growing += part.distinct();
    } else {
      repeating = Math.max(repeating, part.distinct());
    }
  }

  /// How many values fit between the bounds, for the types whose values tend to fill them.
  private static double span(Interval range) {
    if (!range.hasValues()) {
      return 1;
    }
    if (range.low() instanceof LocalDate low && range.high() instanceof LocalDate high) {
      return high.toEpochDay() - low.toEpochDay() + 1.0;
    }
    if (range.low() instanceof Long low && range.high() instanceof Long high) {
      boolean open = low == Long.MIN_VALUE || low == Integer.MIN_VALUE;
      return open ? Double.POSITIVE_INFINITY : (double) high - low + 1;
    }
    return range.low() instanceof Boolean ? 2 : Double.POSITIVE_INFINITY;
  }
}
