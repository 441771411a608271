package dev.isinglass.storage.catalog;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Values;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.ScanTask;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableReader;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;

/// Checks that whatever a table claims about its rows is true of them.
public final class StatisticsCheck {
  private StatisticsCheck() {}

  /// Checks files, row groups, pages and bloom filters, and returns the number of pages.
  public static int pagesChecked(Table table) {
    check(table);
    // Again, so that what the first scan learned is checked too.
    return check(Folders.again(table));
  }

  private static int check(Table table) {
    int pages = 0;
    try (MemoryPool pool = new MemoryPool(256 << 20);
        Memory memory = pool.open()) {
      for (int column = 0; column < table.schema().size(); column++) {
        try (TableReader reader = table.reader(List.of(column), memory)) {
          ScanPlan plan = table.plan(List.of(column), ScanFilter.ALL);
          for (int number = 0; number < plan.size(); number++) {
            pages += check(table, column, plan.survivor(number), plan.task(number), reader);
          }
        }
      }
    }
    return pages;
  }

  private static int check(
      Table table, int column, ScanPlan.Survivor survivor, ScanTask task, TableReader reader) {
    Field field = table.schema().fields().get(column);
    RowGroup group = survivor.rowGroup();
    List<Object> values = new ArrayList<>();
    reader.open(task, List.of(new RowRange(0, group.rows())));
    for (Batch batch; (batch = reader.next()) != null; ) {
      for (int row = 0; row < batch.size(); row++) {
        values.add(Values.get(batch.column(0), row));
      }
    }
    List<RowGroup.Page> pages = group.pages(column);
    Interval ofFile = Folders.file(table, survivor.file()).interval(column);
    Interval ofGroup = group.interval(column);
    int page = -1;
    for (int row = 0; row < values.size(); row++) {
      page += page + 1 < pages.size() && pages.get(page + 1).firstRow() == row ? 1 : 0;
      Object value = values.get(row);
      boolean holds =
          holds(ofFile, value)
              && holds(ofGroup, value)
              && (pages.isEmpty() || holds(pages.get(page).values(), value))
              && (value == null || group.mightContain(column, value));
      if (!holds) {
        throw new AssertionError(
            "%s, %s, row %d: %s is outside %s, its page or its bloom filter"
                .formatted(task.file().path(), field, row, Folders.comparable(value), ofGroup));
      }
    }
    return pages.size();
  }

  private static boolean holds(Interval interval, Object value) {
    boolean opaque = value instanceof List || value instanceof Duration || value instanceof Period;
    return opaque ? interval.hasValues() : interval.contains(value);
  }
}
