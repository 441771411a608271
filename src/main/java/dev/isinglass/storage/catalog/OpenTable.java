package dev.isinglass.storage.catalog;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.index.IndexSnapshot;
import dev.isinglass.storage.index.IndexState;
import dev.isinglass.storage.index.PageCache;
import dev.isinglass.storage.index.TableIndex;
import dev.isinglass.storage.index.Total;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/// A table that has been asked for, with its index, across queries.
final class OpenTable {
  private final FileIndexer indexer;
  private final TableIndex index;
  private final PageCache cache;
  private final Map<Boolean, TableVersion> latest = new HashMap<>();

  OpenTable(FileIndexer indexer, TableIndex index, PageCache cache) {
    this.indexer = indexer;
    this.index = index;
    this.cache = cache;
  }

  FileIndexer indexer() {
    return indexer;
  }

  TableIndex index() {
    return index;
  }

  /// The table that the files of a finished listing make.
  ///
  /// @throws IsinglassException `BAD_FILE`, if they make none
  synchronized MergedTable table(IndexState state, boolean skipDamaged) {
    IndexSnapshot files = state.files();
    boolean skips = skipDamaged && files.total(Total.DAMAGED_FILES) > 0;
    TableVersion version = latest.get(skips);
    if (version == null || !version.files().equals(files)) {
      try {
        version = new TableVersion(this, files, skips, cache);
      } catch (IsinglassException failure) {
        index.expire();
        throw failure;
      }
      latest.values().removeIf(other -> !other.files().equals(files));
      latest.put(skips, version);
    }
    return new MergedTable(version, Objects.requireNonNull(state.listed()));
  }
}
