package dev.isinglass.storage.parquet;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.List;
import java.util.Map;

/// The named arguments of `read_parquet`.
///
/// @param binaryAsString reads byte arrays without an annotation as text
/// @param stringAsBinary reads text as bytes, which need not be UTF-8
/// @param int96AsMicros trades INT96's nanoseconds for years before 1677 and after 2262
record ReadOptions(boolean binaryAsString, boolean stringAsBinary, boolean int96AsMicros) {
  private static final List<String> NAMES =
      List.of("binary_as_string", "string_as_binary", "int96_as_micros");

  static ReadOptions parse(Map<String, String> options) {
    for (String name : options.keySet()) {
      if (!NAMES.contains(name)) {
        throw new IsinglassException(
            ErrorCode.VALIDATION,
            "read_parquet has no option " + name + "; it has " + String.join(", ", NAMES));
      }
    }
    return new ReadOptions(
        flag(options, NAMES.get(0)), flag(options, NAMES.get(1)), flag(options, NAMES.get(2)));
  }

  private static boolean flag(Map<String, String> options, String name) {
    String value = options.getOrDefault(name, "false");
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "The option " + name + " is true or false, not " + value);
    }
    return Boolean.parseBoolean(value);
  }
}
