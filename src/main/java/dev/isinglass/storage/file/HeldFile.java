package dev.isinglass.storage.file;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Keeps the file that a reader used last open, and counts the bytes read from all of them.
public final class HeldFile implements AutoCloseable {
  private @Nullable StoredFile stored;
  private @Nullable OpenFile open;
  private @Nullable BlockBytes fetched;
  private long bytesOfClosedFiles;

  /// Makes these bytes the source of remote files. Call it before the first block and each later.
  public void readFrom(BlockBytes bytes) {
    fetched = bytes;
  }

  /// Valid until another file is opened.
  public OpenFile open(StoredFile file) {
    if (open == null || !file.equals(stored)) {
      close();
      stored = file;
      open =
          fetched != null && file instanceof RemoteFile remote ? new Fetched(remote) : file.open();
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

  /// Reads from the present block's bytes, since a stream over it may outlast a block.
  private final class Fetched implements OpenFile {
    private final RemoteFile file;
    private long bytesRead;

    Fetched(RemoteFile file) {
      this.file = file;
    }

    @Override
    public long size() {
      return file.size();
    }

    @Override
    public void read(long position, MemorySegment target) {
      Objects.requireNonNull(fetched).read(file, position, target);
      bytesRead += target.byteSize();
    }

    @Override
    public long bytesRead() {
      return bytesRead;
    }

    @Override
    public void close() {}
  }
}
