package dev.isinglass.storage.file;

/// A file whose every read is a request, which takes milliseconds however short it is. Scans read
/// it through [BlockBytes].
public interface RemoteFile extends StoredFile {
  /// Takes the bytes of a range, part by part and in order.
  @FunctionalInterface
  interface Receiver {
    /// Called on another thread, and perhaps once more after [#download] has failed.
    ///
    /// @param offset from the start of the range
    void accept(long offset, byte[] bytes, int count);
  }

  /// Fetches a range of this version for the [current][Requester#current] requester, and waits.
  ///
  /// @throws dev.isinglass.error.IsinglassException `BAD_FILE` if the version is gone, or
  ///     `UNAVAILABLE`
  void download(long position, long length, Receiver receiver);

  /// A listed file of the same store. This makes no request.
  RemoteFile another(String path, long size, String version);

  @Override
  default boolean isSettled() {
    return true;
  }

  @Override
  default OpenFile open() {
    return new WindowedFile(this);
  }

  /// Refuses a read that leaves the file.
  default void checkRange(long position, long length) {
    if (position < 0 || length > size() - position) {
      throw MalformedFileException.naming(path(), new MalformedFileException("it ends too early"));
    }
  }
}
