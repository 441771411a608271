package dev.isinglass.storage.parquet.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/// Gathers the statistics of a column chunk's pages into its own, and into its page index.
final class ChunkStatistics {
  private static final int LONGEST_BOUND = 64;
  private static final byte[] NO_BOUND = new byte[0];

  private final PrimitiveType type;
  private final boolean isFloat;
  private final Statistics<?> whole;
  private final ColumnIndex index = new ColumnIndex().setBoundary_order(BoundaryOrder.UNORDERED);
  private boolean indexable = true;
  private long nans;

  ChunkStatistics(PrimitiveType type) {
    PrimitiveTypeName physical = type.getPrimitiveTypeName();
    this.type = type;
    this.isFloat = physical == PrimitiveTypeName.FLOAT || physical == PrimitiveTypeName.DOUBLE;
    this.whole = Statistics.createStats(type);
  }

  void addPage(Statistics<?> page, int nansInPage) {
    whole.mergeStatistics(page);
    boolean bounded = page.hasNonNullValue();
    index.addToNull_pages(!bounded);
    index.addToNull_counts(page.getNumNulls());
    index.addToMin_values(ByteBuffer.wrap(bounded ? min(page) : NO_BOUND));
    index.addToMax_values(ByteBuffer.wrap(bounded ? max(page) : NO_BOUND));
    if (isFloat) {
      index.addToNan_counts(nansInPage);
      nans += nansInPage;
      // An index cannot say of a page that it has neither bounds nor only NULLs.
      indexable &= bounded || nansInPage == 0;
    }
  }

  @Nullable ColumnIndex index() {
    return indexable ? index : null;
  }

  org.apache.parquet.format.Statistics summary() {
    var summary = new org.apache.parquet.format.Statistics().setNull_count(whole.getNumNulls());
    if (whole.hasNonNullValue()) {
      summary.setMin_value(min(whole)).setMax_value(max(whole));
      summary.setIs_min_value_exact(Arrays.equals(summary.getMin_value(), whole.getMinBytes()));
      summary.setIs_max_value_exact(Arrays.equals(summary.getMax_value(), whole.getMaxBytes()));
    }
    return isFloat ? summary.setNan_count(nans) : summary;
  }

  private byte[] min(Statistics<?> statistics) {
    return statistics.genericGetMin() instanceof Binary bound
        ? BinaryTruncator.getTruncator(type).truncateMin(bound, LONGEST_BOUND).getBytes()
        : statistics.getMinBytes();
  }

  private byte[] max(Statistics<?> statistics) {
    return statistics.genericGetMax() instanceof Binary bound
        ? BinaryTruncator.getTruncator(type).truncateMax(bound, LONGEST_BOUND).getBytes()
        : statistics.getMaxBytes();
  }
}
