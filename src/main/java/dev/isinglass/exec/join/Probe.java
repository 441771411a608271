package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.RowFilter;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.Join;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Joins left batches, one after another, with a [JoinTable]. For one worker.
final class Probe {
  private static final byte NO = 0;
  private static final byte YES = 1;
  private static final byte UNKNOWN = 2;

  private final Join.Type type;
  private final JoinTable table;
  private final Candidates byKey;
  private final Pairs candidates;
  private final @Nullable Verdicts earlier;
  private final JoinProgress progress;
  private final @Nullable RowFilter filter;
  private final @Nullable Evaluator mark;
  private final int leftWidth;
  private final PairTester tester;
  private final PairBatch output;
  private final SelectedBatch chosen;
  private final Vector marks;
  private final byte[] verdicts = new byte[Batch.CAPACITY];
  private final int[] pairedLeft = new int[Batch.CAPACITY];
  private final int[] pairedRight = new int[Batch.CAPACITY];
  private final int[] leftRows = new int[Batch.CAPACITY];
  private final int[] rightRows = new int[Batch.CAPACITY];
  private Batch left = Batch.of(0);

  /// @param earlier null unless the left rows pass by several tables, and their verdicts matter
  Probe(Matching matching, @Nullable Verdicts earlier, Memory memory) {
    Join node = matching.node();
    List<DataType> leftTypes = node.left().schema().types();
    boolean conditional = !node.condition().equals(Expr.TRUE);
    this.type = node.type();
    this.table = matching.table();
    this.earlier = earlier;
    this.progress = matching.progress();
    this.tester = matching.tester(memory);
    this.byKey = new Candidates(table, matching.finer(), memory);
    this.candidates = matching.index().map(index -> index.pairs(tester, memory)).orElse(byKey);
    this.filter = conditional && type != Join.Type.MARK ? tester.filter(node.condition()) : null;
    this.mark = conditional && type == Join.Type.MARK ? tester.value(node.condition()) : null;
    this.leftWidth = leftTypes.size();
    this.output = new PairBatch(leftTypes, memory);
    this.chosen = new SelectedBatch(memory);
    this.marks = new Vector(DataType.BOOLEAN, memory);
  }

  /// The next joined rows of the split that `input` is in, or null at its end.
  @Nullable Batch next(Cursor input) {
    if (candidates.isDone()) {
      Batch batch = candidates.start(input);
      if (batch == null || batch.size() == 0) {
        return batch;
      }
      left = batch;
      recall();
    }
    Batch joined = join();
    if (earlier != null && candidates.isDone()) {
      earlier.save(verdicts);
    }
    return joined;
  }

  private void recall() {
    if (earlier == null) {
      Arrays.fill(verdicts, 0, left.size(), NO);
      return;
    }
    earlier.load(verdicts, left.size());
    for (int row = 0; row < left.size() && !JoinTypes.padsLeft(type); row++) {
      if (verdicts[row] == YES) {
        candidates.settle(row);
      }
    }
  }

  /// Whether a left row that has no match by the end of this table has none at all.
  private boolean isLastTable() {
    return earlier == null || earlier.isLast();
  }

  private int list() {
    int count = candidates.next(pairedLeft, pairedRight);
    progress.tested(count);
    return count;
  }

  private Batch join() {
    return switch (type) {
      case INNER, LEFT, RIGHT, FULL -> pairs();
      case SEMI, ANTI, MARK -> judgeLeft();
      case RIGHT_SEMI, RIGHT_ANTI -> {
        markRight(matches());
        yield Batch.of(0);
      }
    };
  }

  /// Lists more pairs, and keeps those that meet the condition.
  private int matches() {
    int count = list();
    if (filter == null || count == 0) {
      return count;
    }
    int kept = filter.select(test(count), leftRows);
    for (int i = 0; i < kept; i++) {
      pairedLeft[i] = pairedLeft[leftRows[i]];
      pairedRight[i] = pairedRight[leftRows[i]];
    }
    return kept;
  }

  private Batch test(int count) {
    return tester.pair(left, pairedLeft, pairedRight, count);
  }

  private void markRight(int count) {
    for (int i = 0; i < count; i++) {
      table.markMatched(pairedRight[i]);
    }
  }

  private Batch pairs() {
    int firstRow = candidates.rowsDone();
    int count = matches();
    if (JoinTypes.tracksRight(type)) {
      markRight(count);
    }
    if (!JoinTypes.padsLeft(type)) {
      return emit(pairedLeft, pairedRight, count, false);
    }
    int size = 0;
    for (int row = firstRow, pair = 0; row < candidates.rowsDone() || pair < count; row++) {
      for (; pair < count && pairedLeft[pair] == row; pair++) {
        verdicts[row] = YES;
        leftRows[size] = row;
        rightRows[size++] = pairedRight[pair];
      }
      if (verdicts[row] == NO && isLastTable()) {
        leftRows[size] = row;
        rightRows[size++] = -1;
      }
    }
    return emit(leftRows, rightRows, size, size > count);
  }

  private Batch emit(int[] lefts, int[] rights, int count, boolean padded) {
    boolean everyRowOnce = table.isUnique() && count == left.size();
    return output.pair(left, everyRowOnce ? null : lefts, table.rows(), rights, count, padded);
  }

  /// Decides, for each left row, whether it has a match; gives rows once all are decided.
  private Batch judgeLeft() {
    if (filter == null && mark == null) {
      for (int row = 0; row < left.size(); row++) {
        verdicts[row] |= byKey.hasPartner(row) ? YES : NO;
      }
      byKey.skipAll();
    } else if (mark != null) {
      weigh(mark, list());
    } else {
      for (int i = 0, count = matches(); i < count; i++) {
        settle(pairedLeft[i]);
      }
    }
    if (!candidates.isDone() || !isLastTable()) {
      return Batch.of(0);
    }
    return type == Join.Type.MARK ? marked() : keep(type == Join.Type.SEMI ? YES : NO);
  }

  private void weigh(Evaluator condition, int count) {
    if (count == 0) {
      return;
    }
    Vector results = condition.evaluate(test(count));
    for (int i = 0; i < count; i++) {
      int row = pairedLeft[i];
      if (results.isNull(i)) {
        verdicts[row] = verdicts[row] == YES ? YES : UNKNOWN;
      } else if (results.values().getByte(i) != 0) {
        settle(row);
      }
    }
  }

  private void settle(int row) {
    verdicts[row] = YES;
    candidates.settle(row);
  }

  private Batch keep(byte wanted) {
    int count = 0;
    for (int row = 0; row < left.size(); row++) {
      leftRows[count] = row;
      count += verdicts[row] == wanted ? 1 : 0;
    }
    return count == left.size() ? left : chosen.select(left, leftRows, count);
  }

  private Batch marked() {
    marks.reset(left.size());
    for (int row = 0; row < left.size(); row++) {
      marks.values().setByte(row, verdicts[row] & YES);
      if (verdicts[row] == UNKNOWN) {
        marks.setNull(row);
      }
    }
    return Batch.appending(left, leftWidth, () -> marks);
  }
}
