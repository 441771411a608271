package dev.isinglass.exec.join;

import dev.isinglass.column.Memory;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.plan.physical.Join;
import java.util.Optional;

/// A [JoinTable] with all else that the workers who probe it share.
record Matching(
    Join node,
    JoinTable table,
    Optional<FinerIndex> finer,
    Optional<PairIndex> index,
    PreparedCalls calls,
    JoinProgress progress) {

  /// Equal keys that leave up to this many rows each need no index of bounds beside them.
  private static final int FEW_ROWS = 32;

  /// Makes the matchings of one join: one, unless its right rows do not fit in memory.
  record Maker(
      Join node,
      Optional<PairIndex.Builder> indexes,
      JoinProgress progress,
      ExpressionCompiler compiler,
      QueryContext context) {

    /// What a table and its indexes may take for each row.
    int bytesPerRow() {
      return JoinTable.BYTES_PER_ROW + indexes.map(PairIndex.Builder::bytesPerRow).orElse(0);
    }

    /// For a table of all the right rows. Runs on the query's own thread.
    Matching ofWhole(JoinTable table) {
      return of(table, true, context);
    }

    /// For a table of some right rows, within a worker's step.
    Matching ofPart(JoinTable table) {
      return of(table, false, context.inline());
    }

    private Matching of(JoinTable table, boolean whole, Workers workers) {
      Optional<FinerIndex> finer = FinerIndex.of(node, table, compiler, context.cancellation());
      boolean fineEnough =
          finer.isPresent() && table.rows().size() <= (long) FEW_ROWS * finer.get().table().keys();
      Optional<PairIndex> index =
          fineEnough ? Optional.empty() : indexes.flatMap(of -> of.build(table, whole, workers));
      progress.built(index.isPresent());
      return new Matching(
          node, table, finer, index, new PreparedCalls(node, table, compiler), progress);
    }
  }

  /// The left rows, as they are best probed. Takes the source over.
  Source arrange(Source left) {
    return index.isPresent() ? index.get().arrange(left) : left;
  }

  PairTester tester(Memory memory) {
    return new PairTester(node, table.rows(), calls, memory);
  }
}
