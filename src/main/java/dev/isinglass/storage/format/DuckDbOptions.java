package dev.isinglass.storage.format;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// DuckDB's options of the `read_` functions that ask for what is done here in any case. A value
/// that asks for anything else is refused, never ignored.
public final class DuckDbOptions {
  private static final String ON = "true|1";
  private static final String OFF = "false|0";
  private static final String EITHER = ON + "|" + OFF;
  private static final String COUNT = "-?\\d+";

  /// @param values a regular expression for those that are accepted
  /// @param instead what happens here
  private record Option(Set<String> names, String values, String instead) {
    Option(String names, String values, String instead) {
      this(Stream.of(names.split(" ")).collect(Collectors.toSet()), values, instead);
    }
  }

  private static final List<Option> COMMON =
      List.of(
          new Option("hive_partitioning", ON, "folders named key=value always give columns"),
          new Option("hive_types_autocast", ON, "partition columns are always typed; cast them"),
          new Option("union_by_name", ON, "the files' columns are always matched by name"),
          new Option("filename", OFF, "select the hidden column _file for each row's path"));

  private static final Map<String, List<Option>> BY_FUNCTION =
      Map.of(
          "read_parquet",
          List.of(
              new Option("file_row_number", OFF, "use row_number() OVER (PARTITION BY _file)"),
              new Option("can_have_nan", EITHER, "NaN is always allowed for")),
          "read_csv",
          List.of(
              new Option("auto_detect", ON, "what no option states is always detected"),
              new Option("sample_size files_to_sniff", COUNT, "types rest on all the rows"),
              new Option("parallel", EITHER, "blocks are read in parallel, and kept in order"),
              new Option("strict_mode", ON, "a malformed row fails the query"),
              new Option("ignore_errors store_rejects", OFF, "a malformed row fails the query"),
              new Option("normalize_names", OFF, "columns keep their names; see the option names"),
              new Option(
                  "compression",
                  "auto|auto_detect|infer|none|uncompressed|gzip|zstd",
                  "gzip and Zstandard are recognised, and no others are read"),
              new Option("new_line", "(\\\\[rn]|[\r\n]){1,2}", "lines end in LF, CRLF or CR"),
              new Option(
                  "max_line_size maximum_line_size buffer_size", COUNT, "a row may have 16 MiB")));

  private DuckDbOptions() {}

  /// The options that are left for the format to read.
  ///
  /// @param function in lower case, as are the options' names
  /// @throws IsinglassException `VALIDATION`
  public static Map<String, String> without(String function, Map<String, String> given) {
    Map<String, String> left = new LinkedHashMap<>(given);
    for (List<Option> options : List.of(COMMON, BY_FUNCTION.getOrDefault(function, List.of()))) {
      for (Option option : options) {
        for (String name : option.names) {
          String value = left.remove(name);
          if (value != null && !value.matches("(?i)" + option.values)) {
            throw new IsinglassException(
                ErrorCode.VALIDATION,
                "%s cannot take %s => %s: %s".formatted(function, name, value, option.instead));
          }
        }
      }
    }
    return left;
  }
}
