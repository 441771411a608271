package dev.isinglass.exec.join;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.exec.Collected;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Sink;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.hash.Partitioner;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.RowCount;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Builds a table of the right input and streams the left one past it. If the right input does not
/// fit in memory, both are partitioned by key and joined a partition at a time; without
/// a key, it is taken a block at a time.
public final class JoinOperator implements Operator {
  private final Operator left;
  private final Operator right;
  private final Join node;
  private final QueryContext context;
  private final Matching.Maker maker;

  /// @param indexes empty to test every pair whose keys are equal
  public JoinOperator(
      Operator left,
      Operator right,
      Join node,
      Optional<PairIndex.Builder> indexes,
      QueryContext context,
      ExpressionCompiler compiler) {
    this.left = left;
    this.right = right;
    this.node = node;
    this.context = context;
    this.maker =
        new Matching.Maker(
            node, indexes, JoinProgress.of(node, context.decisions()), compiler, context);
  }

  @Override
  public Source open() {
    List<DataType> types = node.right().schema().types();
    Source rightRows = right.open();
    Collected collected;
    BlockJoin blocks = null;
    try (Exchange input = new Exchange(rightRows, types, Exchange.LARGE_CHUNKS, true, context)) {
      collected = Collected.from(input, types, maker.bytesPerRow(), context);
      if (!collected.complete() && node.keys().isEmpty()) {
        blocks = new BlockJoin(maker);
        blocks.storeRight(collected.rows(), input);
      } else if (!collected.complete()) {
        rightRows = PartitionedRows.resume(collected.rows(), input, types, context);
      }
    }
    if (!collected.complete() && !node.keys().isEmpty()) {
      PartitionedRows rightParts = partition(rightRows, types, Join.Key::right);
      PartitionedRows leftParts =
          partition(left.open(), node.left().schema().types(), Join.Key::left);
      return new PartitionedJoin(maker, leftParts, rightParts);
    }
    rightRows.close();
    if (blocks != null) {
      blocks.storeLeft(left.open());
      return blocks;
    }
    if (collected.rows().size() == 0 && JoinTypes.needsRight(node.type())) {
      return RowSource.of(collected.rows());
    }
    JoinTable table =
        new JoinTable(node, collected.rows(), context.memory(), context.cancellation());
    table.publishFilters(context.filters());
    table.arrangeFor(RowCount.of(node.left()).rows(), context);
    Matching matching = maker.ofWhole(table);
    return new Streaming(matching.arrange(left.open()), matching);
  }

  private PartitionedRows partition(
      Source source, List<DataType> types, Function<Join.Key, Integer> side) {
    List<Integer> keys = node.keys().stream().map(side).toList();
    List<Integer> strictKeys =
        node.keys().stream().filter(key -> !key.nullsEqual()).map(side).toList();
    PartitionedRows parts = new PartitionedRows(types, Partitioner.PARTITIONS, context);
    try (source;
        Memory scratch = context.memory().child()) {
      Sink.drain(
          source,
          context,
          context.workers(),
          () ->
              new Sink() {
                private final Partitioner partitioner = new Partitioner(scratch);
                private final PartitionedRows.Writer writer = parts.writer();

                @Override
                public void accept(int split, Batch batch) {
                  int[] partitions = partitioner.partition(batch, keys);
                  strictKeys.forEach(key -> partitioner.spreadNulls(batch.column(key)));
                  writer.append(batch, partitions);
                }

                @Override
                public void finish() {
                  writer.finish();
                }
              });
    }
    return parts;
  }

  /// The left input's splits, then one for the remaining right rows if the type has any.
  private final class Streaming implements Source {
    private final Source input;
    private final JoinTable table;
    private final Matching matching;

    Streaming(Source input, Matching matching) {
      this.input = input;
      this.table = matching.table();
      this.matching = matching;
    }

    @Override
    public int splits() {
      return input.splits() + (JoinTypes.tracksRight(node.type()) ? 1 : 0);
    }

    @Override
    public int splitToVisit(int turn) {
      return turn < input.splits() ? input.splitToVisit(turn) : turn;
    }

    @Override
    public boolean followsEarlierSplits(int split) {
      return split == input.splits() || input.followsEarlierSplits(split);
    }

    @Override
    public Cursor cursor(Memory memory) {
      Cursor leftRows = input.cursor(memory);
      Probe probe = new Probe(matching, null, memory);
      return new Cursor() {
        private @Nullable RightRemainder remainder;

        @Override
        public void start(int split) {
          remainder = split == input.splits() ? new RightRemainder(node, table, memory) : null;
          if (remainder == null) {
            leftRows.start(split);
          }
        }

        @Override
        public @Nullable Batch next() {
          return remainder == null ? probe.next(leftRows) : remainder.next();
        }

        @Override
        public void close() {
          leftRows.close();
        }
      };
    }

    @Override
    public void close() {
      input.close();
      table.close();
    }
  }
}
