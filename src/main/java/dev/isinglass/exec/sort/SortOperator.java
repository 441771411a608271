package dev.isinglass.exec.sort;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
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
  private static final long LARGEST_TOP_K = 100_000;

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
    try (Source source = input.open();
        Exchange rows = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
      Collected run = Collected.from(rows, types, extraPerRow, context);
      if (run.complete()) {
        return sorted(run);
      }
      Memory owner = context.memory().child();
      SpillFile file = new SpillFile(context, owner);
      List<List<Piece>> runs = new ArrayList<>();
      runs.add(spill(run, file));
      while (!run.complete()) {
        run = Collected.from(rows, types, extraPerRow, context);
        runs.add(spill(run, file));
      }
      return new MergeSource(runs, node, owner::close);
    }
  }

  private Source sorted(Collected run) {
    return Sorting.sorted(run.rows(), node.keys(), node.fetch(), context);
  }

  private List<Piece> spill(Collected run, SpillFile file) {
    // The merge holds a piece of every run, so pieces of wide rows are kept short.
    long rowBytes = 1 + run.rows().byteSize() / Math.max(1, run.rows().size());
    int pieceRows = (int) Math.clamp((256 << 10) / rowBytes, 1, Batch.CAPACITY);
    try (Source sorted = sorted(run);
        Memory scratch = context.memory().child()) {
      List<List<Piece>> bySplit =
          Stream.<List<Piece>>generate(ArrayList::new).limit(sorted.splits()).toList();
      Sink.drain(
          sorted,
          context,
          context.workers(),
          () -> {
            PieceCodec codec = new PieceCodec(types, scratch);
            return (split, batch) -> {
              for (int from = 0; from < batch.size(); from += pieceRows) {
                bySplit
                    .get(split)
                    .add(codec.write(batch, from, Math.min(pieceRows, batch.size() - from), file));
              }
            };
          });
      return bySplit.stream().flatMap(List::stream).toList();
    }
  }
}
