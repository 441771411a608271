package dev.isinglass.postgres.type;

import dev.isinglass.postgres.wire.FrontendMessage;
import dev.isinglass.postgres.wire.SqlState;
import java.util.ArrayList;
import java.util.List;

/// Which values travel in binary.
///
/// @param binary empty if none does; else one for all values, or one for each
public record FormatCodes(List<Boolean> binary) {
  public static final FormatCodes TEXT = new FormatCodes(List.of());
  public static final FormatCodes BINARY = new FormatCodes(List.of(true));

  public static FormatCodes read(FrontendMessage message) {
    List<Boolean> binary = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      int code = message.count();
      if (code > 1) {
        throw SqlState.PROTOCOL_VIOLATION.error("There is no format with the code " + code);
      }
      binary.add(code == 1);
    }
    return new FormatCodes(binary);
  }

  public boolean isBinary(int index) {
    return !binary.isEmpty() && binary.get(binary.size() == 1 ? 0 : index);
  }

  public void checkCovers(int values) {
    if (binary.size() > 1 && binary.size() != values) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "%d formats were given for %d values".formatted(binary.size(), values));
    }
  }
}
