package dev.isinglass.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.index.FolderFilter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Reads tables back as boxed rows, for tests.
public final class Folders {
  private Folders() {}

  public static Tables tables(Path folder) {
    return new TableCatalog(folder, CatalogSettings.DEFAULT).snapshot(false);
  }

  public static Table table(Path folder, String name) {
    return tables(folder).find(name).orElseThrow();
  }

  public static Table parquet(Path file) {
    return parquet(file, Map.of());
  }

  public static Table parquet(Path file, Map<String, String> options) {
    return tables(file.getParent())
        .read("parquet", List.of(file.getFileName().toString()), options);
  }

  public static List<RowGroup> rowGroups(Table table) {
    ScanPlan plan = table.plan(List.of(), ScanFilter.ALL);
    return IntStream.range(0, plan.size()).mapToObj(at -> plan.survivor(at).rowGroup()).toList();
  }

  public static List<ScanTask> tasks(Table table, List<Integer> columns) {
    return table.plan(columns, ScanFilter.ALL).tasks().toList();
  }

  /// Of the files that have rows.
  public static List<String> paths(Table table) {
    return tasks(table, List.of()).stream().map(task -> task.file().path()).distinct().toList();
  }

  /// What the index has of a file as a whole.
  public static Statistics file(Table table, int position) {
    TableVersion version = ((MergedTable) table).version();
    return new TableFile(version, 0, version.files().segments().getFirst().files(), position)
        .statistics();
  }

  /// The table as the next query would see it, with what scans have learned.
  public static Table again(Table table) {
    TableVersion version = ((MergedTable) table).version();
    OpenTable open = version.origin();
    return open.table(
        open.index().fresh(System.nanoTime(), FolderFilter.ALL, _ -> {}), version.skipsDamaged());
  }

  /// Every column but the hidden one.
  public static List<Integer> visibleColumns(Table table) {
    return IntStream.range(0, table.schema().size() - 1).boxed().toList();
  }

  public static List<List<Object>> rows(Table table) {
    return rows(table, visibleColumns(table));
  }

  public static List<List<Object>> rows(Table table, List<Integer> columns) {
    return rows(table, columns, group -> List.of(new RowRange(0, group.rows())));
  }

  /// Fails if the reader keeps memory after it is closed.
  public static List<List<Object>> rows(
      Table table, List<Integer> columns, Function<RowGroup, List<RowRange>> ranges) {
    List<List<Object>> rows = new ArrayList<>();
    try (MemoryPool pool = new MemoryPool(256 << 20);
        Memory memory = pool.open()) {
      try (TableReader reader = table.reader(columns, memory)) {
        ScanPlan plan = table.plan(columns, ScanFilter.ALL);
        if (plan.damage().isPresent()) {
          throw plan.damage().get();
        }
        for (int number = 0; number < plan.size(); number++) {
          reader.open(plan.task(number), ranges.apply(plan.survivor(number).rowGroup()));
          for (Batch batch; (batch = reader.next()) != null; ) {
            rows.addAll(box(batch, columns.size()));
          }
        }
      }
      assertThat(memory.used()).isZero();
    }
    return rows;
  }

  /// Binary values become hexadecimal text, so that rows compare with `equals`.
  public static List<List<Object>> box(Batch batch, int columns) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      List<Object> values = new ArrayList<>();
      for (int column = 0; column < columns; column++) {
        values.add(comparable(Values.get(batch.column(column), row)));
      }
      rows.add(values);
    }
    return rows;
  }

  public static Object comparable(Object value) {
    return switch (value) {
      case byte[] bytes -> "0x" + HexFormat.of().formatHex(bytes);
      case List<?> parts -> parts.stream().map(Folders::comparable).toList();
      case null, default -> value;
    };
  }
}
