package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/// A second index of a join's right rows, by its keys and by the equalities in its condition.
///
/// In `a.ship = b.ship AND a.cycle = b.cycle + 1` the second equality is no key, since it can
/// overflow on a row that has no match. Yet by the ship alone the join is quadratic. So this index
/// tries it, and gives way to the plain one wherever it fails. It only ever skips pairs: those that
/// it lists still meet the whole condition, which raises whatever errors are due.
///
/// Whether it is used depends on the rows that pruning leaves and on how they are batched, so it
/// must not hide an error either. It takes no equality that follows another term that can fail.
final class FinerIndex {
  /// Up to this many rows for each key, testing them all costs less than another index.
  private static final int FEW_ROWS = 4;

  private final Project leftKeys;
  private final JoinTable table;
  private final ExpressionCompiler compiler;

  private FinerIndex(Project leftKeys, JoinTable table, ExpressionCompiler compiler) {
    this.leftKeys = leftKeys;
    this.table = table;
    this.compiler = compiler;
  }

  /// Empty if it would not help, or cannot be built. It is closed with `plain`.
  static Optional<FinerIndex> of(
      Join node, JoinTable plain, ExpressionCompiler compiler, Cancellation cancellation) {
    // A mark must tell a NULL condition from a false one, so it needs every pair.
    if (node.type() == Join.Type.MARK || plain.rows().size() <= (long) FEW_ROWS * plain.keys()) {
      return Optional.empty();
    }
    Join finer = withEqualities(node);
    if (finer.keys().size() == node.keys().size()) {
      return Optional.empty();
    }
    Memory memory = plain.memory().child();
    try {
      RowBuffer keys =
          computed((Project) finer.right(), plain.rows(), compiler, memory, cancellation);
      JoinTable table = new JoinTable(finer, keys, memory, cancellation);
      return Optional.of(new FinerIndex((Project) finer.left(), table, compiler));
    } catch (IsinglassException _) {
      memory.close();
      cancellation.check();
      return Optional.empty();
    }
  }

  /// Its rows are numbered as those of the plain table.
  JoinTable table() {
    return table;
  }

  /// As [JoinTable#prober]; false if the batch's keys cannot be computed.
  BiPredicate<Batch, int[]> prober(Memory scratch) {
    UnaryOperator<Batch> keys = projection(leftKeys, compiler, scratch);
    BiConsumer<Batch, int[]> prober = table.prober(scratch);
    int[] read =
        leftKeys.exprs().stream()
            .flatMapToInt(key -> Exprs.columns(key).stream())
            .distinct()
            .toArray();
    return (batch, ids) -> {
      // An error in reading a column, as from a damaged file, cannot be retried.
      for (int column : read) {
        var _ = batch.column(column);
      }
      try {
        prober.accept(keys.apply(batch), ids);
        return true;
      } catch (IsinglassException _) {
        return false;
      }
    };
  }

  /// A join of just the keys of both sides, with the equalities of the condition among them.
  private static Join withEqualities(Join node) {
    int width = node.left().schema().types().size();
    List<Expr> lefts = new ArrayList<>();
    List<Expr> rights = new ArrayList<>();
    List<Join.Key> keys = new ArrayList<>();
    for (Join.Key key : node.keys()) {
      lefts.add(new Expr.Column(key.left(), node.left().schema().types().get(key.left())));
      rights.add(new Expr.Column(key.right(), node.right().schema().types().get(key.right())));
      keys.add(new Join.Key(keys.size(), keys.size(), key.nullsEqual()));
    }
    for (Expr conjunct : Exprs.conjuncts(node.condition())) {
      List<Expr> sides = equalSides(conjunct, width);
      if (!sides.isEmpty()) {
        lefts.add(sides.getFirst());
        rights.add(Exprs.remap(sides.getLast(), column -> column - width));
        keys.add(
            new Join.Key(keys.size(), keys.size(), Exprs.isCall(conjunct, Builtin.NOT_DISTINCT)));
      } else if (Traits.canFail(conjunct) || Exprs.isVolatile(conjunct)) {
        break;
      }
    }
    return new Join(
        Join.Type.INNER,
        project(node.left(), lefts),
        project(node.right(), rights),
        keys,
        Expr.TRUE,
        List.of());
  }

  private static Project project(PlanNode input, List<Expr> keys) {
    return new Project(input, keys, Collections.nCopies(keys.size(), "key"));
  }

  private static RowBuffer computed(
      Project keys,
      Batch rows,
      ExpressionCompiler compiler,
      Memory memory,
      Cancellation cancellation) {
    RowBuffer result = new RowBuffer(keys.schema().types(), true, memory);
    try (Memory scratch = memory.child()) {
      UnaryOperator<Batch> projection = projection(keys, compiler, scratch);
      SlicedBatch slice = new SlicedBatch(scratch);
      for (int from = 0; from < rows.size(); from += Batch.CAPACITY) {
        cancellation.check();
        int count = Math.min(Batch.CAPACITY, rows.size() - from);
        result.append(projection.apply(slice.slice(rows, from, count)));
      }
    }
    return result;
  }

  private static UnaryOperator<Batch> projection(
      Project keys, ExpressionCompiler compiler, Memory memory) {
    List<Evaluator> columns =
        keys.exprs().stream().map(key -> compiler.compile(key, memory)).toList();
    return batch ->
        Batch.of(
            batch.size(),
            columns.stream().map(column -> column.evaluate(batch)).toArray(Vector[]::new));
  }

  /// The left and the right side of an equality between the join's inputs; else none.
  private static List<Expr> equalSides(Expr condition, int leftWidth) {
    if ((Exprs.isCall(condition, Builtin.EQUAL) || Exprs.isCall(condition, Builtin.NOT_DISTINCT))
        && !Exprs.isVolatile(condition)) {
      for (List<Expr> sides : List.of(condition.args(), condition.args().reversed())) {
        BitSet left = Exprs.columns(sides.getFirst());
        if (!left.isEmpty()
            && left.length() <= leftWidth
            && Exprs.columns(sides.getLast()).nextSetBit(0) >= leftWidth) {
          return sides;
        }
      }
    }
    return List.of();
  }
}
