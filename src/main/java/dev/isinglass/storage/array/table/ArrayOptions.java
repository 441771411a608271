package dev.isinglass.storage.array.table;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The named arguments of `read_netcdf` and `read_zarr`.
///
/// @param dimensions the grid, or null to choose one
/// @param group such as `/a/b`
/// @param decode false gives the stored numbers: no NULLs, unpacking or times
/// @param validRange whether values outside `valid_min`, `valid_max` or `valid_range` are NULL
/// @param encoding of text that names none
record ArrayOptions(
    @Nullable List<String> dimensions,
    String group,
    boolean decode,
    boolean validRange,
    Charset encoding) {
  private static final List<String> NAMES =
      List.of("dimensions", "group", "decode", "valid_range", "encoding");

  static ArrayOptions of(Map<String, String> options) {
    for (String name : options.keySet()) {
      if (!NAMES.contains(name)) {
        throw invalid("There is no option " + name + ", only " + String.join(", ", NAMES));
      }
    }
    String dimensions = options.get("dimensions");
    String group = options.getOrDefault("group", "").replaceAll("^/|/$", "");
    String encoding = options.getOrDefault("encoding", "UTF-8");
    return new ArrayOptions(
        dimensions == null ? null : names(dimensions),
        "/" + group,
        flag(options, "decode", true),
        flag(options, "valid_range", false),
        charset(encoding).orElseThrow(() -> invalid("There is no encoding " + encoding)));
  }

  static Optional<Charset> charset(String name) {
    try {
      return Optional.of(Charset.forName(name));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static List<String> names(String text) {
    List<String> names =
        Stream.of(text.split(",", -1)).map(String::strip).filter(it -> !it.isEmpty()).toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw invalid("The option dimensions names a dimension twice");
    }
    return names;
  }

  private static boolean flag(Map<String, String> options, String name, boolean otherwise) {
    String value = options.getOrDefault(name, String.valueOf(otherwise));
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw invalid("The option " + name + " is true or false, not " + value);
    }
    return Boolean.parseBoolean(value);
  }

  private static IsinglassException invalid(String detail) {
    return new IsinglassException(ErrorCode.VALIDATION, detail);
  }
}
