package dev.isinglass.storage.catalog;

import dev.isinglass.storage.FileFormat;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.file.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The tables of one query: each is listed once, when it is first named.
final class CatalogSnapshot implements Tables {
  private final DataFolder folder;
  private final boolean skipDamaged;
  private final Waiting waiting;
  private final Map<String, Optional<Table>> byName = new HashMap<>();
  private final Map<List<?>, Table> bySource = new HashMap<>();
  private @Nullable List<String> names;

  CatalogSnapshot(DataFolder folder, boolean skipDamaged, Waiting waiting) {
    this.folder = folder;
    this.skipDamaged = skipDamaged;
    this.waiting = waiting;
  }

  @Override
  public synchronized List<String> names() {
    if (names == null) {
      names = folder.tableNames();
    }
    return names;
  }

  @Override
  public synchronized Optional<Table> find(String name) {
    return byName.computeIfAbsent(name, this::lookUp);
  }

  @Override
  public synchronized Table read(FileFormat kind, List<String> globs, Map<String, String> options) {
    return bySource.computeIfAbsent(
        List.of(kind, List.copyOf(globs), Map.copyOf(options)),
        _ -> folder.read(kind, globs, options, waiting).table(skipDamaged));
  }

  private Optional<Table> lookUp(String name) {
    List<Entry> entries = folder.entriesNamed(name);
    if (entries.isEmpty()) {
      folder.refuseOtherFile(name);
      return Optional.empty();
    }
    // Two spellings of a name must see the same files.
    return Optional.of(
        bySource.computeIfAbsent(
            entries.stream().map(Entry::path).toList(),
            _ -> folder.load(name, entries, waiting).table(skipDamaged)));
  }
}
