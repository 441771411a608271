package dev.isinglass.storage.file;

/// A file or a folder within the data folder.
public sealed interface Entry permits Folder, StoredFile {
  /// Within the data folder, with `/` between the names; empty for the data folder itself.
  String path();

  default String name() {
    return path().substring(path().lastIndexOf('/') + 1);
  }
}
