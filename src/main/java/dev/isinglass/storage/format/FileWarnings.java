package dev.isinglass.storage.format;

import dev.isinglass.report.Warning;
import dev.isinglass.report.Warnings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Gathers a table's warnings from its files: each file's own, and where they disagree on units.
public final class FileWarnings {
  private final Warnings warnings = new Warnings();
  private final Map<String, Stated> firstUnits = new HashMap<>();

  private record Stated(String unit, String path) {}

  public void add(String path, FileContents contents) {
    for (SkippedLines lines : contents.skippedLines()) {
      warnings.add(
          new Warning(Warning.Code.LINES_LEFT_OUT, lines.in(path) + ": " + lines.reason()));
    }
    for (Warning own : contents.warnings()) {
      warnings.add(new Warning(own.code(), path + ": " + own.detail()));
    }
    contents.units().forEach((column, unit) -> compare(column, new Stated(unit, path)));
  }

  public List<Warning> list() {
    return warnings.list();
  }

  private void compare(String column, Stated stated) {
    Stated first = firstUnits.computeIfAbsent(column.toLowerCase(Locale.ROOT), _ -> stated);
    if (!first.unit.equals(stated.unit)) {
      warnings.add(
          new Warning(
              Warning.Code.UNITS_DIFFER,
              "Column %s is in '%s' in %s, but in '%s' in %s; values are not converted"
                  .formatted(column, first.unit, first.path, stated.unit, stated.path)));
    }
  }
}
