package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.exec.scalar.RowFilter;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.Join;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Joins left batches, one after another, with a [JoinTable]. For one worker.
final class Probe {
  private static final byte NO = 0;
  private static final byte YES = 1;
  private static final byte UNKNOWN = 2;

  private final Join.Type type;
  private final JoinTable table;
  private final Candidates candidates;
  private final @Nullable RowFilter filter;
  private final @Nullable Evaluator mark;
  private final int leftWidth;
  private final PairBatch tested;
  private final PairBatch output;
  private final SelectedBatch chosen;
  private final Vector marks;
  private final byte[] verdicts = new byte[Batch.CAPACITY];
  private final int[] leftRows = new int[Batch.CAPACITY];
  private final int[] rightRows = new int[Batch.CAPACITY];
  private Batch left = Batch.of(0);

  Probe(
      Join node,
      JoinTable table,
      Optional<FinerIndex> finer,
      ExpressionCompiler compiler,
      Memory memory) {
    List<DataType> leftTypes = node.left().schema().types();
    boolean conditional = !node.condition().equals(Expr.TRUE);
    this.type = node.type();
    this.table = table;
    this.candidates = new Candidates(table, finer, memory);
    this.filter =
        conditional && type != Join.Type.MARK ? compiler.filter(node.condition(), memory) : null;
    this.mark =
        conditional && type == Join.Type.MARK ? compiler.compile(node.condition(), memory) : null;
    this.leftWidth = leftTypes.size();
    this.tested = new PairBatch(leftTypes, memory);
    this.output = new PairBatch(leftTypes, memory);
    this.chosen = new SelectedBatch(memory);
    this.marks = new Vector(DataType.BOOLEAN, memory);
  }

  /// The next joined rows of the split that `input` is in, or null at its end.
  @Nullable Batch next(Cursor input) {
    if (candidates.isDone()) {
      Batch batch = input.next();
      if (batch == null || batch.size() == 0) {
        return batch;
      }
      left = batch;
      candidates.start(left);
      Arrays.fill(verdicts, 0, left.size(), NO);
    }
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
    int count = candidates.next();
    if (filter == null || count == 0) {
      return count;
    }
    int kept = filter.select(test(count), leftRows);
    for (int i = 0; i < kept; i++) {
      candidates.leftRows[i] = candidates.leftRows[leftRows[i]];
      candidates.rightRows[i] = candidates.rightRows[leftRows[i]];
    }
    return kept;
  }

  private Batch test(int count) {
    return tested.pair(left, candidates.leftRows, table.rows(), candidates.rightRows, count, false);
  }

  private void markRight(int count) {
    for (int i = 0; i < count; i++) {
      table.markMatched(candidates.rightRows[i]);
    }
  }

  private Batch pairs() {
    int firstRow = candidates.rowsDone();
    int count = matches();
    if (JoinTypes.tracksRight(type)) {
      markRight(count);
    }
    if (!JoinTypes.padsLeft(type)) {
      return emit(candidates.leftRows, candidates.rightRows, count, false);
    }
    int size = 0;
    for (int row = firstRow, pair = 0; row < candidates.rowsDone() || pair < count; row++) {
      for (; pair < count && candidates.leftRows[pair] == row; pair++) {
        verdicts[row] = YES;
        leftRows[size] = row;
        rightRows[size++] = candidates.rightRows[pair];
      }
      if (verdicts[row] == NO) {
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
        verdicts[row] = (byte) (~candidates.ids[row] >>> 31);
      }
      candidates.skipAll();
    } else if (mark != null) {
      weigh(mark, candidates.next());
    } else {
      for (int i = 0, count = matches(); i < count; i++) {
        settle(candidates.leftRows[i]);
      }
    }
    if (!candidates.isDone()) {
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
      int row = candidates.leftRows[i];
      if (results.isNull(i)) {
        verdicts[row] = verdicts[row] == YES ? YES : UNKNOWN;
      } else if (results.values().getByte(i) != 0) {
        settle(row);
      }
    }
  }

  private void settle(int row) {
    verdicts[row] = YES;
    candidates.ids[row] = -1;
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
