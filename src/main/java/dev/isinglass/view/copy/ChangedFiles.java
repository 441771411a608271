package dev.isinglass.view.copy;

import dev.isinglass.column.Kind;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A table of which only the new and changed files are read. The last column of a scan must be
/// [Table#FILE_COLUMN], and holds the file's number in the ledger in the place of its path.
final class ChangedFiles extends ForwardingTable {
  private final SourceLedger ledger;

  ChangedFiles(Table table, SourceLedger ledger) {
    super(table);
    this.ledger = ledger;
  }

  @Override
  public ScanPlan plan(List<Integer> columns, ScanFilter predicate) {
    ScanPlan whole = super.plan(columns, predicate);
    int[] kept =
        IntStream.range(0, whole.size())
            .filter(
                number -> ledger.sourceOf(whole.survivor(number).file()) != SourceLedger.UNCHANGED)
            .toArray();
    return new ScanPlan() {
      @Override
      public int size() {
        return kept.length;
      }

      @Override
      public Survivor survivor(int number) {
        return whole.survivor(kept[number]);
      }

      @Override
      public ScanTask task(int number) {
        ScanTask task = whole.task(kept[number]);
        List<ScanTask.Origin> origins = new ArrayList<>(task.columns());
        String source = Integer.toString(ledger.sourceOf(survivor(number).file()));
        origins.set(origins.size() - 1, new ScanTask.Origin(-1, source, Kind.VARCHAR));
        return new ScanTask(task.file(), task.fingerprint(), task.block(), task.rows(), origins);
      }

      @Override
      public BitSet undecided() {
        return whole.undecided();
      }

      @Override
      public boolean anyPruned() {
        return whole.anyPruned() || kept.length < whole.size();
      }

      @Override
      public Optional<IsinglassException> damage() {
        return whole.damage();
      }
    };
  }
}
