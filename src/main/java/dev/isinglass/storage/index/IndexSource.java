package dev.isinglass.storage.index;

import java.util.Optional;

/// The files that an index is made from.
public interface IndexSource {
  /// For the log.
  String name();

  /// Adds every file, but for those in the folders that the listing has [no need][Listing#need] of.
  void list(Listing listing);

  /// Reads a file's metadata, in its present version if the listed one is gone. Empty if there is
  /// none. Called from many threads.
  ///
  /// @param besideRows whether files of arrays are displaced
  /// @param keep whether it is worth keeping the metadata for a scan
  Optional<IndexedFile> describe(ListedFile file, boolean besideRows, boolean keep);

  /// How many files to describe at once.
  int concurrency();
}
