package dev.isinglass.storage.file;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// The only way to find files. No entry that it hands out lies outside the data folder.
///
/// Listings are streamed, in any order, on the caller's thread, and hold only a bounded number of
/// entries. They fail with `BAD_FILE`, or with whatever a callback throws.
public non-sealed interface Folder extends Entry {
  /// Hands over the files and folders directly in this one whose names pass the filter.
  void list(Predicate<String> names, Consumer<Entry> entries);

  /// Hands over the files at any depth. A bucket needs no request for each folder.
  ///
  /// @param wanted is asked about each name in each folder, before anything below that name is
  ///     handed over. False leaves out the file, or the folder with all that is in it.
  default void walk(BiPredicate<Folder, String> wanted, Consumer<StoredFile> files) {
    list(
        name -> wanted.test(this, name),
        entry -> {
          switch (entry) {
            case Folder folder -> folder.walk(wanted, files);
            case StoredFile file -> files.accept(file);
          }
        });
  }

  Optional<Entry> child(String name);

  /// Empty if the store keeps none, as a bucket does not.
  default Optional<Stamp> stamp() {
    return Optional.empty();
  }

  /// What changes when an entry of a folder is added, removed or replaced by another file.
  ///
  /// @param settled false if it is so new that a further change might leave it as it is
  record Stamp(long digest, boolean settled) {}

  /// For a filter that few names pass.
  default List<Entry> list(Predicate<String> names) {
    List<Entry> entries = new ArrayList<>();
    list(names, entries::add);
    return entries;
  }
}
