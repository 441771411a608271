package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;

/// Turns what plugin code throws into one short line.
final class Failures {
  private static final int LONGEST = 500;

  private Failures() {}

  static IsinglassException badPlugin(String detail) {
    return new IsinglassException(ErrorCode.BAD_PLUGIN, detail);
  }

  static String describe(Throwable failure) {
    String name = failure.getClass().getSimpleName();
    try {
      String message = failure.getMessage();
      Throwable cause = failure.getCause();
      if (message == null && cause != null) {
        message = cause.toString();
      }
      String text = message == null ? name : name + ": " + message;
      return text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text;
    } catch (RuntimeException | Error unprintable) {
      return name;
    }
  }
}
