package dev.isinglass.exec.scan;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.report.Decisions;
import dev.isinglass.storage.ScanPlan;
import java.util.Optional;

/// Reads what pruning leaves of a table: one split for each row group, in file order.
public final class ScanOperator implements Operator {
  private final Scan scan;
  private final QueryContext context;
  private final ExpressionCompiler compiler;
  private final boolean hooksOn;
  private final ScanProgress progress;

  /// Registers the scan's live counters with the query's decisions.
  ///
  /// @param hooksOn whether the plugins' bounds hooks may be asked
  public ScanOperator(
      Scan scan, QueryContext context, ExpressionCompiler compiler, boolean hooksOn) {
    this.scan = scan;
    this.context = context;
    this.compiler = compiler;
    this.hooksOn = hooksOn;
    this.progress = new ScanProgress(scan);
    context.decisions().addMappedScan(progress::report);
    scan.table().warnings().forEach(context.decisions()::warn);
  }

  /// Reports what statistics leave of a scan as read, and reads nothing. Page indexes, bloom
  /// filters and dynamic filters may spare more when the query runs.
  ///
  /// @param checkpoint throws to stop
  public static void explain(Scan scan, Decisions decisions, boolean hooksOn, Runnable checkpoint) {
    PrunedScan pruned = PrunedScan.of(scan, new FilterChannels(), hooksOn, decisions, checkpoint);
    ScanProgress progress = new ScanProgress(scan);
    progress.planned(pruned);
    for (int number = 0; number < pruned.plan().size(); number++) {
      checkpoint.run();
      ScanPlan.Survivor survivor = pruned.plan().survivor(number);
      if (survivor.rowGroup().rows() > 0) {
        progress.opened(number, survivor);
        progress.read(survivor.rowGroup().rows(), 0);
      }
    }
    decisions.addMappedScan(progress::report);
    scan.table().warnings().forEach(decisions::warn);
  }

  @Override
  public Source open() {
    // Extremes come from the rows of this opening alone, and such a scan has no other filter.
    boolean extremes =
        scan.dynamicFilters().stream()
            .anyMatch(use -> use.filter() instanceof DynamicFilter.Extreme);
    FilterChannels filters = extremes ? new FilterChannels() : context.filters();
    PrunedScan pruned =
        PrunedScan.of(scan, filters, hooksOn, context.decisions(), context.cancellation()::check);
    progress.planned(pruned);
    Optional<IsinglassException> damage = pruned.plan().damage();
    if (damage.isPresent()) {
      throw damage.get();
    }
    return new ScanSource(pruned, progress, compiler, context);
  }
}
