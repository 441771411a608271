package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.plan.physical.Join;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Delivers the right rows that come out once all left rows were seen: those that were matched, for
/// a semi join, and else those that were not. For one worker.
final class RightRemainder {
  private static final Batch NO_LEFT = Batch.of(0);

  private final Join.Type type;
  private final JoinTable table;
  private final PairBatch output;
  private final int[] rows = new int[Batch.CAPACITY];
  private int next;

  RightRemainder(Join node, JoinTable table, Memory memory) {
    boolean alone = node.type() == Join.Type.RIGHT_SEMI || node.type() == Join.Type.RIGHT_ANTI;
    this.type = node.type();
    this.table = table;
    this.output = new PairBatch(alone ? List.of() : node.left().schema().types(), memory);
  }

  @Nullable Batch next() {
    int end = (int) Math.min(table.rows().size(), (long) next + Batch.CAPACITY);
    if (next == end || !JoinTypes.tracksRight(type)) {
      return null;
    }
    boolean wanted = type == Join.Type.RIGHT_SEMI;
    int count = 0;
    for (; next < end; next++) {
      rows[count] = next;
      count += table.isMatched(next) == wanted ? 1 : 0;
    }
    return output.pair(NO_LEFT, null, table.rows(), rows, count, false);
  }
}
