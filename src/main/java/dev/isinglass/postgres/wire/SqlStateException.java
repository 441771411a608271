package dev.isinglass.postgres.wire;

import dev.isinglass.error.IsinglassException;

/// A failure as a PostgreSQL client is told of it.
public final class SqlStateException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;
  private final String detail;
  private final int position;
  private final String routine;

  SqlStateException(SqlState state, String message) {
    this(state, message, "", 0, "");
  }

  /// @param position counts characters from 1; 0 if there is none
  /// @param routine the function of PostgreSQL by which drivers know this failure; mostly empty
  private SqlStateException(
      SqlState state, String message, String detail, int position, String routine) {
    super(message);
    this.state = state;
    this.detail = detail;
    this.position = position;
    this.routine = routine;
  }

  /// Says that a statement must be prepared again, so that drivers which cache them do so.
  public static SqlStateException columnsChanged() {
    return new SqlStateException(
        SqlState.FEATURE_NOT_SUPPORTED,
        "The statement's columns have changed since it was described; prepare it again",
        "",
        0,
        "RevalidateCachedQuery");
  }

  public static SqlStateException of(Throwable failure) {
    return failure instanceof SqlStateException stated ? stated : of(failure, "", 0);
  }

  /// A failure of the engine, with its own code as the detail.
  ///
  /// @param sql the text that its line and column count in
  /// @param offset how many characters the client sent before that text
  public static SqlStateException of(Throwable failure, String sql, int offset) {
    IsinglassException coded = IsinglassException.from(failure);
    int position =
        sql.isEmpty() ? 0 : coded.position().map(at -> offset + index(sql, at)).orElse(0);
    SqlStateException stated =
        new SqlStateException(
            SqlState.of(coded),
            coded.detail(),
            "Isinglass error code " + coded.code(),
            position,
            "");
    stated.initCause(failure);
    return stated;
  }

  public SqlState state() {
    return state;
  }

  /// Whether the client has broken the protocol, so that its connection must end.
  public boolean isFatal() {
    return state == SqlState.PROTOCOL_VIOLATION;
  }

  String detail() {
    return detail;
  }

  String routine() {
    return routine;
  }

  int position() {
    return position;
  }

  private static int index(String sql, IsinglassException.Position at) {
    int lineStart = 0;
    for (int line = 1; line < at.line(); line++) {
      lineStart = sql.indexOf('\n', lineStart) + 1;
    }
    return sql.codePointCount(0, lineStart) + at.column();
  }
}
