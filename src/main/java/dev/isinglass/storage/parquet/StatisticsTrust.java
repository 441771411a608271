package dev.isinglass.storage.parquet;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/// Decides which of a file's bounds were found in the order that SQL compares by.
final class StatisticsTrust {
  private static final int LONGEST_BOUND = 256;

  /// Writers that compared the bytes of decimals wrongly (PARQUET-1655).
  private static final Pattern WRONG_DECIMALS =
      Pattern.compile("parquet-cpp version|parquet-cpp-arrow version [0-3]\\.");

  private final @Nullable List<ColumnOrder> orders;
  private final boolean wrongDecimals;

  /// fastparquet states a categorical's first and last category, not its least and greatest value.
  private final boolean wrongDictionaries;

  StatisticsTrust(FileMetaData footer, int leaves) {
    this.orders = footer.getColumn_ordersSize() == leaves ? footer.column_orders : null;
    this.wrongDecimals =
        footer.created_by != null && WRONG_DECIMALS.matcher(footer.created_by).lookingAt();
    this.wrongDictionaries =
        footer.created_by != null && footer.created_by.startsWith("fastparquet");
  }

  /// Whether `min_value`, `max_value` and the page index can be used.
  boolean isOrdered(Leaf leaf) {
    if (orders == null || !leaf.reading().ordered()) {
      return isSigned(leaf);
    }
    ColumnOrder order = orders.get(leaf.index());
    return switch (leaf.conversion()) {
      case NONE, INT96, INTERVAL -> false;
      case DECIMAL_BYTES -> order.isSetTYPE_ORDER() && !wrongDecimals;
      default ->
          order.isSetTYPE_ORDER()
              || (order.isSetIEEE_754_TOTAL_ORDER() && leaf.type().kind().isFloat());
    };
  }

  StatedSummary summary(Leaf leaf, @Nullable ColumnMetaData chunk) {
    if (chunk == null || chunk.statistics == null) {
      return StatedSummary.NOTHING;
    }
    Statistics stated = chunk.statistics;
    long nulls = stated.isSetNull_count() ? stated.null_count : -1;
    long nans = stated.isSetNan_count() ? stated.nan_count : -1;
    if (wrongDictionaries
        && (chunk.encodings.contains(Encoding.RLE_DICTIONARY)
            || chunk.encodings.contains(Encoding.PLAIN_DICTIONARY))) {
      return new StatedSummary(nulls, nans, null, null);
    }
    if (stated.isSetMin_value() || stated.isSetMax_value()) {
      return isOrdered(leaf)
          ? shortened(
              leaf, new StatedSummary(nulls, nans, stated.getMin_value(), stated.getMax_value()))
          : new StatedSummary(nulls, nans, null, null);
    }
    // The deprecated fields were compared as signed numbers or signed bytes, whatever the type.
    return isSigned(leaf)
        ? shortened(leaf, new StatedSummary(nulls, nans, stated.getMin(), stated.getMax()))
        : new StatedSummary(nulls, nans, null, null);
  }

  /// A prefix of a string is a lower bound, but no upper one.
  private static StatedSummary shortened(Leaf leaf, StatedSummary summary) {
    byte[] min = summary.min();
    byte[] max = summary.max();
    if (min != null && min.length > LONGEST_BOUND) {
      min = leaf.conversion() == Leaf.Conversion.BYTES ? Arrays.copyOf(min, LONGEST_BOUND) : null;
    }
    return new StatedSummary(
        summary.nulls(),
        summary.nans(),
        min,
        max != null && max.length > LONGEST_BOUND ? null : max);
  }

  private static boolean isSigned(Leaf leaf) {
    return leaf.reading().ordered()
        && switch (leaf.conversion()) {
          case BOOLEAN, COPY, SCALED_INT32, SCALED_INT64, UNSIGNED_SMALL -> true;
          case NONE,
              UNSIGNED_INT32,
              UNSIGNED_INT64,
              INT96,
              FLOAT16,
              DECIMAL_BYTES,
              BYTES,
              UUID,
              INTERVAL ->
              false;
        };
  }
}
