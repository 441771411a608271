package dev.isinglass.storage.index;

import dev.isinglass.storage.index.FileEntry.Role;

/// What is added up over the entries of a segment or of a whole index.
public enum Total {
  ENTRIES,
  SOUND_FILES,
  DAMAGED_FILES,
  /// Those that are not data.
  OTHER_FILES,
  FILES_OF_ROWS,
  FILES_OF_ARRAYS,
  DISPLACED_FILES,
  UNSETTLED_FILES,
  SKIPPED_LINES,
  BLOCKS,
  ROWS,
  SOUND_BYTES,
  DAMAGED_BYTES;

  long of(FileEntry entry) {
    return switch (this) {
      case ENTRIES -> 1;
      case SOUND_FILES -> one(entry.isSound());
      case DAMAGED_FILES -> one(entry.damage() != null);
      case OTHER_FILES -> one(!entry.isData());
      case FILES_OF_ROWS -> one(entry.role() == Role.ROWS);
      case FILES_OF_ARRAYS -> one(entry.role() == Role.ARRAYS);
      case DISPLACED_FILES -> one(entry.role() == Role.DISPLACED);
      case UNSETTLED_FILES -> one(!entry.settled());
      case SKIPPED_LINES -> entry.contents().skippedLines().size();
      case BLOCKS -> entry.contents().blocks();
      case ROWS -> entry.contents().rows();
      case SOUND_BYTES -> one(entry.isSound()) * entry.file().size();
      case DAMAGED_BYTES -> one(entry.damage() != null) * entry.file().size();
    };
  }

  private static long one(boolean counts) {
    return counts ? 1 : 0;
  }
}
