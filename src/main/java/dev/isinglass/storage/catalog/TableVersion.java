package dev.isinglass.storage.catalog;

import com.google.common.base.Suppliers;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.FileWarnings;
import dev.isinglass.storage.index.FileEntry;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.PageCache;
import dev.isinglass.storage.index.Segment;
import dev.isinglass.storage.index.SegmentFiles;
import dev.isinglass.storage.index.SegmentSummary;
import dev.isinglass.storage.index.SegmentSummary.Slot;
import dev.isinglass.storage.index.Total;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/// One snapshot of an index under one schema. Immutable, and shared by the queries that see it.
final class TableVersion implements MergedReader.Listener {
  /// A folder may hold a picture for every row, and each report would carry all their names.
  private static final int LISTED = 20;

  /// Rows are missing for these, so far more of them are named.
  private static final int LISTED_DAMAGED = 1000;

  private final OpenTable origin;
  private final IndexSnapshot files;
  private final boolean skipDamaged;
  private final SchemaMerge merge;
  private final List<ColumnNotes> notes;
  private final TableBounds bounds;
  private final List<SkippedFile> skipped = new ArrayList<>();
  private final FileWarnings warnings = new FileWarnings();
  private final Map<Integer, OptionalLong> distinctValues = new ConcurrentHashMap<>();
  private final Supplier<String> digest = Suppliers.memoize(this::digestOfFiles);

  /// Merges the files' schemas.
  ///
  /// @throws IsinglassException `BAD_FILE`, if no file is sound
  TableVersion(OpenTable origin, IndexSnapshot files, boolean skipDamaged, PageCache cache) {
    this.origin = origin;
    this.files = files;
    this.skipDamaged = skipDamaged;
    if (files.total(Total.SOUND_FILES) == 0) {
      throw firstDamage().orElseGet(this::noFiles);
    }
    this.merge = new SchemaMerge(files, skipDamaged);
    this.notes = merge.notes();
    this.bounds = new TableBounds(files, merge, skipDamaged, cache);
    if (skipDamaged) {
      skip(
          Total.DAMAGED_FILES,
          LISTED_DAMAGED,
          "damaged files",
          entry ->
              List.of(
                  new SkippedFile(entry.path(), Objects.requireNonNull(entry.damage()).detail())));
    }
    skip(
        Total.OTHER_FILES,
        LISTED,
        "files of no known format",
        entry -> List.of(new SkippedFile(entry.path(), Formats.notRead(entry.path()))));
    skip(
        Total.SKIPPED_LINES,
        LISTED,
        "places with titles, units or a header again",
        entry -> entry.contents().skippedLines());
    files.segments().forEach(segment -> addWarnings(segment.summary()));
  }

  private IsinglassException noFiles() {
    return new IsinglassException(
        ErrorCode.BAD_FILE,
        "The table "
            + origin.indexer().name()
            + " has no Parquet, CSV, Arrow, NetCDF or Zarr files"
            + files
                .entries(Total.OTHER_FILES)
                .findFirst()
                .map(other -> ". " + Formats.notRead(other.path()))
                .orElse(""));
  }

  private void skip(
      Total total, int most, String kind, Function<FileEntry, List<SkippedFile>> places) {
    List<SkippedFile> first =
        files
            .entries(total)
            .flatMap(entry -> places.apply(entry).stream())
            .limit(most + 1L)
            .toList();
    skipped.addAll(first.subList(0, Math.min(most, first.size())));
    if (first.size() > most) {
      long more = files.total(total) - most;
      skipped.add(
          new SkippedFile(first.getLast().path(), "It is the first of " + more + " more " + kind));
    }
  }

  private void addWarnings(SegmentSummary summary) {
    summary.warnings().forEach(warnings::add);
    for (Slot slot : summary.slots()) {
      String unit = slot.column().notes().metadata().get("units");
      if (unit != null) {
        warnings.addUnit(slot.firstPath(), slot.column().name(), unit);
      }
    }
    summary.grids().forEach(grid -> warnings.addGrid(grid.firstPath(), grid.text()));
  }

  OpenTable origin() {
    return origin;
  }

  IndexSnapshot files() {
    return files;
  }

  boolean skipsDamaged() {
    return skipDamaged;
  }

  SchemaMerge merge() {
    return merge;
  }

  List<ColumnNotes> notes() {
    return notes;
  }

  TableBounds bounds() {
    return bounds;
  }

  List<SkippedFile> skipped() {
    return Collections.unmodifiableList(skipped);
  }

  List<Warning> warnings() {
    return warnings.list();
  }

  OptionalLong distinctValues(int column) {
    return distinctValues.computeIfAbsent(column, _ -> DistinctValues.estimate(this, column));
  }

  Stream<Table.FileVersion> fileVersions() {
    return IntStream.range(0, files.segments().size()).boxed().flatMap(this::fileVersions);
  }

  private Stream<Table.FileVersion> fileVersions(int segment) {
    List<FileEntry> entries = files.segments().get(segment).files().entries();
    return IntStream.range(0, entries.size())
        .filter(at -> entries.get(at).isData())
        .mapToObj(
            at ->
                new Table.FileVersion(
                    files.firstEntry(segment) + at,
                    entries.get(at).path(),
                    entries.get(at).file().version()));
  }

  String digest() {
    return digest.get();
  }

  private String digestOfFiles() {
    MessageDigest sha256 = DigestUtils.getSha256Digest();
    fileVersions()
        .forEach(
            file -> DigestUtils.updateDigest(sha256, file.path() + '\0' + file.version() + '\0'));
    return HexFormat.of().formatHex(sha256.digest());
  }

  Optional<IsinglassException> firstDamage() {
    return files
        .entries(Total.DAMAGED_FILES)
        .findFirst()
        .map(entry -> Objects.requireNonNull(entry.damage()).failure());
  }

  /// Whether a scan of all the files of some segments would meet a damaged one.
  boolean hasDamage(List<Segment> segments) {
    return !skipDamaged
        && files.total(Total.DAMAGED_FILES) > 0
        && segments.stream().anyMatch(segment -> segment.total(Total.DAMAGED_FILES) > 0);
  }

  /// Of a node in the tree of bounds, which is above some segments.
  Statistics statistics(int level, int node, List<Segment> segments) {
    return TableBounds.statistics(
        () -> segments.stream().mapToLong(segment -> segment.total(Total.ROWS)).sum(),
        subject -> bounds.ofNode(level, node, subject));
  }

  TableFile fileOf(long block) {
    int segment = files.segmentOfBlock(block);
    SegmentFiles listed = files.segments().get(segment).files();
    return new TableFile(
        this, segment, listed, listed.fileOfBlock(block - files.firstBlock(segment)));
  }

  /// What a scan has learned of a file goes into the index, so that it prunes whole runs of files.
  @Override
  public void left(String path, FileContents contents) {
    int revision = contents.revision();
    if (revision != 0
        && files.find(path).filter(entry -> entry.contents().revision() != revision).isPresent()) {
      origin.index().doubt(path);
    }
  }

  /// A file that cannot be read may have been replaced, so the next query must look.
  @Override
  public void failed(String path, IsinglassException failure) {
    if (FileIndexer.isAboutTheFile(failure)) {
      origin.index().expire();
      origin.index().doubt(path);
    }
  }
}
