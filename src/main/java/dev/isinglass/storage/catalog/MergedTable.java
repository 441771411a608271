package dev.isinglass.storage.catalog;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.storage.DataFile;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/// Files under one schema. Immutable, and shared by the queries that see the same files.
final class MergedTable implements Table {
  /// A folder may hold a picture for every row, and each report would carry all their names.
  private static final int LISTED_OTHERS = 20;

  private final String name;
  private final Schema schema;
  private final List<DataFile> files;
  private final List<SkippedFile> skipped;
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
              + " has no Parquet, CSV or Arrow files"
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
    otherFiles.stream()
        .limit(LISTED_OTHERS)
        .forEach(path -> left.add(new SkippedFile(path, Formats.notRead(path))));
    if (otherFiles.size() > LISTED_OTHERS) {
      left.add(
          new SkippedFile(
              otherFiles.get(LISTED_OTHERS),
              "It is the first of "
                  + (otherFiles.size() - LISTED_OTHERS)
                  + " more files of no known format"));
    }
    SchemaMerge merge = new SchemaMerge(kept);
    this.name = name;
    this.schema = merge.schema();
    this.files = kept.stream().<DataFile>map(merge::bind).toList();
    this.skipped = List.copyOf(left);
    this.rows = files.stream().mapToLong(DataFile::rows).sum();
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
  public List<DataFile> files() {
    return files;
  }

  @Override
  public List<SkippedFile> skipped() {
    return skipped;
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
    return new MergedReader(schema, columns, memory);
  }

  @Override
  public String toString() {
    return name;
  }
}
