package dev.isinglass.storage.file;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/// Serves short reads of a remote file from a window, for code that cannot name its ranges first:
/// that which reads metadata, or a CSV file for the first time. The window grows while the reads
/// move forward.
final class WindowedFile implements OpenFile {
  private static final int SMALLEST = 64 << 10;

  /// On the heap, for each file that is being indexed.
  private static final int LARGEST = 2 << 20;

  private final RemoteFile file;
  private byte[] window = new byte[0];
  private long start;
  private long bytesRead;

  WindowedFile(RemoteFile file) {
    this.file = file;
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public void read(long position, MemorySegment target) {
    long end = position + target.byteSize();
    file.checkRange(position, target.byteSize());
    for (long at = position; at < end; ) {
      if (at < start || at >= start + window.length) {
        moveTo(at, end - at);
      }
      int count = (int) (Math.min(end, start + window.length) - at);
      MemorySegment.copy(window, (int) (at - start), target, JAVA_BYTE, at - position, count);
      at += count;
    }
    bytesRead += target.byteSize();
  }

  private void moveTo(long position, long needed) {
    long skipped = position - (start + window.length);
    boolean onward = skipped >= 0 && skipped < LARGEST / 2;
    long wanted =
        window.length > 0 && size() <= LARGEST ? size() : onward ? 4L * window.length : SMALLEST;
    int length = (int) Math.min(size(), Math.clamp(Math.max(needed, wanted), SMALLEST, LARGEST));
    // What lies before a footer is likely to be wanted next.
    long from = Math.min(position, size() - length);
    byte[] fetched = new byte[length];
    file.download(
        from,
        length,
        (offset, bytes, count) -> System.arraycopy(bytes, 0, fetched, (int) offset, count));
    window = fetched;
    start = from;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() {
    window = new byte[0];
  }
}
