package dev.isinglass.storage.parquet;

import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.OpenFile;
import dev.isinglass.storage.format.StoredIntervals;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/// Reads a column chunk's page index, and refuses all of it if any part cannot be true.
final class PageIndex {
  private static final int LARGEST = 16 << 20;

  private PageIndex() {}

  /// @param whole the footer's summary of the chunk
  /// @throws MalformedFileException if the index is not to be trusted
  static List<RowGroup.Page> read(
      OpenFile file, Leaf leaf, Chunk chunk, long rows, StatedSummary whole) {
    ColumnIndex index =
        Thrift.read(new ColumnIndex(), bytes(file, chunk.columnIndex()), "its page index");
    List<PageLocation> locations =
        Objects.requireNonNull(
            Thrift.read(new OffsetIndex(), bytes(file, chunk.offsetIndex()), "its page index")
                .page_locations);
    int count = locations.size();
    require(count > 0 && locations.getFirst().first_row_index == 0);
    Stream.of(
            index.null_pages,
            index.min_values,
            index.max_values,
            index.null_counts,
            index.nan_counts)
        .forEach(list -> require(list == null || list.size() == count));
    if (index.null_counts != null && whole.nulls() >= 0) {
      require(index.null_counts.stream().mapToLong(Long::longValue).sum() == whole.nulls());
    }
    Interval chunkValues =
        StatedBounds.interval(leaf, rows, whole)
            .orElseGet(() -> StoredIntervals.unknown(leaf.type()));
    List<RowGroup.Page> pages = new ArrayList<>(count);
    for (int page = 0; page < count; page++) {
      long first = locations.get(page).first_row_index;
      long end = page + 1 < count ? locations.get(page + 1).first_row_index : rows;
      require(first < end);
      StatedSummary summary = summary(leaf, index, page, end - first, whole);
      Interval values =
          StatedBounds.interval(leaf, end - first, summary).orElseThrow(PageIndex::contradiction);
      require(!values.hasValues() || values.values().intersect(chunkValues).isPresent());
      pages.add(new RowGroup.Page(first, values));
    }
    checkOrder(pages, index.boundary_order);
    return List.copyOf(pages);
  }

  private static StatedSummary summary(
      Leaf leaf, ColumnIndex index, int page, long rows, StatedSummary whole) {
    long nulls =
        index.null_counts != null ? index.null_counts.get(page) : whole.nulls() == 0 ? 0 : -1;
    long nans = index.nan_counts != null ? index.nan_counts.get(page) : whole.nans() == 0 ? 0 : -1;
    if (index.null_pages.get(page)) {
      // Writers also set this flag on pages of NaNs, and on pages that they kept no bounds for.
      require(nulls == rows);
      return new StatedSummary(nulls, leaf.type().kind().isFloat() ? 0 : -1, null, null);
    }
    return new StatedSummary(
        nulls, nans, copy(index.min_values.get(page)), copy(index.max_values.get(page)));
  }

  private static void checkOrder(List<RowGroup.Page> pages, @Nullable BoundaryOrder order) {
    int sign = order == BoundaryOrder.ASCENDING ? 1 : order == BoundaryOrder.DESCENDING ? -1 : 0;
    Interval before = null;
    for (RowGroup.Page page : pages) {
      Interval values = page.values().values();
      if (values.hasValues()) {
        // Only a page that lies wholly on the wrong side counts: bounds may be truncated.
        require(
            before == null
                || sign == 0
                || (sign > 0 ? before.atMost(values) : before.atLeast(values)).mayBeTrue());
        before = values;
      }
    }
  }

  private static byte[] bytes(OpenFile file, Chunk.Span span) {
    require(span.length() <= LARGEST);
    return file.read(span.offset(), (int) span.length());
  }

  private static byte[] copy(ByteBuffer bound) {
    byte[] bytes = new byte[bound.remaining()];
    bound.get(bound.position(), bytes);
    return bytes;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw contradiction();
    }
  }

  private static MalformedFileException contradiction() {
    return new MalformedFileException("its page index contradicts itself");
  }
}
