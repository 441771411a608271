package dev.isinglass.storage.catalog;

import static dev.isinglass.storage.catalog.TableBounds.FAN_OUT;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.Segment;
import dev.isinglass.storage.index.SegmentFiles;
import dev.isinglass.storage.index.Total;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Plans a scan by walking down the tree of a table's bounds. What holds for a node is not asked
/// again below it, and a node for which all is decided is not entered.
final class IndexedScan implements ScanPlan {
  private final TableVersion table;
  private final IndexSnapshot files;
  private final List<Integer> columns;
  private final BlockRuns runs = new BlockRuns();
  private final List<BitSet> undecidedByTag = new ArrayList<>();
  private final Map<BitSet, Integer> tags = new HashMap<>();
  private FileEntry.@Nullable Damage damage;
  private boolean anyPruned;

  IndexedScan(TableVersion table, List<Integer> columns, ScanFilter filter) {
    this.table = table;
    this.files = table.files();
    this.columns = List.copyOf(columns);
    visitNode(table.bounds().height(), 0, filter.conditions(), filter);
  }

  @Override
  public int size() {
    return runs.size();
  }

  @Override
  public Survivor survivor(int number) {
    int run = runs.runOf(number);
    long block = runs.block(run, number);
    TableFile file = table.fileOf(block);
    return new Survivor(
        file.number(),
        file.block((int) (block - file.firstBlock())),
        undecidedByTag.get(runs.tag(run)));
  }

  @Override
  public ScanTask task(int number) {
    long block = runs.block(runs.runOf(number), number);
    TableFile file = table.fileOf(block);
    return file.task((int) (block - file.firstBlock()), columns);
  }

  @Override
  public BitSet undecided() {
    BitSet any = new BitSet();
    undecidedByTag.forEach(any::or);
    return any;
  }

  @Override
  public boolean anyPruned() {
    return anyPruned;
  }

  @Override
  public Optional<IsinglassException> damage() {
    return Optional.ofNullable(damage).map(FileEntry.Damage::failure);
  }

  private void visitNode(int level, int node, BitSet open, ScanFilter filter) {
    int span = Math.powExact(FAN_OUT, level);
    int first = node * span;
    int end = Math.min(first + span, files.segments().size());
    List<Segment> segments = files.segments().subList(first, end);
    boolean oneChild =
        level == 0 ? segments.getFirst().total(Total.ENTRIES) == 1 : end - first <= span / FAN_OUT;
    BitSet left =
        oneChild
            ? open
            : ask(filter, table.statistics(level, node, segments), open, /* hasRows= */ true);
    if (left == null) {
      return;
    }
    if (left.isEmpty() && !table.hasDamage(segments)) {
      keep(files.firstBlock(first), files.firstBlock(end), left);
    } else if (level == 0) {
      visitSegment(first, left, filter);
    } else {
      for (int child = node * FAN_OUT; child * (span / FAN_OUT) < end; child++) {
        visitNode(level - 1, child, left, filter);
      }
    }
  }

  private void visitSegment(int segment, BitSet open, ScanFilter filter) {
    SegmentFiles listed = files.segments().get(segment).files();
    int count = listed.entries().size();
    for (int first = 0; first < count; first += FAN_OUT) {
      int run = first / FAN_OUT;
      int end = Math.min(first + FAN_OUT, count);
      List<FileEntry> entries = listed.entries().subList(first, end);
      Statistics statistics =
          TableBounds.statistics(
              () -> entries.stream().mapToLong(entry -> entry.contents().rows()).sum(),
              subject -> table.bounds().ofSegment(segment, subject).byRun().get(run));
      boolean hasRows = listed.firstBlock(end) > listed.firstBlock(first);
      BitSet left = count <= FAN_OUT ? open : ask(filter, statistics, open, hasRows);
      for (int file = first; left != null && file < end; file++) {
        visitFile(
            new TableFile(table, segment, listed, file), listed.entries().get(file), left, filter);
      }
    }
  }

  private void visitFile(TableFile file, FileEntry entry, BitSet open, ScanFilter filter) {
    boolean damaged = entry.damage() != null && !table.skipsDamaged();
    if (!damaged && entry.contents().rows() == 0) {
      return;
    }
    BitSet left = ask(filter, file.statistics(), open, /* hasRows= */ true);
    if (left == null) {
      return;
    }
    if (damaged && damage == null) {
      damage = entry.damage();
    }
    long first = file.firstBlock();
    int blocks = entry.contents().blocks();
    if (left.isEmpty() || blocks == 1) {
      keep(first, first + blocks, left);
      return;
    }
    for (int block = 0; block < blocks; block++) {
      RowGroup group = file.block(block);
      BitSet inBlock = group.rows() == 0 ? null : ask(filter, group, left, /* hasRows= */ true);
      if (inBlock != null) {
        keep(first + block, first + block + 1, inBlock);
      }
    }
  }

  private @Nullable BitSet ask(
      ScanFilter filter, Statistics statistics, BitSet open, boolean hasRows) {
    BitSet left = open.isEmpty() ? open : filter.undecided(statistics, open);
    anyPruned |= left == null && hasRows;
    return left;
  }

  private void keep(long from, long to, BitSet undecided) {
    if (to > from) {
      int tag = tags.computeIfAbsent(undecided, _ -> tags.size());
      if (tag == undecidedByTag.size()) {
        undecidedByTag.add(undecided);
      }
      runs.add(from, to, tag);
    }
  }
}
