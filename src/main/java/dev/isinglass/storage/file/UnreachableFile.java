package dev.isinglass.storage.file;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;

/// An entry that may not or cannot be read: a link out of the data folder, or a closed folder.
public record UnreachableFile(String path, ErrorCode code, String reason) implements StoredFile {
  @Override
  public long size() {
    return 0;
  }

  @Override
  public String version() {
    return "";
  }

  @Override
  public boolean isSettled() {
    return false;
  }

  @Override
  public OpenFile open() {
    throw failure();
  }

  public IsinglassException failure() {
    return new IsinglassException(code, "Cannot read " + path + ": " + reason);
  }
}
