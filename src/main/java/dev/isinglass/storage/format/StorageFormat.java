package dev.isinglass.storage.format;

import dev.isinglass.column.Memory;
import dev.isinglass.expr.Declaration;
import dev.isinglass.storage.file.StoredFile;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// A kind of data file. It deals with one file at a time; the catalog does the listing, caching,
/// matching of columns, widening and partitions.
///
/// Any `RuntimeException` from a format reaches the user as `BAD_FILE` with the file's path, unless
/// it is an [IsinglassException]. Throw [MalformedFileException] to word the reason.
public interface StorageFormat {
  /// What scan tasks and indexes call it, in lower case. It never changes.
  String name();

  /// The table function that reads it, such as `read_parquet(paths)`.
  Declaration function();

  /// Such files give way to the others under one table's name, since a folder that holds both
  /// usually holds originals and their conversions.
  default boolean holdsArrays() {
    return false;
  }

  /// The endings of this format's file names, in lower case and with the dot.
  List<String> extensions();

  /// Whether a file whose name has no extension is of this format.
  default boolean recognises(StoredFile file) {
    return false;
  }

  /// The names of the files by which this format claims a folder, to read it as one
  /// [dev.isinglass.storage.file.ClaimedFolder].
  default Set<String> folderDocuments() {
    return Set.of();
  }

  /// Whether it takes another format's files too, when it is given a folder.
  default boolean alsoReads(StorageFormat other) {
    return false;
  }

  /// Checks the named arguments of `read_…`, before any file is opened.
  ///
  /// @throws IsinglassException `VALIDATION`
  void checkOptions(Map<String, String> options);

  /// Reads a file's schema and blocks. Called from many threads; the result is cached until the
  /// file changes.
  FileContents describe(StoredFile file, Map<String, String> options);

  /// A reader of the files that this format described, for one thread.
  BlockReader reader(Memory memory);

  /// Whether a column of any type can be delivered as the text that the file holds. Such files do
  /// not conflict when one has numbers where another has words.
  default boolean canReadAsText() {
    return false;
  }
}
