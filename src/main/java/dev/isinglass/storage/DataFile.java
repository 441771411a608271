package dev.isinglass.storage;

import dev.isinglass.error.IsinglassException;
import java.util.List;
import java.util.Optional;

/// One file of a table. If its metadata cannot be read it has no rows, and only its partition
/// columns and its path have intervals, so that it can still be pruned by those.
public interface DataFile extends Statistics {
  /// Within the data folder.
  String path();

  /// The size of the whole file.
  long bytes();

  /// Why the file's metadata could not be read. A scan that does not prune the file throws this.
  Optional<IsinglassException> damage();

  List<RowGroup> rowGroups();
}
