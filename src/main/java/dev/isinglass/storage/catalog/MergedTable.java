package dev.isinglass.storage.catalog;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.FileBoxes;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.Draws;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.Segment;
import dev.isinglass.storage.index.Total;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// A table as one query sees it.
final class MergedTable implements Table {
  /// Past this, sampled row groups would each need another segment decoded.
  private static final int MOST_SEGMENTS_SAMPLED_BY_BLOCK = 8;

  private final TableVersion version;
  private final IndexSnapshot files;
  private volatile Instant listed;

  MergedTable(TableVersion version, Instant listed) {
    this.version = version;
    this.files = version.files();
    this.listed = listed;
  }

  TableVersion version() {
    return version;
  }

  /// Notes that a later listing found the same files.
  void confirm(Instant later) {
    listed = later;
  }

  /// Why a query of every row and column would fail, as far as the metadata shows.
  Optional<IsinglassException> problem() {
    return version
        .firstDamage()
        .or(() -> visibleColumns().stream().flatMap(column -> clash(column).stream()).findFirst());
  }

  private Optional<IsinglassException> clash(int column) {
    return Optional.ofNullable(version.merge().clashes().get(column))
        .map(reason -> new IsinglassException(ErrorCode.BAD_FILE, reason));
  }

  @Override
  public String name() {
    return version.origin().indexer().name();
  }

  @Override
  public TableKey key() {
    return version.origin().indexer().source().key();
  }

  @Override
  public Schema schema() {
    return version.merge().schema();
  }

  @Override
  public ColumnNotes notes(int column) {
    return version.notes().get(column);
  }

  @Override
  public Size size() {
    int damaged = version.skipsDamaged() ? 0 : 1;
    return new Size(
        files.total(Total.SOUND_FILES) + damaged * files.total(Total.DAMAGED_FILES),
        files.total(Total.BLOCKS),
        files.total(Total.ROWS),
        files.total(Total.SOUND_BYTES) + damaged * files.total(Total.DAMAGED_BYTES));
  }

  @Override
  public Stream<FileVersion> files() {
    return version.fileVersions();
  }

  @Override
  public String digest() {
    return version.digest();
  }

  @Override
  public Instant listed() {
    return listed;
  }

  @Override
  public ScanPlan plan(List<Integer> columns, ScanFilter predicate) {
    ScanPlan plan = new IndexedScan(version, columns, predicate);
    if (plan.damage().isPresent()) {
      version.origin().index().expire();
    }
    return plan;
  }

  @Override
  public List<Statistics> sample(int most) {
    List<Segment> segments = files.segments();
    Stream<Statistics> sample =
        segments.size() > MOST_SEGMENTS_SAMPLED_BY_BLOCK
            ? spread(segments.size(), most)
                .mapToInt(Math::toIntExact)
                .mapToObj(at -> version.statistics(0, at, segments.subList(at, at + 1)))
            : spread(files.total(Total.BLOCKS), most).mapToObj(this::block);
    return sample.filter(statistics -> statistics.rows() > 0).toList();
  }

  private Statistics block(long block) {
    TableFile file = version.fileOf(block);
    return file.sampleOf((int) (block - file.firstBlock()), files.total(Total.SOUND_FILES) == 1);
  }

  /// At most so many positions, evenly spaced.
  static LongStream spread(long count, int most) {
    long taken = Math.min(count, most);
    return LongStream.range(0, taken).map(index -> (2 * index + 1) * count / (2 * taken));
  }

  @Override
  public List<SkippedFile> skipped() {
    return version.skipped();
  }

  @Override
  public List<Warning> warnings() {
    return version.warnings();
  }

  @Override
  public Optional<FileBoxes> boxes(BitSet read) {
    return Coordinate.LONGITUDE
        .in(this)
        .flatMap(
            longitude ->
                Coordinate.LATITUDE
                    .in(this)
                    .map(latitude -> new FileMap(version, longitude, latitude, read).boxes()));
  }

  @Override
  public OptionalLong distinctValues(int column) {
    return version.distinctValues(column);
  }

  @Override
  public int requestsAtOnce() {
    FileStore store = version.origin().indexer().descriptions().store();
    return store.traffic().isPresent() ? store.concurrency() : 0;
  }

  @Override
  public Optional<Table> with(Draws draws) {
    return Optional.of(new SampledTable(this, draws));
  }

  @Override
  public TableReader reader(List<Integer> columns, Memory memory) {
    return reader(columns, schema().select(columns), memory);
  }

  /// @param delivered the names and types of what the tasks give
  TableReader reader(List<Integer> columns, Schema delivered, Memory memory) {
    for (int column : columns) {
      Optional<IsinglassException> clash = clash(column);
      if (clash.isPresent()) {
        throw clash.get();
      }
    }
    return new MergedReader(delivered, version.origin().indexer().descriptions(), version, memory);
  }

  @Override
  public String toString() {
    return name();
  }
}
