package dev.isinglass.storage.file;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;

/// What is wrong with a file's contents, from code that need not know the file's name.
public final class MalformedFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// The reason completes "Cannot read FILE: "
  public MalformedFileException(String reason) {
    super(reason);
  }

  public MalformedFileException(String reason, Throwable cause) {
    super(reason, cause);
  }

  /// A failure to read a file as the user sees it: `BAD_FILE` with the path, unless it has a code.
  public static IsinglassException naming(String path, Exception failure) {
    if (failure instanceof IsinglassException coded) {
      return coded;
    }
    String reason =
        failure instanceof MalformedFileException
            ? failure.getMessage()
            : "it is damaged (" + failure.getMessage() + ")";
    return new IsinglassException(
        ErrorCode.BAD_FILE, "Cannot read " + path + ": " + reason, failure);
  }
}
