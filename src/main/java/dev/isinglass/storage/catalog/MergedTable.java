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
  private final String name;
  private final Schema schema;
  private final List<DataFile> files;
  private final List<SkippedFile> skipped;
  private final long rows;
  private final Map<Integer, OptionalLong> distinctValues = new ConcurrentHashMap<>();

  /// @param sources by path
  MergedTable(String name, List<SourceFile> sources, boolean skipDamaged) {
    if (sources.isEmpty()) {
      throw new IsinglassException(
          ErrorCode.BAD_FILE, "The table " + name + " has no Parquet, CSV or Arrow files");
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
