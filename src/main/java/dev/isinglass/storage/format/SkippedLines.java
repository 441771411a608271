package dev.isinglass.storage.format;

/// Lines of a text file, counted from 1, that were found not to be data without the user saying so.
public record SkippedLines(long first, long last, String reason) {
  /// Their place as editors take it: `ships.csv:2`, or `ships.csv:1-3`.
  public String in(String path) {
    return path + ":" + first + (last > first ? "-" + last : "");
  }
}
