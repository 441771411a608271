package dev.isinglass.storage.learned;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.file.BlockBytes;
import dev.isinglass.storage.format.BlockReader;
import dev.isinglass.storage.format.FileContents;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Watches the columns that a scan decodes anyway, and decodes none itself. A column is learned
/// only once every row of the block has been seen; batches pass untouched when there is nothing to
/// learn.
final class LearningReader implements BlockReader, Batch {
  private final BlockReader reader;
  private @Nullable LearnedContents file;
  private int block;
  private List<Request> columns = List.of();
  private @Nullable Tally[] tallies = new Tally[0];
  private boolean learning;
  private Batch batch = Batch.of(0);
  private RowRange range = new RowRange(0, 0);
  private long firstRow;
  private int batchRows;

  LearningReader(BlockReader reader) {
    this.reader = reader;
  }

  @Override
  public void open(FileContents contents, int index, List<Request> requests, List<RowRange> rows) {
    LearnedContents next = (LearnedContents) contents;
    if (file != null && !file.equals(next)) {
      file.save();
    }
    file = next;
    block = index;
    columns = requests;
    tallies = new Tally[requests.size()];
    learning = false;
    batchRows = 0;
    firstRow = 0;
    if (rows.size() == 1) {
      range = rows.getFirst();
      for (int position = 0; position < tallies.length; position++) {
        int column = requests.get(position).column();
        if (next.canLearn(index, column, range)) {
          tallies[position] = new Tally(next.schema().type(column));
          learning = true;
        }
      }
    }
    reader.open(next.stated(), index, requests, rows);
  }

  @Override
  public void readFrom(BlockBytes bytes) {
    reader.readFrom(bytes);
  }

  @Override
  public void locate(
      FileContents contents,
      int index,
      List<Request> requests,
      List<RowRange> wanted,
      BlockBytes bytes) {
    reader.locate(((LearnedContents) contents).stated(), index, requests, wanted, bytes);
  }

  @Override
  public @Nullable Batch next() {
    Batch next = reader.next();
    if (next == null || !learning) {
      return next;
    }
    firstRow += batchRows;
    batch = next;
    batchRows = next.size();
    return this;
  }

  @Override
  public int size() {
    return batchRows;
  }

  @Override
  public Vector column(int position) {
    Vector vector = batch.column(position);
    Tally tally = tallies[position];
    // A tally that is ahead has seen this batch; one that is behind has missed another for good.
    if (tally != null && file != null && tally.rows() == firstRow) {
      int column = columns.get(position).column();
      if (vector.type().equals(file.schema().type(column))) {
        tally.add(vector);
        if (tally.rows() == range.size()) {
          file.learn(block, column, range, tally.summary());
          tallies[position] = null;
        }
      }
    }
    return vector;
  }

  @Override
  public long bytesRead() {
    return reader.bytesRead();
  }

  @Override
  public void close() {
    try (reader) {
      if (file != null) {
        file.save();
      }
    }
  }
}
