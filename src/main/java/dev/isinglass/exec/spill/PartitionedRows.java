package dev.isinglass.exec.spill;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Rows set aside by partition: in memory while there is room, and else on disk. As a source it has
/// one split for each partition, in which each writer's rows keep their order.
public final class PartitionedRows implements Source {
  private static final int STAGE_ROWS = 1 << 17;
  private static final long STAGE_BYTES = 4L << 20;
  private static final long SMALLEST_STAGE_BYTES = 128 << 10;

  /// Every worker copies a piece twice to spill it, just when memory is short.
  private static final long PIECE_BYTES = 256 << 10;

  private final List<DataType> types;
  private final int partitions;
  private final QueryContext context;
  private final Memory memory;
  private final List<Writer> writers = new CopyOnWriteArrayList<>();

  public PartitionedRows(List<DataType> types, int partitions, QueryContext context) {
    this.types = types;
    this.partitions = partitions;
    this.context = context;
    this.memory = context.memory().child();
  }

  /// The rows that an exchange has not delivered yet, after `collected`, which it has. Takes over
  /// both and the exchange's source, for an operator that changes its plan halfway through its
  /// input.
  public static Source resume(
      RowBuffer collected, Exchange input, List<DataType> types, QueryContext context) {
    input.stopEarly();
    PartitionedRows underWay = new PartitionedRows(types, 1, context);
    try (Memory scratch = context.memory().child()) {
      Writer writer = underWay.writer();
      SlicedBatch slice = new SlicedBatch(scratch);
      int[] zeros = new int[Batch.CAPACITY];
      for (Batch chunk = input.next(); chunk != null; chunk = input.next()) {
        for (int from = 0; from < chunk.size(); from += Batch.CAPACITY) {
          writer.append(
              slice.slice(chunk, from, Math.min(Batch.CAPACITY, chunk.size() - from)), zeros);
        }
      }
      writer.finish();
    }
    return input.before(List.of(RowSource.of(collected), underWay));
  }

  /// A writer for one worker. All must have finished before reading starts.
  public Writer writer() {
    Writer writer = new Writer();
    writers.add(writer);
    return writer;
  }

  @Override
  public int splits() {
    return partitions;
  }

  @Override
  public long rows(int split) {
    return pieces(split).mapToLong(Piece::count).sum();
  }

  /// Roughly the bytes that all the rows take, in memory or on disk.
  public long bytes() {
    return writers.stream().mapToLong(writer -> writer.bytes).sum();
  }

  @Override
  public Cursor cursor(Memory scratch) {
    PieceCodec codec = new PieceCodec(types, scratch);
    return new Cursor() {
      private Iterator<Piece> rest = Collections.emptyIterator();

      @Override
      public void start(int split) {
        rest = pieces(split).toList().iterator();
      }

      @Override
      public @Nullable Batch next() {
        return rest.hasNext() ? codec.read(rest.next()) : null;
      }
    };
  }

  @Override
  public void close() {
    memory.close();
  }

  private Stream<Piece> pieces(int partition) {
    return writers.stream().flatMap(writer -> writer.pieces.get(partition).stream());
  }

  /// Gathers rows until there are enough to be worth ordering by partition.
  public final class Writer {
    private final List<List<Piece>> pieces =
        Stream.<List<Piece>>generate(ArrayList::new).limit(partitions).toList();
    private final List<RowBuffer> kept = new ArrayList<>();
    // Writers of one file would wait for each other's lock on it.
    private final SpillFile file = new SpillFile(context, memory);
    private RowBuffer stage = new RowBuffer(types, false, memory);
    private int[] partitionOfRow = new int[0];
    private int[] order = new int[0];
    private boolean spilling;
    private long bytes;

    private Writer() {}

    public void append(Batch batch, int[] partitionOfEach) {
      int at = stage.size();
      if (partitionOfRow.length < at + batch.size()) {
        partitionOfRow =
            Arrays.copyOf(
                partitionOfRow, Math.min(2 * (at + batch.size()), STAGE_ROWS + Batch.CAPACITY));
      }
      System.arraycopy(partitionOfEach, 0, partitionOfRow, at, batch.size());
      stage.append(batch);
      if (stage.size() >= STAGE_ROWS || stage.byteSize() >= stageBytes()) {
        finishAndMakeRoom();
      }
    }

    /// The next stage will be about as large, and growing would copy its rows twice more.
    private void finishAndMakeRoom() {
      int rows = stage.size();
      long[] textBytes = new long[types.size()];
      Arrays.setAll(
          textBytes,
          index ->
              stage.column(index).byteSize() - (long) rows * types.get(index).layout().width());
      finish();
      stage.reserve(rows);
      for (int index = 0; index < textBytes.length && !spilling; index++) {
        stage.column(index).bytes().ensure(textBytes[index]);
      }
    }

    /// A growing stage briefly takes over twice its size, and every worker's may grow at once.
    private long stageBytes() {
      long free = memory.pool().limit() - memory.pool().used();
      return Math.clamp(free / (4L * context.workers()), SMALLEST_STAGE_BYTES, STAGE_BYTES);
    }

    /// Sets aside the rows that are still staged.
    public void finish() {
      if (stage.size() == 0) {
        return;
      }
      bytes += stage.byteSize();
      int[] ends = orderByPartition();
      int most = Math.clamp(PIECE_BYTES * stage.size() / (stage.byteSize() + 1), 1, Batch.CAPACITY);
      IntStream.Builder counts = IntStream.builder();
      List<List<Piece>> homes = new ArrayList<>();
      for (int partition = 0, from = 0; partition < partitions; from = ends[partition++]) {
        for (int at = from; at < ends[partition]; at += most) {
          counts.add(Math.min(most, ends[partition] - at));
          homes.add(pieces.get(partition));
        }
      }
      spilling |= context.shouldSpillBefore(stage.byteSize() + STAGE_BYTES);
      int[] sizes = counts.build().toArray();
      List<Piece> made = spilling ? spill(sizes) : keep(sizes);
      for (int piece = 0; piece < sizes.length; piece++) {
        homes.get(piece).add(made.get(piece));
      }
      stage.close();
      stage = new RowBuffer(types, false, memory);
    }

    private List<Piece> keep(int[] sizes) {
      RowBuffer ordered = new RowBuffer(types, false, memory);
      ordered.append(stage, order, 0, stage.size());
      kept.add(ordered);
      List<Piece> made = new ArrayList<>();
      for (int piece = 0, from = 0; piece < sizes.length; from += sizes[piece++]) {
        made.add(new Piece.InMemory(ordered, from, sizes[piece]));
      }
      return made;
    }

    private List<Piece> spill(int[] sizes) {
      try (Memory scratch = memory.child()) {
        PieceCodec codec = new PieceCodec(types, scratch);
        spillKept(codec);
        return codec.write(stage, order, sizes, file);
      }
    }

    /// A counting sort into `order`; returns where each partition ends.
    private int[] orderByPartition() {
      int rows = stage.size();
      int[] next = new int[partitions + 1];
      for (int row = 0; row < rows; row++) {
        next[partitionOfRow[row] + 1]++;
      }
      for (int partition = 1; partition < partitions; partition++) {
        next[partition] += next[partition - 1];
      }
      if (order.length < rows) {
        order = new int[partitionOfRow.length];
      }
      for (int row = 0; row < rows; row++) {
        order[next[partitionOfRow[row]]++] = row;
      }
      return next;
    }

    private void spillKept(PieceCodec codec) {
      for (List<Piece> list : pieces) {
        // Those in memory are the last of each list.
        for (int i = list.size() - 1;
            i >= 0 && list.get(i) instanceof Piece.InMemory(RowBuffer rows, int from, int count);
            i--) {
          list.set(i, codec.write(rows, from, count, file));
        }
        context.cancellation().check();
      }
      kept.forEach(RowBuffer::close);
      kept.clear();
    }
  }
}
