package dev.isinglass.exec.sort;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.ByteEstimate;
import dev.isinglass.exec.Collected;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.Piece;
import dev.isinglass.exec.spill.PieceCodec;
import dev.isinglass.exec.spill.SpillFile;
import dev.isinglass.plan.physical.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// A stable sort: in memory if the input fits, and else by merging sorted runs from disk.
public final class SortOperator implements Operator {
  /// A top-k of more rows than this is a full sort that stops early.
  public static final long LARGEST_TOP_K = 100_000;

  /// The merge holds a piece of every run, so pieces of wide rows are kept short.
  private static final long PIECE_BYTES = 256 << 10;

  private final Operator input;
  private final Sort node;
  private final List<DataType> types;
  private final QueryContext context;

  private SortOperator(Operator input, Sort node, QueryContext context) {
    this.input = input;
    this.node = node;
    this.types = node.schema().types();
    this.context = context;
  }

  public static Operator of(Operator input, Sort node, QueryContext context) {
    return node.fetch() > 0 && node.fetch() <= LARGEST_TOP_K
        ? new TopKOperator(input, node, context)
        : new SortOperator(input, node, context);
  }

  @Override
  public Source open() {
    long extraPerRow = Sorting.bytesPerRow(types, node.keys());
    Memory owner;
    SpillFile file;
    List<List<Piece>> runs = new ArrayList<>();
    try (Source source = input.open();
        Exchange rows = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
      Collected run = Collected.from(rows, types, extraPerRow, context);
      if (run.complete()) {
        return sorted(run);
      }
      owner = context.memory().child();
      file = new SpillFile(context, owner);
      runs.add(spill(sorted(run), file));
      while (!run.complete()) {
        run = Collected.from(rows, types, extraPerRow, context);
        runs.add(spill(sorted(run), file));
      }
    }
    return new MergeSource(fewEnough(runs, file), node, owner::close);
  }

  private Source sorted(Collected run) {
    return Sorting.sorted(run.rows(), node.keys(), node.fetch(), context);
  }

  /// Merges neighbouring runs until a piece of each fits in an eighth of the budget.
  private List<List<Piece>> fewEnough(List<List<Piece>> runs, SpillFile file) {
    // A piece is held twice: as it was read, and as vectors.
    int most = Math.clamp(context.memory().pool().limit() / 8 / (2 * PIECE_BYTES), 2, 512);
    if (runs.size() <= most) {
      return runs;
    }
    List<List<Piece>> longer = new ArrayList<>();
    for (int from = 0; from < runs.size(); from += most) {
      List<List<Piece>> group = runs.subList(from, Math.min(runs.size(), from + most));
      longer.add(spill(new MergeSource(group, node, () -> {}), file));
    }
    return fewEnough(longer, file);
  }

  /// Writes the source as one run, and closes it.
  private List<Piece> spill(Source sorted, SpillFile file) {
    try (sorted;
        Memory scratch = context.memory().child()) {
      List<List<Piece>> bySplit =
          Stream.<List<Piece>>generate(ArrayList::new).limit(sorted.splits()).toList();
      Sink.drain(
          sorted,
          context,
          context.workers(),
          () -> {
            PieceCodec codec = new PieceCodec(types, scratch);
            ByteEstimate estimate = new ByteEstimate(types.size());
            return (split, batch) -> {
              int step = Math.clamp(PIECE_BYTES / estimate.perRow(batch), 1, batch.size());
              for (int from = 0; from < batch.size(); from += step) {
                bySplit
                    .get(split)
                    .add(codec.write(batch, from, Math.min(step, batch.size() - from), file));
              }
            };
          });
      return bySplit.stream().flatMap(List::stream).toList();
    }
  }
}
