package dev.isinglass.storage.prune;

import dev.isinglass.expr.Expr;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// Walks a row group in stretches of rows within which no column changes its page. The pages of
/// different columns need not start at the same rows.
///
/// A column's page index is read only when a predicate first asks about that column.
final class PageSweep implements Bounds.Columns {
  private final RowGroup group;
  private final int[] columns;
  private final Map<Integer, List<RowGroup.Page>> indexes = new HashMap<>();
  private final int[] currentPage;
  private long row;

  /// Where the first of the pages ends that were consulted at `row`.
  private long stretchEnd;

  PageSweep(RowGroup group, int[] columns) {
    this.group = group;
    this.columns = columns;
    this.currentPage = new int[columns.length];
  }

  /// The stretches that pass the test, with neighbours joined.
  List<RowRange> rowsWhere(Predicate<Bounds.Columns> mayMatch) {
    List<RowRange> ranges = new ArrayList<>();
    Arrays.fill(currentPage, 0);
    for (row = 0; row < group.rows(); row = stretchEnd) {
      stretchEnd = group.rows();
      if (mayMatch.test(this)) {
        boolean adjoins = !ranges.isEmpty() && ranges.getLast().to() == row;
        ranges.add(new RowRange(adjoins ? ranges.removeLast().from() : row, stretchEnd));
      }
    }
    return ranges;
  }

  /// Whether a column that was asked about has more than one page.
  boolean metSeveralPages() {
    return indexes.values().stream().anyMatch(pages -> pages.size() > 1);
  }

  @Override
  public Interval get(Expr.Column column) {
    int index = column.index();
    List<RowGroup.Page> pages = indexes.computeIfAbsent(index, _ -> group.pages(columns[index]));
    if (pages.isEmpty()) {
      return group.interval(columns[index]);
    }
    int page = currentPage[index];
    while (page + 1 < pages.size() && pages.get(page + 1).firstRow() <= row) {
      page++;
    }
    currentPage[index] = page;
    if (page + 1 < pages.size()) {
      stretchEnd = Math.min(stretchEnd, pages.get(page + 1).firstRow());
    }
    return pages.get(page).values();
  }
}
