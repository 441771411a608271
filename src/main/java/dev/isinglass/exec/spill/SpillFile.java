package dev.isinglass.exec.spill;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.state.StateFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// A temporary file of batches. It loses its name as it is opened, so it goes when it is closed and
/// when the process ends, however that happens. Threads may write and read at once.
public final class SpillFile {
  private static final String SUFFIX = ".spill";

  private final QueryContext context;
  private final AtomicLong size = new AtomicLong();
  private @Nullable FileChannel channel;

  /// Nothing is created until the first write. The file is closed with `owner`.
  public SpillFile(QueryContext context, Memory owner) {
    this.context = context;
    owner.onClose(this::close);
  }

  /// Deletes what a process that died between making a file and opening it left behind.
  public static void removeLeftovers(Path folder) {
    if (Files.isDirectory(folder)) {
      try (var leftovers = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
        for (Path file : leftovers) {
          Files.deleteIfExists(file);
        }
      } catch (IOException failure) {
        throw new UncheckedIOException("Cannot clean the spill folder " + folder, failure);
      }
    }
  }

  /// Returns where the bytes went.
  long write(Buffer bytes, int length) {
    long position = size.getAndAdd(length);
    ByteBuffer rest = bytes.segment().asSlice(0, length).asByteBuffer();
    try {
      while (rest.hasRemaining()) {
        channel().write(rest, position + rest.position());
      }
    } catch (IOException failure) {
      throw cannotSpill(failure);
    }
    context.decisions().addSpilledBytes(length);
    return position;
  }

  void read(long position, int length, Buffer bytes) {
    ByteBuffer rest = bytes.reset(length).segment().asSlice(0, length).asByteBuffer();
    try {
      while (rest.hasRemaining()) {
        if (channel().read(rest, position + rest.position()) < 0) {
          throw new IOException("the file ends early");
        }
      }
    } catch (IOException failure) {
      throw new IsinglassException(
          ErrorCode.INTERNAL, "Spilled rows cannot be read back: " + failure.getMessage(), failure);
    }
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      channel = create(context);
    }
    return channel;
  }

  /// A new file that has no name.
  static FileChannel create(QueryContext context) throws IOException {
    Files.createDirectories(context.spillFolder());
    return FileChannel.open(
        Files.createTempFile(context.spillFolder(), "rows", SUFFIX),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  static IsinglassException cannotSpill(IOException failure) {
    return new IsinglassException(
        ErrorCode.LIMIT,
        "The query exceeds its memory and cannot spill to disk: " + StateFailures.reason(failure),
        failure);
  }

  private synchronized void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
