package dev.isinglass.exec.stream;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Source;

/// Gives each row a BIGINT that orders as the rows of the source do, whichever worker reads it.
public final class Places implements MappedSource.SplitMapper {
  private static final int ROW_BITS = 38;

  private final int width;
  private final Vector places;
  private long next;

  private Places(int width, Memory memory) {
    this.width = width;
    this.places = new Vector(DataType.BIGINT, memory);
  }

  /// The first `width` columns of `source`, and then the places. Takes the source over.
  public static Source after(int width, Source source) {
    return new MappedSource(source, true, memory -> new Places(width, memory));
  }

  @Override
  public void start(int split) {
    next = (long) split << ROW_BITS;
  }

  @Override
  public Batch apply(Batch batch) {
    long first = next;
    next += batch.size();
    places.clear();
    return Batch.appending(
        batch,
        width,
        () -> {
          if (places.size() == 0) {
            places.reset(batch.size());
            for (int row = 0; row < batch.size(); row++) {
              places.values().setLong(row, first + row);
            }
          }
          return places;
        });
  }
}
