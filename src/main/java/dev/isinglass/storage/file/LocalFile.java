package dev.isinglass.storage.file;

import dev.isinglass.error.IsinglassException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A file on this machine, told from its other versions by size, time and file key.
///
/// It is read, never mapped: a mapped file that shrinks crashes the process.
record LocalFile(String path, Path location, long size, long modifiedNanos, @Nullable Object key)
    implements StoredFile {
  private static final long KERNEL_TICK_MILLIS = 20;
  private static final long WHOLE_SECONDS_TICK_MILLIS = 2_000;

  static LocalFile of(String path, Path location, BasicFileAttributes attributes) {
    return new LocalFile(
        path,
        location,
        attributes.size(),
        attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS),
        attributes.fileKey());
  }

  /// Of the key, only the inode counts: each machine that mounts a volume numbers the device anew.
  @Override
  public String version() {
    String identity = String.valueOf(key);
    return size + " " + modifiedNanos + " " + identity.substring(identity.indexOf(",ino=") + 1);
  }

  @Override
  public boolean isSettled() {
    long tick = modifiedNanos % 1_000_000_000 == 0 ? WHOLE_SECONDS_TICK_MILLIS : KERNEL_TICK_MILLIS;
    return Math.abs(System.currentTimeMillis() - modifiedNanos / 1_000_000) > tick;
  }

  @Override
  public OpenFile open() {
    return new Reader();
  }

  static IsinglassException failure(String path, IOException failure) {
    return MalformedFileException.naming(
        path, new MalformedFileException(reason(failure), failure));
  }

  /// Without the file's place on this machine, which is none of a client's business.
  static String reason(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> FileStore.GONE;
      case AccessDeniedException _ -> "permission is denied";
      case FileSystemException other -> String.valueOf(other.getReason());
      default -> String.valueOf(failure.getMessage());
    };
  }

  private final class Reader implements OpenFile {
    private @Nullable FileChannel channel;
    private long bytesRead;

    @Override
    public long size() {
      return size;
    }

    @Override
    public void read(long position, MemorySegment target) {
      // An interrupt closes the channel. It says nothing about the file, so it is put off.
      boolean interrupted = Thread.interrupted();
      try {
        while (true) {
          try {
            fill(position, target.asByteBuffer());
            return;
          } catch (ClosedByInterruptException _) {
            interrupted |= Thread.interrupted();
            channel = null;
          }
        }
      } catch (IOException failure) {
        throw failure(path, failure);
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }

    private void fill(long position, ByteBuffer target) throws IOException {
      if (channel == null) {
        channel = FileChannel.open(location, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
      }
      while (target.hasRemaining() && channel.read(target, position + target.position()) >= 0) {
        // A read may be partial.
      }
      // After the read, because a writer changes the time before it changes the bytes.
      if (!LocalFile.this.equals(of(path, location, LocalFolder.attributes(location)))) {
        throw new IOException(FileStore.CHANGED);
      }
      if (target.hasRemaining()) {
        throw new IOException("it ends too early");
      }
      bytesRead += target.position();
    }

    @Override
    public long bytesRead() {
      return bytesRead;
    }

    @Override
    public void close() {
      try {
        if (channel != null) {
          channel.close();
        }
      } catch (IOException failure) {
        throw failure(path, failure);
      }
    }
  }
}
