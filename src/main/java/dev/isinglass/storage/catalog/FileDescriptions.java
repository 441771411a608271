package dev.isinglass.storage.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.FileReference;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.Folder;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.file.StoredFile;
import dev.isinglass.storage.file.UnreachableFile;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StorageFormat;
import java.util.function.Supplier;

/// Opens files by reference, and keeps their metadata within a bound. Safe for many threads.
final class FileDescriptions {
  /// However small their metadata, no more files than this are kept.
  private static final int MOST_FILES = 16_384;

  private final FileStore store;
  private final Formats formats;
  private final Cache<FileReference, Description> kept;

  /// What a reader still holds is found even if it is too large to keep.
  private final Cache<FileReference, Description> inUse =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  /// What a format made of a file.
  ///
  /// @param settled whether the file [was settled][StoredFile#isSettled] before it was read
  record Description(
      StorageFormat format, FileContents contents, int fingerprint, boolean settled) {}

  FileDescriptions(FileStore store, Formats formats, long mostBytes) {
    this.store = store;
    this.formats = formats;
    this.kept =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(mostBytes >> 10)
            .weigher(
                (FileReference _, Description file) ->
                    Math.clamp(
                        Math.max(file.contents().heapBytes(), mostBytes / MOST_FILES) >> 10,
                        1,
                        Integer.MAX_VALUE))
            .build();
  }

  FileStore store() {
    return store;
  }

  /// The metadata of a file that was indexed. This may read the file.
  ///
  /// @param fingerprint what the index has, and so what the positions of columns and blocks mean
  /// @throws IsinglassException `BAD_FILE`, if the file is no longer as it was
  Description of(FileReference file, int fingerprint) {
    Description found = kept.getIfPresent(file);
    if (found == null) {
      found = describe(file, () -> locate(file.path(), file.size(), file.version(), file.folder()));
      kept.put(file, found);
    }
    if (found.fingerprint() != fingerprint) {
      forget(file);
      throw changed(file.path());
    }
    return found;
  }

  /// The metadata of a file that is about to be indexed.
  Description toIndex(FileReference file, Supplier<StoredFile> stored, boolean keep) {
    Description known = inUse.getIfPresent(file);
    if (known != null && !known.settled()) {
      forget(file);
    }
    if (!keep) {
      // Even a weak entry for each of a million files would fill the heap between collections.
      return known != null && known.settled() ? known : read(file, stored);
    }
    Description found = describe(file, stored);
    kept.put(file, found);
    return found;
  }

  /// A listed file or claimed folder, in that version.
  StoredFile locate(String path, long size, String version, boolean claimed) {
    if (!claimed) {
      return store.file(path, size, version);
    }
    StoredFile now =
        store.find(path).orElse(null) instanceof Folder folder ? formats.claim(folder) : null;
    if (now == null || !now.version().equals(version)) {
      throw now instanceof UnreachableFile unreachable ? unreachable.failure() : changed(path);
    }
    return now;
  }

  static IsinglassException changed(String path) {
    return MalformedFileException.naming(path, new MalformedFileException(FileStore.CHANGED));
  }

  private Description describe(FileReference file, Supplier<StoredFile> stored) {
    return inUse.get(file, _ -> read(file, stored));
  }

  private Description read(FileReference file, Supplier<StoredFile> located) {
    try {
      StorageFormat format = formats.named(file.format());
      StoredFile stored = located.get();
      boolean settled = stored.isSettled();
      FileContents contents = format.describe(stored, file.options());
      return new Description(format, contents, contents.fingerprint(), settled);
    } catch (RuntimeException failure) {
      throw MalformedFileException.naming(file.path(), failure);
    }
  }

  private void forget(FileReference file) {
    kept.invalidate(file);
    inUse.invalidate(file);
  }
}
