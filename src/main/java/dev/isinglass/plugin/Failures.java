package dev.isinglass.plugin;

/// Turns what plugin code throws into one short line.
final class Failures {
  private static final int LONGEST = 500;

  private Failures() {}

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
