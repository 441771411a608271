package dev.isinglass.storage.file;

/// One version of a file. Two are equal only if path and version are, so this is a cache key.
public non-sealed interface StoredFile extends Entry {
  long size();

  /// Text that changes whenever the file does, for keys that outlive the process.
  String version();

  /// False while the file is so new that it could be written again without its version changing,
  /// because clocks tick coarsely. Until then, nothing learned from it may be kept.
  boolean isSettled();

  /// Opens this version of the file.
  ///
  /// @throws IsinglassException `BAD_FILE` or `FORBIDDEN_PATH`
  OpenFile open();
}
