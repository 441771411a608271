package dev.isinglass.exec.index;

import dev.isinglass.column.Batch;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.join.Pairs;
import dev.isinglass.hooks.pair.PairCondition;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Lists the pairs on the left rows' shortlists, but for those that a comparison of their keys
/// rules out.
final class IndexedPairs implements Pairs {
  /// Where one match decides a left row, each is first given this many pairs, and then ever more.
  private static final int FIRST_QUOTA = 8;

  private static final int SETTLED = -1;

  private final Chunks chunks;
  private final PairCondition condition;
  private final boolean inOrder;
  private final Box own;
  private final Box reach;

  /// For each left row, how many points of its list have been looked at, or [#SETTLED].
  private final int[] progress = new int[Batch.CAPACITY];

  /// The right rows of a long list that are still to come, as sorted numbers or else as bits.
  private final int[] sorted = new int[Batch.CAPACITY];

  private final BitSet marked = new BitSet();
  private int sortedCount;

  /// One on which `reach` has limits, or -1.
  private int axis = -1;
  private Chunks.@Nullable Searched current;
  private int size;
  private int row;
  private int quota;
  private boolean anyUnfinished;

  IndexedPairs(Chunks chunks, BoundsIndexBuilder join) {
    this.chunks = chunks;
    this.condition = join.condition().pairs();
    this.inOrder =
        switch (join.node().type()) {
          case INNER, LEFT, RIGHT, FULL -> true;
          case SEMI, ANTI, MARK, RIGHT_SEMI, RIGHT_ANTI -> false;
        };
    this.own = new Box(condition.left().size());
    this.reach = new Box(condition.right().size());
  }

  @Override
  public @Nullable Batch start(Cursor input) {
    Chunks.Searched next = chunks.step(input);
    if (next == null) {
      return chunks.takeEnd() ? null : Batch.of(0);
    }
    current = next;
    size = next.batch().size();
    row = 0;
    quota = FIRST_QUOTA;
    anyUnfinished = false;
    Arrays.fill(progress, 0, size, 0);
    return next.batch();
  }

  @Override
  public boolean isDone() {
    return row == size;
  }

  @Override
  public int rowsDone() {
    return row;
  }

  @Override
  public void settle(int settled) {
    progress[settled] = SETTLED;
  }

  @Override
  public int next(int[] leftRows, int[] rightRows) {
    Chunks.Searched rows = Objects.requireNonNull(current);
    int count = 0;
    for (int room = Batch.CAPACITY; room > 0 && row < size; ) {
      int list = rows.shortlists().listOf(rows.first() + row);
      int end = count;
      if (rows.shortlists().length(list) == 0) {
        progress[row] = SETTLED;
      } else if (progress[row] != SETTLED) {
        aim(rows);
        int limit = count + (inOrder ? room : Math.min(room, quota));
        end =
            inOrder && !rows.shortlists().isSpeltOut(list)
                ? listByRow(rows, list, rightRows, count, limit)
                : listByEntry(rows, list, rightRows, count, limit);
      }
      Arrays.fill(leftRows, count, end, row);
      room -= Math.max(1, end - count);
      count = end;
      anyUnfinished |= !inOrder && progress[row] != SETTLED;
      row += inOrder && progress[row] != SETTLED ? 0 : 1;
    }
    if (row == size && anyUnfinished) {
      row = 0;
      quota = Math.min(4 * quota, Batch.CAPACITY);
      anyUnfinished = false;
    }
    return count;
  }

  private void aim(Chunks.Searched rows) {
    if (!condition.comparisons().isEmpty()) {
      own.set(rows.left(), rows.shortlists().pointOf(rows.first() + row));
      Inquiry.compare(condition, own, reach);
      axis = reach.limitedAxis();
    }
  }

  /// Passes over the points that one limited axis rules out.
  private int skip(BoxTree right, int from, int to) {
    return axis < 0
        ? from
        : right.points().nextWithin(from, to, axis, reach.low[axis], reach.high[axis]);
  }

  private boolean isInReach(BoxTree right, int entry) {
    return condition.comparisons().isEmpty() || reach.meets(right, entry);
  }

  /// Goes on through the row's list as it stands, and returns where the pairs now end.
  private int listByEntry(Chunks.Searched rows, int list, int[] rightRows, int at, int limit) {
    BoxTree right = rows.right();
    Shortlists shortlists = rows.shortlists();
    int skipped = progress[row];
    int seen = 0;
    for (int index = 0, length = shortlists.length(list); index < length; index++) {
      int entry = shortlists.entry(list, index);
      int from = right.from(entry);
      int to = right.to(entry);
      for (int point = skip(right, from + Math.max(0, skipped - seen), to);
          point < to;
          point = skip(right, point + 1, to)) {
        if (at == limit) {
          progress[row] = seen + point - from;
          return at;
        }
        if (isInReach(right, point)) {
          rightRows[at++] = right.points().row(point);
        }
      }
      seen += to - from;
    }
    progress[row] = SETTLED;
    return at;
  }

  /// The same, in the order of the right rows.
  private int listByRow(Chunks.Searched rows, int list, int[] rightRows, int at, int limit) {
    if (progress[row] == 0) {
      gather(rows, list);
    }
    int done = progress[row];
    boolean ended;
    if (sortedCount >= 0) {
      int taken = Math.min(limit - at, sortedCount - done);
      System.arraycopy(sorted, done, rightRows, at, taken);
      at += taken;
      done += taken;
      ended = done == sortedCount;
    } else {
      for (done = marked.nextSetBit(done);
          done >= 0 && at < limit;
          done = marked.nextSetBit(done + 1)) {
        rightRows[at++] = done;
      }
      ended = done < 0;
    }
    progress[row] = ended ? SETTLED : done;
    return at;
  }

  private void gather(Chunks.Searched rows, int list) {
    BoxTree right = rows.right();
    // Walking a bitmap of all right rows costs less than sorting this many.
    int most = Math.min(sorted.length, right.points().count() / 512);
    marked.clear();
    sortedCount = 0;
    for (int index = 0; index < rows.shortlists().length(list); index++) {
      int entry = rows.shortlists().entry(list, index);
      for (int point = right.from(entry), to = right.to(entry); point < to; point++) {
        if (!isInReach(right, point)) {
          continue;
        }
        if (sortedCount == most) {
          Arrays.stream(sorted, 0, sortedCount).forEach(marked::set);
          sortedCount = -1;
        }
        if (sortedCount < 0) {
          marked.set(right.points().row(point));
        } else {
          sorted[sortedCount++] = right.points().row(point);
        }
      }
    }
    Arrays.sort(sorted, 0, Math.max(0, sortedCount));
  }
}
