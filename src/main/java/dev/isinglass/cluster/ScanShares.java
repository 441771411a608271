package dev.isinglass.cluster;

import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.scan.ScanSurvey;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.TableShare;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/// Prunes a scan, and cuts what is left into tasks of neighbouring row groups.
final class ScanShares {
  private static final int MOST_ROW_GROUPS = 4096;

  /// Spark spends milliseconds on each task, beside some tens for a scan of the usual size. So a
  /// task whose result is small anyway reads up to this many times as much.
  private static final int MOST_ENLARGED = 8;

  /// It does only while each slot still gets this many, so that they all end at about the same
  /// time.
  private static final int LEAST_ROUNDS = 4;

  private ScanShares() {}

  /// @param condensed whether each task gives only a few rows, however many it reads
  static Spread of(Scan scan, ClusterRun run, boolean condensed) {
    QueryContext context = run.context();
    ScanSurvey survey =
        new ScanSurvey(
            scan,
            context.filters(),
            run.query().options().hooks(),
            context.decisions(),
            context.cancellation()::check);
    ScanPlan plan = survey.plan();
    if (plan.damage().isPresent()) {
      throw plan.damage().get();
    }
    long rows = survey.rows();
    double bytesPerRow = Volumes.bytesPerRow(scan);
    if (run.query().mode() == ClusterMode.AUTO) {
      run.expect((long) ((rows - run.volumes().rowsLeft(scan)) * bytesPerRow));
    }
    ScanTally tally = run.tallies().of(scan);
    List<Spread.Chore> chores = new ArrayList<>();
    if (plan.size() > 0) {
      // This fails for a column whose files disagree, which a task's share might not show.
      scan.table().reader(scan.columns(), context.memory()).close();
      double usual = run.settings().taskBytes() / bytesPerRow;
      double perSlot = (double) rows / run.slots();
      double most =
          condensed
              ? Math.min(Math.max(usual, perSlot / LEAST_ROUNDS), MOST_ENLARGED * usual)
              : usual;
      double rowsPerTask = Math.min(most, perSlot / 2);
      BitSet bounded = boundedColumns(scan);
      for (int start = 0, end; start < plan.size(); start = end) {
        context.cancellation().check();
        end = endOfTask(plan, start, rowsPerTask);
        int from = start;
        int to = end;
        chores.add(
            new Spread.Chore(
                tally,
                () -> TableShare.of(scan.table(), scan.columns(), bounded, plan, from, to),
                List.of(),
                new AtomicBoolean()));
      }
    }
    tally.planned(chores.size(), survey.reason());
    return Spread.of(scan, List.of(), chores);
  }

  private static int endOfTask(ScanPlan plan, int start, double mostRows) {
    int last = (int) Math.min(plan.size(), (long) start + MOST_ROW_GROUPS);
    long rows = plan.survivor(start).rowGroup().rows();
    int end = start + 1;
    while (end < last && (rows += plan.survivor(end).rowGroup().rows()) <= mostRows) {
      end++;
    }
    return end;
  }

  /// The columns by which a task may still prune: by pages, and by its own joins and top-k.
  private static BitSet boundedColumns(Scan scan) {
    BitSet columns = new BitSet();
    columns.or(Exprs.columns(scan.pruneBy()));
    scan.dynamicFilters().forEach(use -> columns.or(Exprs.columns(use.value())));
    return columns;
  }
}
