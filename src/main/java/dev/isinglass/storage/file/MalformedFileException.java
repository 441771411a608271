package dev.isinglass.storage.file;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;

/// What is wrong with a file's contents, from code that need not know the file's name.
public final class MalformedFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private ErrorCode code = ErrorCode.BAD_FILE;

  /// The reason completes "Cannot read FILE: "
  public MalformedFileException(String reason) {
    super(reason);
  }

  public MalformedFileException(String reason, Throwable cause) {
    super(reason, cause);
  }

  /// For a sound file that uses a part of its format that is not read: `UNSUPPORTED`.
  public static MalformedFileException unsupported(String reason) {
    MalformedFileException failure = new MalformedFileException(reason);
    failure.code = ErrorCode.UNSUPPORTED;
    return failure;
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
    ErrorCode code =
        failure instanceof MalformedFileException worded ? worded.code : ErrorCode.BAD_FILE;
    return new IsinglassException(code, "Cannot read " + path + ": " + reason, failure);
  }
}
