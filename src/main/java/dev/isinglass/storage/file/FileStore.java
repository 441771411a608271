package dev.isinglass.storage.file;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.time.Duration;
import java.util.Optional;

/// Where the data lies: a folder or a bucket. Safe for many threads.
public interface FileStore extends AutoCloseable {
  /// Why a file cannot be read in the version that was listed.
  String CHANGED = "it changed while it was being read; run the query again";

  String GONE = "it is no longer there";

  /// Whether a failure says that a file is not as it was listed, so that a new listing may help.
  static boolean isOutdated(IsinglassException failure) {
    return failure.code() == ErrorCode.BAD_FILE
        && (failure.detail().endsWith(CHANGED) || failure.detail().endsWith(GONE));
  }

  /// An absolute path or a URL, without secrets or a closing slash. It tells stores apart, and a
  /// path in SQL may start with it.
  String location();

  /// The data folder itself.
  ///
  /// @throws dev.isinglass.error.IsinglassException `BAD_FILE`, if it is not there
  Folder root();

  /// A file that a listing once showed, perhaps in another process. If that version is gone, either
  /// this or the first read fails with `BAD_FILE`. No path leads out of the store.
  StoredFile file(String path, long size, String version);

  /// How many files to have under way at once, when a little of each is read.
  int concurrency();

  /// How old a listing may be, unless the settings say otherwise.
  Duration freshness();

  /// All that a remote store has been asked; empty for a folder on this machine. The files of a
  /// remote store are [RemoteFile]s.
  default Optional<Traffic> traffic() {
    return Optional.empty();
  }

  /// What is at a path now.
  default Optional<Entry> find(String path) {
    Optional<Entry> entry = Optional.of(root());
    for (String name : path.isEmpty() ? new String[0] : path.split("/", -1)) {
      entry =
          entry.flatMap(at -> at instanceof Folder folder ? folder.child(name) : Optional.empty());
    }
    return entry;
  }

  @Override
  default void close() {}
}
