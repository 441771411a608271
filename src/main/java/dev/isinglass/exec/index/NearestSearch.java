package dev.isinglass.exec.index;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.join.PairTester;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.RowFilter;
import dev.isinglass.plan.physical.Nearest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Gives each row of a left batch the shortlist of its nearest matches.
///
/// Each row has a [Quest]. Some hundreds of them advance together, in rounds: all choose the
/// entries that they want measured, under one watchdog, and then the condition and the distance are
/// evaluated on those pairs in batches.
final class NearestSearch implements Task {
  private static final int MOST_QUESTS = 512;

  /// The most matches that the quests of one round hold in all.
  private static final int MOST_HELD = 1 << 15;

  /// One worker's compiled expressions.
  ///
  /// @param filter null if every pair with equal keys is a match
  /// @param tested counts the pairs
  record Gauge(
      PairTester pairs, @Nullable RowFilter filter, Evaluator distance, LongConsumer tested) {}

  private final IndexedCondition condition;
  private final DistanceOrder order;
  private final Gauge gauge;
  private final Batch batch;
  private final Points left;
  private final BoxTree right;
  private final Shortlists shortlists;
  private final List<Quest> quests = new ArrayList<>();
  private final int[] owners = new int[Batch.CAPACITY];
  private final int[] points = new int[Batch.CAPACITY];
  private final int[] leftRows = new int[Batch.CAPACITY];
  private final int[] rightRows = new int[Batch.CAPACITY];
  private final int[] matches = new int[Batch.CAPACITY];
  private int started;

  /// How many of the quests have had their choice of this round measured.
  private int measured;

  NearestSearch(
      IndexedCondition condition,
      Nearest nearest,
      Gauge gauge,
      Batch batch,
      Points left,
      BoxTree right,
      Shortlists shortlists) {
    this.condition = condition;
    this.order = new DistanceOrder(nearest);
    this.gauge = gauge;
    this.batch = batch;
    this.left = left;
    this.right = right;
    this.shortlists = shortlists;
  }

  @Override
  public Progress step() {
    if (measured < quests.size()) {
      measure(listPairs());
      return Progress.MORE;
    }
    quests.stream().filter(Quest::isOver).forEach(quest -> quest.deliver(shortlists));
    quests.removeIf(Quest::isOver);
    int room = Math.clamp(MOST_HELD / order.nearest().count(), 1, MOST_QUESTS);
    while (quests.size() < room && started < left.count()) {
      quests.add(new Quest(order, left, started++, right));
    }
    if (quests.isEmpty()) {
      return Progress.DONE;
    }
    condition.ask(right.points(), inquiry -> quests.forEach(quest -> quest.choose(inquiry)));
    measured = 0;
    return Progress.MORE;
  }

  private int listPairs() {
    int count = 0;
    while (measured < quests.size() && count < Batch.CAPACITY) {
      Quest quest = quests.get(measured);
      int end = quest.list(points, count);
      for (; count < end; count++) {
        owners[count] = measured;
        leftRows[count] = quest.row();
        rightRows[count] = right.points().row(points[count]);
      }
      measured += quest.hasListedAll() ? 1 : 0;
    }
    return count;
  }

  private void measure(int listed) {
    gauge.tested().accept(listed);
    int count = listed;
    RowFilter filter = gauge.filter();
    if (filter != null && count > 0) {
      count = filter.select(gauge.pairs().pair(batch, leftRows, rightRows, count), matches);
      for (int index = 0; index < count; index++) {
        owners[index] = owners[matches[index]];
        points[index] = points[matches[index]];
        leftRows[index] = leftRows[matches[index]];
        rightRows[index] = rightRows[matches[index]];
      }
    }
    if (count > 0) {
      Vector distances =
          gauge.distance().evaluate(gauge.pairs().pair(batch, leftRows, rightRows, count));
      for (int index = 0; index < count; index++) {
        quests
            .get(owners[index])
            .offer(order.of(distances, index, rightRows[index], points[index]));
      }
    }
  }
}
