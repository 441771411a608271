package dev.isinglass.storage.file;

import org.jspecify.annotations.Nullable;

/// Keeps the file that a reader used last open, and counts the bytes read from all of them.
public final class HeldFile implements AutoCloseable {
  private @Nullable StoredFile stored;
  private @Nullable OpenFile open;
  private long bytesOfClosedFiles;

  /// Valid until another file is opened.
  public OpenFile open(StoredFile file) {
    if (open == null || !file.equals(stored)) {
      close();
      stored = file;
      open = file.open();
    }
    return open;
  }

  public long bytesRead() {
    return bytesOfClosedFiles + (open == null ? 0 : open.bytesRead());
  }

  @Override
  public void close() {
    bytesOfClosedFiles = bytesRead();
    try (OpenFile _ = open) {
      open = null;
    }
  }
}
