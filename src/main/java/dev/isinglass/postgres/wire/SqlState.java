package dev.isinglass.postgres.wire;

import dev.isinglass.error.IsinglassException;
import java.util.Map;
import java.util.regex.Pattern;

/// The codes by which PostgreSQL's clients tell errors apart, under PostgreSQL's names.
public enum SqlState {
  WARNING("01000"),
  PROTOCOL_VIOLATION("08P01"),
  FEATURE_NOT_SUPPORTED("0A000"),
  DATA_EXCEPTION("22000"),
  NUMERIC_VALUE_OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  CHARACTER_NOT_IN_REPERTOIRE("22021"),
  INVALID_PARAMETER_VALUE("22023"),
  INVALID_TEXT_REPRESENTATION("22P02"),
  INVALID_BINARY_REPRESENTATION("22P03"),
  ACTIVE_SQL_TRANSACTION("25001"),
  READ_ONLY_SQL_TRANSACTION("25006"),
  NO_ACTIVE_SQL_TRANSACTION("25P01"),
  IN_FAILED_SQL_TRANSACTION("25P02"),
  INVALID_SQL_STATEMENT_NAME("26000"),
  INVALID_AUTHORIZATION_SPECIFICATION("28000"),
  INVALID_PASSWORD("28P01"),
  INVALID_CURSOR_NAME("34000"),
  EXTERNAL_ROUTINE_EXCEPTION("38000"),
  INVALID_SAVEPOINT_SPECIFICATION("3B001"),
  INVALID_CATALOG_NAME("3D000"),
  SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION("42000"),
  INSUFFICIENT_PRIVILEGE("42501"),
  SYNTAX_ERROR("42601"),
  UNDEFINED_COLUMN("42703"),
  UNDEFINED_OBJECT("42704"),
  UNDEFINED_FUNCTION("42883"),
  UNDEFINED_TABLE("42P01"),
  DUPLICATE_CURSOR("42P03"),
  DUPLICATE_PREPARED_STATEMENT("42P05"),
  INSUFFICIENT_RESOURCES("53000"),
  TOO_MANY_CONNECTIONS("53300"),
  PROGRAM_LIMIT_EXCEEDED("54000"),
  OBJECT_NOT_IN_PREREQUISITE_STATE("55000"),
  CANT_CHANGE_RUNTIME_PARAM("55P02"),
  QUERY_CANCELED("57014"),
  CANNOT_CONNECT_NOW("57P03"),
  INTERNAL_ERROR("XX000"),
  DATA_CORRUPTED("XX001");

  /// The engine has one code for several of these. By how its message starts, the finer one.
  private static final Map<Pattern, SqlState> FINER =
      Map.of(
          Pattern.compile("Unknown table (?!function )"), UNDEFINED_TABLE,
          Pattern.compile("Unknown column "), UNDEFINED_COLUMN,
          Pattern.compile("Unknown (table )?function |Cannot apply "), UNDEFINED_FUNCTION,
          Pattern.compile("Unknown type "), UNDEFINED_OBJECT,
          Pattern.compile("Division by zero"), DIVISION_BY_ZERO,
          Pattern.compile("'.*' is not a valid "), INVALID_TEXT_REPRESENTATION);

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  public SqlStateException error(String message) {
    return new SqlStateException(this, message);
  }

  static SqlState of(IsinglassException failure) {
    return switch (failure.code()) {
      case SYNTAX -> SYNTAX_ERROR;
      case VALIDATION -> finer(failure, SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION);
      case UNSUPPORTED -> FEATURE_NOT_SUPPORTED;
      case ARITHMETIC -> finer(failure, NUMERIC_VALUE_OUT_OF_RANGE);
      case BAD_VALUE -> finer(failure, DATA_EXCEPTION);
      case BAD_FILE -> DATA_CORRUPTED;
      case FORBIDDEN_PATH, UNAUTHORIZED, FORBIDDEN -> INSUFFICIENT_PRIVILEGE;
      case LIMIT -> PROGRAM_LIMIT_EXCEEDED;
      case TIMEOUT, CANCELLED -> QUERY_CANCELED;
      case PLUGIN_FAILED, BAD_PLUGIN, UNSOUND_HOOK -> EXTERNAL_ROUTINE_EXCEPTION;
      case BAD_REQUEST -> INVALID_PARAMETER_VALUE;
      case NOT_FOUND -> UNDEFINED_OBJECT;
      case CONFLICT -> OBJECT_NOT_IN_PREREQUISITE_STATE;
      case BUSY -> INSUFFICIENT_RESOURCES;
      case UNAVAILABLE -> CANNOT_CONNECT_NOW;
      case INTERNAL -> INTERNAL_ERROR;
    };
  }

  private static SqlState finer(IsinglassException failure, SqlState general) {
    return FINER.entrySet().stream()
        .filter(entry -> entry.getKey().matcher(failure.detail()).lookingAt())
        .findFirst()
        .map(Map.Entry::getValue)
        .orElse(general);
  }
}
