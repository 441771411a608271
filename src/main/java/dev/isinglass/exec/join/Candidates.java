package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Cursor;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Lists all the pairs of a left batch and a [JoinTable] whose keys are equal.
final class Candidates implements Pairs {
  private static final int[] EVERY_ROW = IntStream.range(0, Batch.CAPACITY).toArray();

  /// The id of each left row's key, or -1; setting it to -1 skips the rest of that row's pairs.
  private final int[] ids = new int[Batch.CAPACITY];

  private final JoinTable plain;
  private final BiConsumer<Batch, int[]> prober;
  private final JoinTable finer;
  private final BiPredicate<Batch, int[]> finerProber;

  /// The one that `ids` are from.
  private JoinTable table;

  private int size;
  private int row;
  private int doneOfRow;

  Candidates(JoinTable plain, Optional<FinerIndex> index, Memory memory) {
    this.plain = plain;
    this.prober = plain.prober(memory);
    this.finer = index.map(FinerIndex::table).orElse(plain);
    this.finerProber = index.map(found -> found.prober(memory)).orElse((_, _) -> false);
    this.table = plain;
  }

  @Override
  public @Nullable Batch start(Cursor input) {
    Batch left = input.next();
    if (left == null || left.size() == 0) {
      return left;
    }
    if (finerProber.test(left, ids)) {
      table = finer;
    } else {
      table = plain;
      prober.accept(left, ids);
    }
    size = left.size();
    row = 0;
    doneOfRow = 0;
    return left;
  }

  boolean hasPartner(int row) {
    return ids[row] >= 0;
  }

  @Override
  public void settle(int settled) {
    ids[settled] = -1;
  }

  @Override
  public boolean isDone() {
    return row == size;
  }

  void skipAll() {
    row = size;
  }

  @Override
  public int rowsDone() {
    return row;
  }

  @Override
  public int next(int[] leftRows, int[] rightRows) {
    return table.isUnique() ? listUnique(leftRows, rightRows) : listRepeated(leftRows, rightRows);
  }

  private int listUnique(int[] leftRows, int[] rightRows) {
    int count = 0;
    if (allMatch()) {
      System.arraycopy(EVERY_ROW, 0, leftRows, 0, size);
      System.arraycopy(ids, 0, rightRows, 0, size);
      count = size;
    } else {
      for (int left = 0; left < size; left++) {
        int id = ids[left];
        leftRows[count] = left;
        rightRows[count] = id;
        count += ~id >>> 31;
      }
    }
    table.idsToRows(rightRows, count);
    row = size;
    return count;
  }

  private boolean allMatch() {
    int signs = 0;
    for (int left = 0; left < size; left++) {
      signs |= ids[left];
    }
    return signs >= 0;
  }

  private int listRepeated(int[] leftRows, int[] rightRows) {
    int count = 0;
    for (int room = Batch.CAPACITY; room > 0 && row < size; ) {
      int id = ids[row];
      int from = id < 0 ? 0 : table.first(id) + doneOfRow;
      int left = id < 0 ? 0 : table.first(id + 1) - from;
      int taken = Math.min(left, room);
      for (int i = 0; i < taken; i++) {
        leftRows[count] = row;
        rightRows[count++] = table.row(from + i);
      }
      room -= Math.max(1, taken);
      doneOfRow = taken == left ? 0 : doneOfRow + taken;
      row += taken == left ? 1 : 0;
    }
    return count;
  }
}
