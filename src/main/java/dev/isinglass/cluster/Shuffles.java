package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.Inflow;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.column.Schema;
import dev.isinglass.exec.join.JoinTypes;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.Store;
import dev.isinglass.plan.physical.StoreScan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Moves rows between tasks. Each method runs a stage that fills buckets, and returns the tasks
/// that read them: neighbouring buckets share a task until it has enough bytes.
final class Shuffles {
  private static final int MOST_BUCKETS = 2048;

  /// To keep all slots busy a task may be this many times smaller than usual, and no more.
  private static final int MOST_DIVIDED = 128;

  private final ClusterRun run;
  private int stores;

  Shuffles(ClusterRun run) {
    this.run = run;
  }

  /// A leaf that no other in this part of the plan shares a store with.
  StoreScan newScan(Schema schema, RowCount rows) {
    return new StoreScan(new Store(stores++, false, false), schema, rows);
  }

  /// Brings rows with equal keys together, in their order.
  ///
  /// @param schema that of the rows as they arrive
  /// @param numbered as [Outflow.Hashed#numbered]
  Spread byHash(Spread rows, Schema schema, List<Integer> keys, boolean numbered) {
    int buckets = buckets(rows.tasks());
    return readers(
        fill(rows, null, new Outflow.Hashed(keys, buckets, numbered)), buckets, schema, null);
  }

  /// An aggregate's results, from states that are brought together by its keys.
  Spread byGroup(Spread rows, Aggregate node) {
    int buckets = buckets(rows.tasks());
    List<Integer> keys = IntStream.range(0, node.keys().size()).boxed().toList();
    return readers(
        fill(rows, node, new Outflow.Hashed(keys, buckets, false)), buckets, node.schema(), node);
  }

  /// Gives each task a range of the keys, the first task the first. Rows that tie keep their order.
  Spread byRange(Spread rows, Schema schema, List<SortKey> keys) {
    int buckets = buckets(rows.tasks());
    String bounds = run.publish(RangeBounds.choose(rows, schema, keys, buckets, run));
    return readers(
        fill(rows, null, new Outflow.Ranged(keys, buckets, bounds)), buckets, schema, null);
  }

  /// Partitions both sides by the keys, and joins each partition in a task.
  Spread join(Join node, Spread rightRows, Supplier<Spread> leftRows) {
    long scanTasks =
        Plans.scans(node)
            .mapToLong(
                scan ->
                    Math.min(
                        scan.table().size().rowGroups(),
                        Volumes.unpruned(scan) / run.settings().taskBytes()))
            .sum();
    int buckets = buckets(Math.max(1, scanTasks));
    StageRun right =
        fill(
            rightRows,
            null,
            new Outflow.Hashed(node.keys().stream().map(Join.Key::right).toList(), buckets, false));
    if (right.rows() == 0 && JoinTypes.needsRight(node.type())) {
      return Spread.NOTHING;
    }
    StageRun left =
        fill(
            leftRows.get(),
            null,
            new Outflow.Hashed(node.keys().stream().map(Join.Key::left).toList(), buckets, false));
    List<Spread.Chore> chores = chores(List.of(left, right), buckets);
    StoreScan leftScan = newScan(node.left().schema(), perTask(left, chores));
    StoreScan rightScan = newScan(node.right().schema(), perTask(right, chores));
    return Spread.of(leftScan, List.of(new Inflow.Buckets(leftScan, 0, null)), chores)
        .join(node, new Inflow.Buckets(rightScan, 1, null), run.tallies().of(node));
  }

  /// Rows grow as they are decoded, so there are more buckets than tasks that fill them.
  private int buckets(long tasks) {
    return tasks == 0 ? 1 : Math.clamp(Math.max(2 * tasks, run.slots()), 1, MOST_BUCKETS);
  }

  private StageRun fill(Spread rows, @Nullable Aggregate partial, Outflow outflow) {
    return StageRun.complete(run, new ClusterStage(run, rows, partial, outflow), (_, _) -> {});
  }

  private Spread readers(StageRun filled, int buckets, Schema schema, @Nullable Aggregate merged) {
    List<Spread.Chore> chores = chores(List.of(filled), buckets);
    StoreScan scan = newScan(schema, perTask(filled, chores));
    return Spread.of(scan, List.of(new Inflow.Buckets(scan, 0, merged)), chores);
  }

  private List<Spread.Chore> chores(List<StageRun> filled, int buckets) {
    long[] sizes =
        IntStream.range(0, buckets)
            .mapToLong(bucket -> filled.stream().mapToLong(stage -> stage.bytesIn(bucket)).sum())
            .toArray();
    long total = LongStream.of(sizes).sum();
    if (total == 0) {
      return List.of();
    }
    long usual = run.settings().taskBytes();
    long enough = Math.clamp(total / (2L * run.slots()), usual / MOST_DIVIDED, usual);
    List<Spread.Chore> chores = new ArrayList<>();
    for (int start = 0, end = 0; start < buckets; start = end) {
      long bytes = 0;
      while (end < buckets && (bytes == 0 || bytes + sizes[end] <= enough)) {
        bytes += sizes[end++];
      }
      int from = start;
      int to = end;
      if (bytes > 0) {
        chores.add(
            Spread.Chore.reading(filled.stream().map(stage -> stage.read(from, to)).toList()));
      }
    }
    return chores;
  }

  private static RowCount perTask(StageRun filled, List<Spread.Chore> chores) {
    return RowCount.estimated((double) filled.rows() / Math.max(1, chores.size()));
  }
}
