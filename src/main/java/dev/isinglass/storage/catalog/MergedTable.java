package dev.isinglass.storage.catalog;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.DataFile;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.FileWarnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/// Files under one schema. Immutable, and shared by the queries that see the same files.
final class MergedTable implements Table {
  /// A folder may hold a picture for every row, and each report would carry all their names.
  private static final int LISTED = 20;

  private final String name;
  private final Schema schema;
  private final List<ColumnNotes> notes;
  private final List<DataFile> files;
  private final List<SkippedFile> skipped;
  private final FileWarnings warnings = new FileWarnings();
  private final Map<Integer, String> clashes;
  private final long rows;
  private final Map<Integer, OptionalLong> distinctValues = new ConcurrentHashMap<>();

  /// @param sources by path
  /// @param otherFiles the paths of the files beside them that are of no known format
  MergedTable(String name, List<SourceFile> sources, List<String> otherFiles, boolean skipDamaged) {
    if (sources.isEmpty()) {
      throw new IsinglassException(
          ErrorCode.BAD_FILE,
          "The table "
              + name
              + " has no Parquet, CSV, Arrow, NetCDF or Zarr files"
              + (otherFiles.isEmpty() ? "" : ". " + Formats.notRead(otherFiles.getFirst())));
    }
    List<SourceFile> kept = new ArrayList<>();
    List<SkippedFile> left = new ArrayList<>();
    for (SourceFile source : sources) {
      if (source.damage() != null && skipDamaged) {
        left.add(new SkippedFile(source.path(), source.damage().detail()));
      } else {
        kept.add(source);
      }
    }
    if (kept.stream().allMatch(source -> source.damage() != null)) {
      throw Objects.requireNonNull(sources.getFirst().damage());
    }
    left.addAll(
        abridged(
            otherFiles.stream().map(path -> new SkippedFile(path, Formats.notRead(path))).toList(),
            "files of no known format"));
    left.addAll(
        abridged(
            kept.stream().flatMap(MergedTable::skippedLines).toList(),
            "places with titles, units or a header again"));
    for (SourceFile file : kept) {
      FileContents contents = file.contents();
      if (contents != null) {
        warnings.add(file.path(), contents);
      }
    }
    SchemaMerge merge = new SchemaMerge(kept);
    this.name = name;
    this.schema = merge.schema();
    this.notes = merge.notes();
    this.clashes = merge.clashes();
    this.files = kept.stream().<DataFile>map(merge::bind).toList();
    this.skipped = List.copyOf(left);
    this.rows = files.stream().mapToLong(DataFile::rows).sum();
  }

  private static Stream<SkippedFile> skippedLines(SourceFile file) {
    FileContents contents = file.contents();
    return contents == null
        ? Stream.empty()
        : contents.skippedLines().stream()
            .map(lines -> new SkippedFile(lines.in(file.path()), lines.reason()));
  }

  private static List<SkippedFile> abridged(List<SkippedFile> all, String kind) {
    if (all.size() <= LISTED) {
      return all;
    }
    List<SkippedFile> listed = new ArrayList<>(all.subList(0, LISTED));
    listed.add(
        new SkippedFile(
            all.get(LISTED).path(),
            "It is the first of " + (all.size() - LISTED) + " more " + kind));
    return listed;
  }

  /// Why a query of every row and column would fail, as far as the metadata shows.
  Optional<IsinglassException> problem() {
    return files.stream()
        .flatMap(file -> file.damage().stream())
        .findFirst()
        .or(
            () ->
                clashes.entrySet().stream()
                    .filter(it -> !notes(it.getKey()).hidden())
                    .findFirst()
                    .map(it -> clash(it.getValue())));
  }

  private static IsinglassException clash(String reason) {
    return new IsinglassException(ErrorCode.BAD_FILE, reason);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public ColumnNotes notes(int column) {
    return notes.get(column);
  }

  @Override
  public List<DataFile> files() {
    return files;
  }

  @Override
  public List<SkippedFile> skipped() {
    return skipped;
  }

  @Override
  public List<Warning> warnings() {
    return warnings.list();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public OptionalLong distinctValues(int column) {
    return distinctValues.computeIfAbsent(column, _ -> DistinctValues.estimate(this, column));
  }

  @Override
  public TableReader reader(List<Integer> columns, Memory memory) {
    for (int column : columns) {
      if (clashes.containsKey(column)) {
        throw clash(clashes.get(column));
      }
    }
    return new MergedReader(schema, columns, memory);
  }

  @Override
  public String toString() {
    return name;
  }
}
