package dev.isinglass.storage.format;

import dev.isinglass.report.Warning;
import dev.isinglass.report.Warnings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Gathers a table's warnings from its files: each file's own, and where they disagree on units or
/// grids.
public final class FileWarnings {
  private final Warnings warnings = new Warnings();
  private final Map<String, Stated> firstUnits = new HashMap<>();
  private @Nullable Stated firstGrid;

  private record Stated(String text, String path) {}

  /// A file's own warnings, each with its path, within the bounds of [Warnings].
  public static List<Warning> of(String path, FileContents contents) {
    Warnings own = new Warnings();
    for (SkippedLines lines : contents.skippedLines()) {
      own.add(new Warning(Warning.Code.LINES_LEFT_OUT, lines.in(path) + ": " + lines.reason()));
    }
    for (Warning warning : contents.warnings()) {
      own.add(new Warning(warning.code(), path + ": " + warning.detail()));
    }
    return own.list();
  }

  public void add(Warning warning) {
    warnings.add(warning);
  }

  public void addUnit(String path, String column, String unit) {
    Stated first =
        firstUnits.computeIfAbsent(column.toLowerCase(Locale.ROOT), _ -> new Stated(unit, path));
    if (!first.text.equals(unit)) {
      warnings.add(
          new Warning(
              Warning.Code.UNITS_DIFFER,
              "Column %s is in '%s' in %s, but in '%s' in %s; values are not converted"
                  .formatted(column, first.text, first.path, unit, path)));
    }
  }

  public void addGrid(String path, String grid) {
    if (firstGrid == null) {
      firstGrid = new Stated(grid, path);
    } else if (!firstGrid.text.equals(grid)) {
      warnings.add(
          new Warning(
              Warning.Code.GRIDS_DIFFER,
              "The rows of %s are the cells of %s, but those of %s are the cells of %s"
                  .formatted(firstGrid.path, firstGrid.text, path, grid)));
    }
  }

  public List<Warning> list() {
    return warnings.list();
  }
}
