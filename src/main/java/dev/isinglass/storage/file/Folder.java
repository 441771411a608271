package dev.isinglass.storage.file;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// The only way to reach files. No entry that it hands out lies outside the data folder.
public non-sealed interface Folder extends Entry {
  /// The entries whose names pass the filter, as they are now, in no particular order.
  ///
  /// @throws IsinglassException `BAD_FILE`, if the folder cannot be listed
  List<Entry> list(Predicate<String> names);

  Optional<Entry> child(String name);
}
