package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.exec.ConcatSource;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.plan.physical.Limit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Skips some rows, keeps the next, and reads no further.
public record LimitOperator(Operator input, Limit node, QueryContext context) implements Operator {
  /// Up to this many rows are searched for by all workers and held; more are streamed by one.
  private static final long MOST_HELD_ROWS = 1 << 20;

  /// Held even when memory is short, because giving up reads the splits under way to their ends.
  private static final long ALWAYS_HELD_BYTES = 4L << 20;

  @Override
  public Source open() {
    long end =
        node.fetch() > Long.MAX_VALUE - node.offset()
            ? Long.MAX_VALUE
            : node.offset() + node.fetch();
    if (node.fetch() == 0) {
      return new ConcatSource(List.of());
    }
    Source source = input.open();
    return new Limited(
        end <= MOST_HELD_ROWS && source.splits() > 1 && source.rows(0) < end
            ? search(source, end)
            : source,
        end);
  }

  /// The source's rows again, as far as `wanted` of them.
  private Source search(Source source, long wanted) {
    List<DataType> types = node.schema().types();
    RowBuffer found = new RowBuffer(types, true, context.memory());
    try (Exchange rows = new Exchange(source, types, Exchange.PROMPT_CHUNKS, true, context)) {
      for (Batch batch = rows.next();
          batch != null;
          batch = found.size() < wanted ? rows.next() : null) {
        found.append(batch, 0, (int) Math.min(batch.size(), wanted - found.size()));
        if (found.size() < wanted
            && found.byteSize() > ALWAYS_HELD_BYTES
            && context.shouldSpillBefore(found.byteSize())) {
          return PartitionedRows.resume(found, rows, types, context);
        }
      }
    }
    source.close();
    return RowSource.of(found);
  }

  /// One split that walks through those of the input.
  private final class Limited implements Source {
    private final Source input;
    private final long end;

    Limited(Source input, long end) {
      this.input = input;
      this.end = end;
    }

    @Override
    public int splits() {
      return Math.min(1, input.splits());
    }

    @Override
    public Cursor cursor(Memory memory) {
      Cursor cursor = input.cursor(memory);
      SlicedBatch slice = new SlicedBatch(memory);
      return new Cursor() {
        private int split;
        private long seen;

        @Override
        public void start(int only) {
          cursor.start(0);
        }

        @Override
        public @Nullable Batch next() {
          if (seen >= end || split == input.splits()) {
            return null;
          }
          Batch batch = cursor.next();
          if (batch == null) {
            if (++split < input.splits()) {
              cursor.start(split);
            }
            return Batch.of(0);
          }
          int from = Math.clamp(node.offset() - seen, 0, batch.size());
          int to = (int) Math.min(batch.size(), end - seen);
          seen += batch.size();
          return slice.slice(batch, from, to - from);
        }

        @Override
        public void close() {
          cursor.close();
        }
      };
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
