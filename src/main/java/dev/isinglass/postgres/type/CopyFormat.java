package dev.isinglass.postgres.type;

import dev.isinglass.postgres.wire.SqlState;

/// How `COPY … TO STDOUT` spells its rows.
///
/// @param nullText what stands for NULL
/// @param formulaGuard whether CSV text that a spreadsheet would run gets a leading apostrophe
public record CopyFormat(
    Style style, boolean header, String delimiter, String nullText, boolean formulaGuard) {
  public enum Style {
    TEXT,
    CSV,
    BINARY
  }

  /// Refuses what no reader could take apart again.
  public CopyFormat {
    String taken = style == Style.CSV ? "\"\r\n" : "\\\\.a-z0-9\r\n";
    if (!delimiter.matches("[\\x01-\\x7f&&[^" + taken + "]]")) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "COPY's delimiter must be one ASCII character that has no other meaning in the format");
    }
    String barred = delimiter + (style == Style.CSV ? "\"\r\n" : "\r\n");
    if (nullText.chars().anyMatch(it -> barred.indexOf(it) >= 0)) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "COPY's NULL cannot hold the delimiter, a line break or CSV's quote");
    }
    if (style == Style.BINARY && header) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error("A binary COPY has no header");
    }
  }
}
