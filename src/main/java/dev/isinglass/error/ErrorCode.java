package dev.isinglass.error;

/// Why a request failed. The names are public API: clients switch on them.
public enum ErrorCode {
  /// The text is not SQL.
  SYNTAX,
  /// An unknown table, column or function, or wrong types.
  VALIDATION,
  /// Valid SQL that the engine does not run.
  UNSUPPORTED,
  /// Overflow, division by zero, or an argument outside a function's domain.
  ARITHMETIC,
  /// A value that an operation cannot take: text that is no number, a malformed pattern, a scalar
  /// subquery with two rows.
  BAD_VALUE,
  /// A data file that is damaged, ambiguous or at odds with the rest of its table.
  BAD_FILE,
  /// A path that leaves the data folder.
  FORBIDDEN_PATH,
  /// A configured limit, memory and disk included.
  LIMIT,
  TIMEOUT,
  CANCELLED,
  /// A plugin function threw.
  PLUGIN_FAILED,
  /// An uploaded jar or function definition that cannot be installed.
  BAD_PLUGIN,
  /// A hook that contradicts its function.
  UNSOUND_HOOK,
  /// A malformed request body, option or header.
  BAD_REQUEST,
  UNAUTHORIZED,
  FORBIDDEN,
  NOT_FOUND,
  /// A query id or a name that is in use, or something that a view or function still needs.
  CONFLICT,
  /// The admission queue is full.
  BUSY,
  /// The server is shutting down, or its bucket cannot be read.
  UNAVAILABLE,
  /// A fault of the server itself.
  INTERNAL
}
