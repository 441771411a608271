package dev.isinglass.postgres.session;

import dev.isinglass.column.DataType;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.ValueText;
import dev.isinglass.postgres.catalog.PgCatalog;
import dev.isinglass.postgres.wire.SqlState;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Something that SHOW gives, and that SET may change. A value that would change an answer in
/// PostgreSQL, and cannot here, is refused.
///
/// @param reader gives the value to keep for the one that a client wrote, or null to refuse it;
///     a setting without one cannot be changed
record Setting(
    String name,
    String initial,
    String description,
    @Nullable Function<String, @Nullable String> reader) {
  private static final Pattern TIME_LIMIT = Pattern.compile("(\\d{1,10}) *(ms|s|min|h|d)?");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  /// Those that a client is told of at the start, and whenever they change.
  static final List<Setting> REPORTED =
      List.of(
          new Setting("application_name", "", "The client's name for itself.", value -> value),
          new Setting("client_encoding", "UTF8", "Text is always UTF-8.", Setting::encoding),
          only("DateStyle", "ISO, MDY", "Dates are always ISO.", "iso(, *\\w+)?|ymd|mdy|dmy"),
          flag("default_transaction_read_only", "off", "Whether definitions are refused."),
          only("IntervalStyle", "postgres", "Intervals have PostgreSQL's own style.", "postgres"),
          only(
              "TimeZone",
              "UTC",
              "The time zone is always UTC; AT TIME ZONE gives another's clock.",
              "(etc/)?(utc|gmt|zulu|z)([+-]?0+(:00)?)?|[+-]?0+(:00)?"),
          only("standard_conforming_strings", "on", "A backslash is always itself.", "on|true"),
          fixed("in_hot_standby", "off"),
          fixed("integer_datetimes", "on"),
          fixed("is_superuser", "off"),
          fixed("server_encoding", "UTF8"),
          fixed("server_version", PgCatalog.SERVER_VERSION),
          fixed("session_authorization", ""));

  private static final List<Setting> OTHERS =
      List.of(
          new Setting(
              "statement_timeout",
              "0",
              "The time limit of each query, such as 30s; 0 for the server's.",
              value -> TIME_LIMIT.matcher(value).matches() ? value : null),
          flag("transaction_read_only", "off", "Whether definitions are refused."),
          isolation("transaction_isolation"),
          isolation("default_transaction_isolation"),
          only("bytea_output", "hex", "Binary strings are always hexadecimal.", "hex"),
          flag("isinglass.hooks", "on", "Whether hooks may add predicates."),
          flag("isinglass.pruning", "on", "Whether scans may skip files and row groups."),
          flag("isinglass.skip_damaged_files", "off", "Whether damaged files are left out."),
          choice("isinglass.offload", "Which operators move to a device", "auto", "all", "off"),
          choice("isinglass.device", "Which device they move to", "auto", "metal", "cpu"),
          choice("isinglass.cluster", "Which queries go to the cluster", "auto", "all", "off"),
          new Setting("isinglass.last_query", "", "The id of the session's last query.", null),
          fixed("server_version_num", PgCatalog.SERVER_VERSION_NUMBER),
          fixed("lc_collate", "C"),
          fixed("lc_ctype", "C"),
          fixed("max_identifier_length", "63"),
          fixed("max_index_keys", "32"),
          fixed("default_table_access_method", "heap"),
          ignored("search_path", "\"$user\", public"),
          ignored("client_min_messages", "notice"),
          ignored("extra_float_digits", "1"),
          ignored("idle_in_transaction_session_timeout", "0"),
          ignored("idle_session_timeout", "0"),
          ignored("jit", "off"),
          ignored("lc_messages", "C"),
          ignored("lc_monetary", "C"),
          ignored("lock_timeout", "0"),
          ignored("row_security", "on"),
          ignored("synchronous_commit", "on"),
          ignored("work_mem", "4MB"));

  /// By name, in any case.
  static final Map<String, Setting> ALL = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    Stream.concat(REPORTED.stream(), OTHERS.stream()).forEach(it -> ALL.put(it.name, it));
  }

  private static final int LONGEST_VALUE = 1000;

  static Setting named(String name) {
    Setting setting = ALL.get(name);
    if (setting == null) {
      throw SqlState.UNDEFINED_OBJECT.error(
          "Unknown setting " + name + Suggestions.didYouMean(name, ALL.keySet()));
    }
    return setting;
  }

  /// The value to keep.
  String read(String written) {
    if (reader == null) {
      throw SqlState.CANT_CHANGE_RUNTIME_PARAM.error(name + " cannot be changed");
    }
    String value = written.length() > LONGEST_VALUE ? null : reader.apply(written);
    if (value == null) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "%s cannot be %s. %s".formatted(name, ValueText.quoteBriefly(written), description));
    }
    return value;
  }

  /// A value of `statement_timeout`.
  static Duration timeLimit(String value) {
    Matcher parts = TIME_LIMIT.matcher(value);
    return parts.matches()
        ? Duration.ofMillis(
            Long.parseLong(parts.group(1))
                * MILLIS.getOrDefault(Objects.requireNonNullElse(parts.group(2), ""), 1L))
        : Duration.ZERO;
  }

  private static Setting fixed(String name, String value) {
    return new Setting(name, value, "What the server is; it cannot be changed.", null);
  }

  private static Setting ignored(String name, String value) {
    return new Setting(name, value, "Accepted for the clients that set it; no effect.", it -> it);
  }

  /// One that has a single value, in several spellings.
  private static Setting only(String name, String value, String description, String spellings) {
    Pattern accepted = Pattern.compile(spellings, Pattern.CASE_INSENSITIVE);
    return new Setting(
        name, value, description, written -> accepted.matcher(written).matches() ? value : null);
  }

  private static Setting isolation(String name) {
    return only(
        name,
        "read committed",
        "Each statement sees the files as they are when it starts, whatever the level.",
        "read (un)?committed|repeatable read|serializable");
  }

  private static Setting flag(String name, String initial, String description) {
    return new Setting(
        name,
        initial,
        description + " Either on or off.",
        written ->
            Casts.tryConvert(written, DataType.VARCHAR, DataType.BOOLEAN) instanceof Boolean on
                ? (on ? "on" : "off")
                : null);
  }

  private static Setting choice(String name, String description, String... values) {
    return new Setting(
        name,
        values[0],
        description + ": " + String.join(", ", values) + ".",
        written -> Stream.of(values).filter(written::equalsIgnoreCase).findFirst().orElse(null));
  }

  /// SQL_ASCII, which psql asks for where there is no locale, means "do not convert".
  private static @Nullable String encoding(String written) {
    return switch (written.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "")) {
      case "UTF8", "UNICODE" -> "UTF8";
      case "SQLASCII" -> "SQL_ASCII";
      default -> null;
    };
  }
}
