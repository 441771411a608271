package dev.isinglass.exec.scan;

import dev.isinglass.column.Memory;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.plan.physical.Scan;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// The splits of a scan.
final class ScanSource implements Source {
  /// With fewer splits than this, reading one of them alone would cost too large a share of the
  /// time.
  private static final int FEWEST_FOR_HEAD_START = 16;

  private final PrunedScan pruned;
  private final ScanProgress progress;
  private final ExpressionCompiler compiler;
  private final ResidualFilter residual;
  private final Splits splits;
  private final @Nullable ReadAhead ahead;

  ScanSource(
      PrunedScan pruned, ScanProgress progress, ExpressionCompiler compiler, QueryContext context) {
    this.pruned = pruned;
    this.progress = progress;
    this.compiler = compiler;
    this.residual = new ResidualFilter(pruned.scan().filter(), pruned.pruner().conjuncts());
    this.splits = new Splits(pruned.plan(), context.workers(), pruned.leaders());
    progress.started(splits.size());
    this.ahead =
        pruned.scan().table().requestsAtOnce() == 0
            ? null
            : new ReadAhead(pruned, splits, context, progress.traffic());
  }

  @Override
  public int splits() {
    return splits.size();
  }

  @Override
  public int splitToVisit(int turn) {
    return splits.toVisit(turn);
  }

  /// Under a top-k, the most promising split is read alone. Otherwise every worker would start on a
  /// row group before there is a cut-off to spare it.
  @Override
  public boolean followsEarlierSplits(int split) {
    return !pruned.rankings().isEmpty()
        && splits.size() >= FEWEST_FOR_HEAD_START
        && split == splits.toVisit(1);
  }

  @Override
  public long rows(int number) {
    Split split = splits.get(number);
    BitSet undecided = split.survivor().undecided();
    boolean whole =
        undecided.isEmpty()
            && pruned.scan().dynamicFilters().isEmpty()
            && residual.remaining(undecided).isEmpty();
    return whole ? split.rows().size() : -1;
  }

  @Override
  public Cursor cursor(Memory memory) {
    Scan scan = pruned.scan();
    RowSelection selection =
        new RowSelection(residual, scan.dynamicFilters(), pruned.filters(), compiler, memory);
    if (ahead != null) {
      memory.onShrink(ahead::dropAll);
    }
    return new ScanCursor(
        pruned, splits, scan.table().reader(scan.columns(), memory), selection, progress, ahead);
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.close();
    }
  }
}
