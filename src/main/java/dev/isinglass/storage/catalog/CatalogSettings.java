package dev.isinglass.storage.catalog;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How the data folder is read.
///
/// @param ignoredNames files and folders that are never data, as patterns with `*` and `?`
/// @param metadataCacheBytes the most heap that footers and decoded parts of indexes keep between
///     queries
/// @param stateFolder where indexes and statistics learned from files are kept; null keeps none
/// @param freshness how old a table's listing may be; null leaves that to the store
public record CatalogSettings(
    List<String> ignoredNames,
    long metadataCacheBytes,
    @Nullable Path stateFolder,
    @Nullable Duration freshness) {
  public static final CatalogSettings DEFAULT =
      new CatalogSettings(
          List.of(".*", "_*", "README", "README.*", "*.part", "*.tmp"), 256L << 20, null);

  public CatalogSettings {
    ignoredNames = List.copyOf(ignoredNames);
    if (metadataCacheBytes < 0) {
      throw new IllegalArgumentException("The metadata cache cannot have a negative size");
    }
    if (freshness != null && freshness.isNegative()) {
      throw new IllegalArgumentException("The freshness cannot be negative");
    }
  }

  public CatalogSettings(
      List<String> ignoredNames, long metadataCacheBytes, @Nullable Path stateFolder) {
    this(ignoredNames, metadataCacheBytes, stateFolder, null);
  }

  public CatalogSettings withFreshness(@Nullable Duration age) {
    return new CatalogSettings(ignoredNames, metadataCacheBytes, stateFolder, age);
  }

  public CatalogSettings withStateFolder(Path folder) {
    return new CatalogSettings(ignoredNames, metadataCacheBytes, folder, freshness);
  }
}
