package dev.isinglass.cluster;

import dev.isinglass.column.Schema;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.scan.ScanSurvey;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.Decisions;
import dev.isinglass.storage.Table;
import java.util.IdentityHashMap;

/// Guesses how many bytes the parts of one plan read and give. No answer depends on them.
final class Volumes {
  private static final int BYTES_PER_STRING = 16;

  private final ClusterQuery query;
  private final IdentityHashMap<Scan, Long> rowsLeft = new IdentityHashMap<>();

  Volumes(ClusterQuery query) {
    this.query = query;
  }

  /// The stored bytes of a scan's columns in one row, if all columns are of one size.
  static double bytesPerRow(Scan scan) {
    Table table = scan.table();
    double share =
        Math.min(1, (double) scan.columns().size() / Math.max(1, table.schema().size() - 1));
    return share * table.size().bytes() / Math.max(1, table.rows());
  }

  /// What the scans at and below a node would read if nothing were pruned.
  static long unpruned(PlanNode node) {
    return Plans.scans(node)
        .mapToLong(scan -> (long) (scan.table().rows() * bytesPerRow(scan)))
        .sum();
  }

  /// The size in memory of a node's rows; 0 if there is no telling.
  static long given(PlanNode node) {
    return inMemory(RowCount.of(node).rows(), node.schema());
  }

  static String tooLittle(long bytes, ClusterSettings settings) {
    return "at most about %s is left to read, under min-bytes %s"
        .formatted(text(bytes), text(settings.minBytes()));
  }

  static String text(long bytes) {
    return bytes < 1 << 20 ? Math.ceilDiv(bytes, 1 << 10) + " KiB" : (bytes >> 20) + " MiB";
  }

  /// What the scans at and below a node will read after pruning.
  long read(PlanNode node) {
    return Plans.scans(node).mapToLong(scan -> (long) (rowsLeft(scan) * bytesPerRow(scan))).sum();
  }

  /// The same as it would be in memory.
  long decoded(PlanNode node) {
    return Plans.scans(node).mapToLong(scan -> inMemory(rowsLeft(scan), scan.schema())).sum();
  }

  long rowsLeft(Scan scan) {
    return rowsLeft.computeIfAbsent(
        scan,
        _ ->
            new ScanSurvey(
                    scan,
                    new FilterChannels(),
                    query.options().hooks(),
                    new Decisions(),
                    query.context().cancellation()::check)
                .likelyRows());
  }

  private static long inMemory(long rows, Schema schema) {
    long strings = schema.types().stream().filter(type -> !type.layout().isFixed()).count();
    return (long)
        ((double) rows * (RowBuffer.fixedWidth(schema.types()) + strings * BYTES_PER_STRING));
  }
}
