package dev.isinglass.exec.share;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.hash.KeyTable;
import dev.isinglass.plan.physical.Recurse;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Runs a recursion to its end. It does not spill, so one that never ends cannot fill the disk.
///
/// @param step makes one round's operator, given that of the rows which the round before added
public record RecurseOperator(
    Operator seed, UnaryOperator<Operator> step, Recurse node, QueryContext context)
    implements Operator {
  /// Held even when other queries have left little memory.
  private static final long ALWAYS_HELD_BYTES = 4L << 20;

  @Override
  public Source open() {
    RowBuffer all = new RowBuffer(node.schema().types(), false, context.memory());
    try (Memory scratch = context.memory().child()) {
      Rounds rounds = new Rounds(all, scratch);
      RowBuffer latest = rounds.run(seed);
      while (latest.size() > 0 && all.size() < node.wanted()) {
        try (RowBuffer before = latest) {
          latest =
              rounds.run(step.apply(() -> new RowSource(before, null, before.size(), () -> {})));
        }
      }
    }
    return RowSource.of(all);
  }

  /// Adds each round's rows to the result.
  private final class Rounds {
    private final List<DataType> types = node.schema().types();
    private final RowBuffer all;
    private final Memory memory;
    private final @Nullable KeyTable seen;
    private final SlicedBatch slice;
    private final int[] ids = new int[Batch.CAPACITY];
    private final int[] fresh = new int[Batch.CAPACITY];
    private long finished;

    Rounds(RowBuffer all, Memory memory) {
      this.all = all;
      this.memory = memory;
      this.seen = node.distinct() ? new KeyTable(types, memory) : null;
      this.slice = new SlicedBatch(memory);
    }

    /// Returns the rows that were added.
    RowBuffer run(Operator round) {
      RowBuffer added = new RowBuffer(types, false, memory);
      try (Source source = round.open();
          Exchange rows = new Exchange(source, types, Batch.CAPACITY, false, context)) {
        for (Batch chunk = rows.next(); chunk != null; chunk = rows.next()) {
          int before = added.size();
          if (seen == null) {
            added.append(chunk);
          } else {
            appendUnseen(chunk, seen, added);
          }
          all.append(added, before, added.size() - before);
          checkMemory();
        }
      }
      finished++;
      return added;
    }

    private void appendUnseen(Batch chunk, KeyTable table, RowBuffer added) {
      for (int from = 0; from < chunk.size(); from += Batch.CAPACITY) {
        Batch batch = slice.slice(chunk, from, Math.min(Batch.CAPACITY, chunk.size() - from));
        Vector[] keys =
            IntStream.range(0, types.size()).mapToObj(batch::column).toArray(Vector[]::new);
        int before = table.size();
        table.insert(keys, batch.size(), ids);
        added.append(batch, fresh, 0, KeyTable.firstRows(ids, batch.size(), before, fresh));
      }
    }

    private void checkMemory() {
      if (all.byteSize() > ALWAYS_HELD_BYTES
          && context.shouldSpillBefore(2 * all.largestColumnBytes())) {
        throw new IsinglassException(
            ErrorCode.LIMIT,
            "A recursive WITH query outgrew its memory, with %d rows after %d rounds; does it ever end?"
                .formatted(all.size(), finished));
      }
    }
  }
}
