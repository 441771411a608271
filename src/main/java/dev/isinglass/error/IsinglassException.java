package dev.isinglass.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A failure with a code and a message written for the user.
public final class IsinglassException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// A place in the user's SQL text; both numbers count from 1.
  public record Position(int line, int column) {}

  private final ErrorCode code;
  private final boolean causedByValues;
  private final transient @Nullable Position position;

  public IsinglassException(ErrorCode code, String detail) {
    this(code, detail, null, null);
  }

  public IsinglassException(ErrorCode code, String detail, @Nullable Throwable cause) {
    this(code, detail, null, cause);
  }

  public IsinglassException(
      ErrorCode code, String detail, @Nullable Position position, @Nullable Throwable cause) {
    this(
        code, detail, position, cause, code == ErrorCode.ARITHMETIC || code == ErrorCode.BAD_VALUE);
  }

  private IsinglassException(
      ErrorCode code,
      String detail,
      @Nullable Position position,
      @Nullable Throwable cause,
      boolean causedByValues) {
    super(detail, cause);
    this.causedByValues = causedByValues;
    this.code = code;
    this.position = position;
  }

  /// `PLUGIN_FAILED`, for a body that refused the values of some row.
  public static IsinglassException refusedByPlugin(String detail) {
    return new IsinglassException(ErrorCode.PLUGIN_FAILED, detail, null, null, true);
  }

  /// The first coded failure in the chain of causes, or else `failure` as a fault of the server.
  public static IsinglassException from(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IsinglassException coded) {
        return coded;
      }
    }
    return switch (failure) {
      case StackOverflowError _ ->
          new IsinglassException(ErrorCode.LIMIT, "The query is nested too deeply", failure);
      case OutOfMemoryError _ ->
          new IsinglassException(ErrorCode.LIMIT, "The server ran out of heap memory", failure);
      default -> new IsinglassException(ErrorCode.INTERNAL, "Internal error: " + failure, failure);
    };
  }

  public ErrorCode code() {
    return code;
  }

  /// Whether the values of some row are at fault, and not the query, a file, a limit or the server.
  public boolean isCausedByValues() {
    return causedByValues;
  }

  public String detail() {
    return String.valueOf(getMessage());
  }

  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }
}
