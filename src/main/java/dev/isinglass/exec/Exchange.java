package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.error.IsinglassException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads a source on the pool, ahead of one consumer, and delivers its rows in order.
///
/// Only a bounded number of bytes is read ahead, so a slow consumer pauses the workers. A split's
/// failure is thrown when the consumer reaches it: reading ahead adds no error.
public final class Exchange implements AutoCloseable {
  /// Rows in a chunk, for a consumer that will take them all.
  public static final int LARGE_CHUNKS = 1 << 16;

  /// For a consumer that may stop early, and wants each row as soon as it is found.
  public static final int PROMPT_CHUNKS = 1;

  private static final long AHEAD_BYTES_PER_WORKER = 32L << 20;
  private static final int STALLED_CHECKS = 2;

  /// What one split has produced and the consumer has not taken.
  private static final class Lane {
    final ArrayDeque<RowBuffer> chunks = new ArrayDeque<>();
    boolean ended;
    @Nullable IsinglassException failure;
  }

  private final Source source;
  private final List<DataType> types;
  private final int chunkRows;
  private final boolean keepCodes;
  private final boolean toClient;
  private final QueryContext context;
  private final Memory memory;
  private final Job job;
  private final SplitQueue queue;
  private final long aheadLimit;
  private final Map<Integer, Lane> lanes = new HashMap<>();
  private int head;
  private int end;
  private long aheadBytes;
  private @Nullable RowBuffer delivered;

  /// The calls of [#restIfStalled] since the consumer last asked for rows; -1 while it waits.
  private int idleChecks;

  /// Starts reading. The source stays the caller's to close, after this.
  ///
  /// @param keepCodes whether dictionary-coded strings may stay codes
  public Exchange(
      Source source, List<DataType> types, int chunkRows, boolean keepCodes, QueryContext context) {
    this(source, types, chunkRows, keepCodes, false, context);
  }

  /// An exchange whose consumer may stop for any time, and so must hold little that others need.
  public static Exchange toClient(
      Source source, List<DataType> types, boolean keepCodes, QueryContext context) {
    return new Exchange(source, types, LARGE_CHUNKS, keepCodes, true, context);
  }

  private Exchange(
      Source source,
      List<DataType> types,
      int chunkRows,
      boolean keepCodes,
      boolean toClient,
      QueryContext context) {
    this.toClient = toClient;
    this.source = source;
    this.types = types;
    this.chunkRows = chunkRows;
    this.keepCodes = keepCodes;
    this.context = context;
    this.memory = context.memory().child();
    this.job = new Job(context);
    this.queue = new SplitQueue(source, split -> split, job);
    this.end = source.splits();
    int workers = Math.min(context.workers(), end);
    this.aheadLimit =
        Math.min(workers * AHEAD_BYTES_PER_WORKER, Math.max(0, memory.pool().headroom()) / 16);
    job.start(Stream.generate(Producer::new).limit(workers).toList());
  }

  /// The next rows, valid until the next call, or null at the end. Never empty.
  public @Nullable Batch next() {
    if (delivered != null) {
      delivered.close();
    }
    delivered = take();
    job.wake();
    if (delivered == null) {
      job.await();
    }
    return delivered;
  }

  /// Call now and then, from any thread. If the consumer has stayed away since the call before, the
  /// paused workers give back what they can read again.
  public void restIfStalled() {
    synchronized (this) {
      if (idleChecks < 0 || ++idleChecks != STALLED_CHECKS) {
        return;
      }
    }
    job.wake();
  }

  /// The number of rows in all, or -1 if it is not known beforehand.
  public long expectedRows() {
    return source.rows();
  }

  /// Starts no further split: [#next] ends with those that are under way. Once it has, [#before]
  /// gives the others.
  public void stopEarly() {
    int started = queue.stop();
    synchronized (this) {
      end = started;
    }
  }

  /// `earlier`, followed by the splits that were never started. Takes over the source.
  public Source before(List<Source> earlier) {
    return new ConcatSource(Stream.concat(earlier.stream(), Stream.of(source)).toList(), end);
  }

  @Override
  public void close() {
    job.close();
    memory.close();
  }

  private synchronized @Nullable RowBuffer take() {
    context.cancellation().check();
    idleChecks = -1;
    while (head < end) {
      Lane lane = lane(head);
      RowBuffer chunk = lane.chunks.poll();
      if (chunk != null) {
        aheadBytes -= chunk.heldBytes();
        idleChecks = 0;
        return chunk;
      }
      if (lane.failure != null) {
        throw lane.failure;
      }
      if (lane.ended) {
        lanes.remove(head++);
        job.wake();
      } else {
        job.check();
        job.pause(this);
      }
    }
    return null;
  }

  private long aheadLimit() {
    return toClient ? Math.min(aheadLimit, roomForClients() / 16) : aheadLimit;
  }

  /// What other queries leave of half the budget.
  private long roomForClients() {
    long others = memory.pool().used() - context.memory().used();
    return Math.max(0, memory.pool().limit() / 2 - others);
  }

  private Lane lane(int split) {
    return lanes.computeIfAbsent(split, _ -> new Lane());
  }

  /// Copies one worker's batches into chunks.
  private final class Producer extends SplitReader {
    private final long chunkBytes = context.chunkBytes();
    private final long fullRows =
        Math.min(chunkRows, chunkBytes / Math.max(1, RowBuffer.fixedWidth(types)));
    private final ByteEstimate estimate = new ByteEstimate(types.size());
    private @Nullable RowBuffer chunk;

    Producer() {
      super(source, queue, context);
    }

    @Override
    boolean mustPause(int split) {
      synchronized (Exchange.this) {
        return aheadBytes > aheadLimit() && (split != head || lane(split).chunks.size() > 1);
      }
    }

    @Override
    boolean mustShrink() {
      synchronized (Exchange.this) {
        return idleChecks >= STALLED_CHECKS || (toClient && roomForClients() == 0);
      }
    }

    @Override
    void accept(int split, Batch batch) {
      long perRow = estimate.perRow(batch);
      int step = Math.clamp(4 * chunkBytes / perRow, 1, batch.size());
      for (int from = 0; from < batch.size(); from += step) {
        if (chunk == null) {
          chunk = new RowBuffer(types, keepCodes, memory);
        } else {
          chunk.reserve(fullRows + Math.min(Batch.CAPACITY, 4 * chunkBytes / perRow));
        }
        chunk.append(batch, from, Math.min(step, batch.size() - from));
        if (chunk.size() >= fullRows || chunk.byteSize() >= chunkBytes) {
          publish(split, _ -> {});
        }
      }
    }

    @Override
    void endSplit(int split) {
      publish(split, lane -> lane.ended = true);
    }

    @Override
    void fail(int split, IsinglassException failure) {
      chunk = null;
      publish(split, lane -> lane.failure = failure);
    }

    private void publish(int split, Consumer<Lane> change) {
      synchronized (Exchange.this) {
        Lane lane = lane(split);
        if (chunk != null) {
          lane.chunks.add(chunk);
          aheadBytes += chunk.heldBytes();
          chunk = null;
        }
        change.accept(lane);
        if (split == head) {
          Exchange.this.notifyAll();
        }
      }
    }
  }
}
