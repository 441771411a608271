package dev.isinglass.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement to run.
///
/// @param id null to have one made
/// @param user who asks, for the report
/// @param params values for the `?` marks: null, `Boolean`, a `Number` or a `String`
/// @param recorded false to keep it out of the history and from the listeners, as for a warm-up
/// @param admin whether it may be a statement that defines or changes something, as REFRESH does
public record QueryRequest(
    @Nullable String id,
    String user,
    String sql,
    List<? extends @Nullable Object> params,
    QueryOptions options,
    boolean recorded,
    boolean admin) {
  /// The user who has shown no token.
  public static final String ANONYMOUS = "anonymous";

  /// A request of someone who may only query.
  public QueryRequest(
      @Nullable String id,
      String user,
      String sql,
      List<? extends @Nullable Object> params,
      QueryOptions options,
      boolean recorded) {
    this(id, user, sql, params, options, recorded, false);
  }

  /// A request of the program that owns the engine.
  public static QueryRequest of(String sql, QueryOptions options) {
    return new QueryRequest(null, "local", sql, List.of(), options, true, true);
  }

  public QueryRequest withParams(List<? extends @Nullable Object> values) {
    return new QueryRequest(id, user, sql, values, options, recorded, admin);
  }
}
