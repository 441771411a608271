package dev.isinglass.storage.learned;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Schema;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StoredIntervals;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// What a file states, and what scans have since found in it.
final class LearnedContents implements FileContents {
  /// How many columns of each block are assumed to be learned, when this is weighed.
  private static final int USUAL_COLUMNS = 4;

  private final FileContents stated;
  private final LearnedStore.Key key;
  private final LearnedStore store;
  private final boolean settled;
  private volatile @Nullable Map<Place, Summary> summaries;
  private final Map<Place, Map<RowRange, Summary>> parts = new HashMap<>();
  private boolean unsaved;
  private volatile int learnedPlaces;

  private record Place(int block, int column) {}

  LearnedContents(FileContents stated, LearnedStore.Key key, LearnedStore store, boolean settled) {
    this.stated = stated;
    this.key = key;
    this.store = store;
    this.settled = settled;
  }

  FileContents stated() {
    return stated;
  }

  /// Whether reading some rows of a column could tell more than is known.
  boolean canLearn(int block, int column, RowRange rows) {
    DataType type = schema().type(column);
    return settled
        && Tally.hasBounds(type)
        && isVague(stated.interval(block, column), type)
        && !summaries().containsKey(new Place(block, column))
        && !hasPart(new Place(block, column), rows);
  }

  /// Threads share a large block, so it is learned in parts, which count once they tile it.
  synchronized void learn(int block, int column, RowRange rows, Summary summary) {
    Place place = new Place(block, column);
    Map<RowRange, Summary> seen = parts.computeIfAbsent(place, _ -> new HashMap<>());
    seen.keySet().removeIf(other -> other.from() < rows.to() && rows.from() < other.to());
    seen.put(rows, summary);
    if (seen.keySet().stream().mapToLong(RowRange::size).sum() == rows(block)) {
      DataType type = schema().type(column);
      Summary whole = seen.values().stream().reduce((a, b) -> a.plus(b, type)).orElseThrow();
      if (summaries().put(place, whole) == null) {
        learnedPlaces += digest(place);
      }
      parts.remove(place);
      unsaved = true;
    }
  }

  private synchronized boolean hasPart(Place place, RowRange rows) {
    return parts.getOrDefault(place, Map.of()).containsKey(rows);
  }

  synchronized void save() {
    if (unsaved) {
      unsaved = false;
      store.save(key, this::write);
    }
  }

  @Override
  public Interval interval(int block, int column) {
    Interval known = stated.interval(block, column);
    DataType type = schema().type(column);
    Summary learned = isVague(known, type) ? summaries().get(new Place(block, column)) : null;
    return learned == null ? known : learned.interval(type);
  }

  @Override
  public boolean isUniform(int column) {
    return stated.isUniform(column) && !isVague(stated.interval(0, column), schema().type(column));
  }

  /// Made of what was learned, and not of when, so that it is the same after a restart.
  @Override
  public int revision() {
    return stated.revision() + learnedPlaces;
  }

  private static int digest(Place place) {
    return Integer.rotateLeft((place.block() + 1) * 0x9E3779B9, 13) * (2 * place.column() + 1);
  }

  @Override
  public Optional<Interval> memberInterval(int block, int column, List<Integer> path) {
    return stated.memberInterval(block, column, path);
  }

  private static boolean isVague(Interval known, DataType type) {
    return known.mayBeNaN()
        || (known.hasValues()
            && (known.low() == null
                || known.high() == null
                || (known.mayBeNull() && known.encloses(StoredIntervals.unknown(type).values()))));
  }

  /// Read on first use, so that a file with full statistics never touches the state folder.
  private Map<Place, Summary> summaries() {
    Map<Place, Summary> loaded = summaries;
    return loaded == null ? load() : loaded;
  }

  private synchronized Map<Place, Summary> load() {
    if (summaries == null) {
      summaries = store.load(key, this::read).orElseGet(ConcurrentHashMap::new);
      learnedPlaces = summaries.keySet().stream().mapToInt(LearnedContents::digest).sum();
    }
    return summaries;
  }

  private void write(DataOutput out) throws IOException {
    out.writeInt(blocks());
    out.writeInt(schema().toString().hashCode());
    out.writeInt(summaries().size());
    for (Map.Entry<Place, Summary> entry : summaries().entrySet()) {
      out.writeInt(entry.getKey().block());
      out.writeInt(entry.getKey().column());
      entry.getValue().write(out, schema().type(entry.getKey().column()));
    }
  }

  private Map<Place, Summary> read(DataInput in) throws IOException {
    if (in.readInt() != blocks() || in.readInt() != schema().toString().hashCode()) {
      throw new IOException("The file was read with other blocks or types");
    }
    Map<Place, Summary> read = new ConcurrentHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      Place place = new Place(in.readInt(), in.readInt());
      read.put(place, Summary.read(in, schema().type(place.column())));
    }
    return read;
  }

  @Override
  public Schema schema() {
    return stated.schema();
  }

  @Override
  public int blocks() {
    return stated.blocks();
  }

  @Override
  public long rows(int block) {
    return stated.rows(block);
  }

  @Override
  public long heapBytes() {
    return stated.heapBytes()
        + (long) blocks() * Math.min(schema().size(), USUAL_COLUMNS) * Summary.HEAP_BYTES;
  }

  @Override
  public List<RowGroup.Page> pages(int block, int column) {
    return stated.pages(block, column);
  }

  @Override
  public boolean mightContain(int block, int column, Object value) {
    return stated.mightContain(block, column, value);
  }

  @Override
  public OptionalLong distinctValues(int block, int column) {
    return stated.distinctValues(block, column);
  }

  @Override
  public ColumnNotes notes(int column) {
    return stated.notes(column);
  }

  @Override
  public Optional<String> grid() {
    return stated.grid();
  }

  @Override
  public Optional<String> unreadable(int column) {
    return stated.unreadable(column);
  }
}
