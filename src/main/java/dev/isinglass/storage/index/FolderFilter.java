package dev.isinglass.storage.index;

/// Tells from a folder's path whether a query needs its files listed.
@FunctionalInterface
public interface FolderFilter {
  FolderFilter ALL = _ -> Need.ALL;

  enum Need {
    NONE,
    /// It depends on the names of the folders inside.
    SOME,
    ALL
  }

  Need of(String folder);
}
