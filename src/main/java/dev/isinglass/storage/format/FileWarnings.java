package dev.isinglass.storage.format;

import dev.isinglass.report.Warning;
import dev.isinglass.report.Warnings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Gathers a table's warnings from its files: each file's own, and where they disagree on units or
// grids.
public final class FileWarnings {
  private final Warnings warnings = new Warnings();
  private final Map<String, Stated> firstUnits = new HashMap<>();
  private @Nullable Stated firstGrid;

  private record Stated(String text, String path) {}

  public void add(String path, FileContents contents) {
    for (SkippedLines lines : contents.skippedLines()) {
      warnings.add(
          new Warning(Warning.Code.LINES_LEFT_OUT, lines.in(path) + ": " + lines.reason()));
    }
    for (Warning own : contents.warnings()) {
      warnings.add(new Warning(own.code(), path + ": " + own.detail()));
    }
    contents.units().forEach((column, unit) -> compare(column, new Stated(unit, path)));
    contents.grid().ifPresent(grid -> compareGrids(new Stated(grid, path)));
  }

  public List<Warning> list() {
    return warnings.list();
  }

  private void compareGrids(Stated grid) {
    if (firstGrid == null) {
      firstGrid = grid;
    } else if (!firstGrid.text.equals(grid.text)) {
      warnings.add(
          new Warning(
              Warning.Code.GRIDS_DIFFER,
              "The rows of %s are the cells of %s, but those of %s are the cells of %s"
                  .formatted(firstGrid.path, firstGrid.text, grid.path, grid.text)));
    }
  }

  private void compare(String column, Stated stated) {
    Stated first = firstUnits.computeIfAbsent(column.toLowerCase(Locale.ROOT), _ -> stated);
    if (!first.text.equals(stated.text)) {
      warnings.add(
          new Warning(
              Warning.Code.UNITS_DIFFER,
              "Column %s is in '%s' in %s, but in '%s' in %s; values are not converted"
                  .formatted(column, first.text, first.path, stated.text, stated.path)));
    }
  }
}
