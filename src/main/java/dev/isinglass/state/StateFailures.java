package dev.isinglass.state;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/// Words for a state folder that is read-only or full, which is no fault of the server.
public final class StateFailures {
  private StateFailures() {}

  public static IsinglassException of(Path folder, IOException failure) {
    return new IsinglassException(ErrorCode.LIMIT, describe(folder, failure), failure);
  }

  public static String describe(Path folder, IOException failure) {
    return "Cannot write to %s: %s. The state folder must be writable and have free space"
        .formatted(folder, reason(failure));
  }

  /// The system's reason. For the commonest ones, Java's message is only the file's name.
  public static String reason(IOException failure) {
    return switch (failure) {
      case AccessDeniedException _ -> "Permission denied";
      case NoSuchFileException _ -> "No such file or directory";
      case FileAlreadyExistsException _ -> "A file is in the way";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }
}
