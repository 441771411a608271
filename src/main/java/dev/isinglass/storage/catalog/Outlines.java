package dev.isinglass.storage.catalog;

import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.Waiting;
import dev.isinglass.storage.format.StorageFormat;
import dev.isinglass.storage.index.IndexState;
import dev.isinglass.storage.index.Total;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// The tables for someone who browses their columns, and must not wait for a million files. A small
/// table is as it is now. A large one is as it was last indexed, or else as some of its files are.
/// Damaged files are left out.
final class Outlines implements Tables {
  private static final int MANY_FILES = 100;
  private static final int SAMPLED_FILES = 16;

  private final TableCatalog catalog;
  private final CatalogSnapshot current;

  Outlines(TableCatalog catalog, Waiting waiting) {
    this.catalog = catalog;
    this.current = catalog.snapshot(true, waiting);
  }

  @Override
  public List<String> names() {
    return current.names();
  }

  @Override
  public Optional<Table> find(String name) {
    return catalog.folder().table(name).flatMap(this::ifLarge).or(() -> current.find(name));
  }

  @Override
  public Table read(String format, List<String> globs, Map<String, String> options) {
    return ifLarge(TableSource.ofCall(catalog.formats().named(format), globs, options))
        .orElseGet(() -> current.read(format, globs, options));
  }

  private Optional<Table> ifLarge(TableSource source) {
    OpenTable open = catalog.tables().of(source);
    IndexState known = open.index().known();
    if (known.listed() != null) {
      return known.files().total(Total.SOUND_FILES) < MANY_FILES
          ? Optional.empty()
          : Optional.of(open.table(known, true));
    }
    List<String> paths =
        source.format() == null ? catalog.folder().someFiles(source, MANY_FILES) : List.of();
    return paths.size() < MANY_FILES ? Optional.empty() : sample(paths);
  }

  /// Files of arrays are left out of a table that has files of rows.
  private Optional<Table> sample(List<String> paths) {
    Map<StorageFormat, List<String>> byFormat =
        paths.stream()
            .filter(path -> path.chars().noneMatch(character -> "*?[{\\".indexOf(character) >= 0))
            .sorted()
            .collect(
                Collectors.groupingBy(
                    path -> catalog.formats().byExtension(path).orElseThrow(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return byFormat.entrySet().stream()
        .min(Comparator.comparing(files -> files.getKey().holdsArrays()))
        .map(
            files ->
                current.read(
                    files.getKey().name(),
                    files.getValue().stream().limit(SAMPLED_FILES).toList(),
                    Map.of()));
  }
}
