package dev.isinglass.storage.catalog;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How the data folder is read.
///
/// @param ignoredNames files and folders that are never data, as patterns with `*` and `?`
/// @param metadataCacheBytes the most heap that footers and merged tables keep between queries
/// @param stateFolder where statistics learned from files are kept; null keeps none
public record CatalogSettings(
    List<String> ignoredNames, long metadataCacheBytes, @Nullable Path stateFolder) {
  public static final CatalogSettings DEFAULT =
      new CatalogSettings(
          List.of(".*", "_*", "README", "README.*", "*.part", "*.tmp"), 256L << 20, null);

  public CatalogSettings {
    ignoredNames = List.copyOf(ignoredNames);
    if (metadataCacheBytes < 0) {
      throw new IllegalArgumentException("The metadata cache cannot have a negative size");
    }
  }

  public CatalogSettings withStateFolder(Path folder) {
    return new CatalogSettings(ignoredNames, metadataCacheBytes, folder);
  }
}
