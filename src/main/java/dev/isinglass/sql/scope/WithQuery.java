package dev.isinglass.sql.scope;

import dev.isinglass.error.IsinglassException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;

/// A name that a WITH clause gives.
///
/// @param reader gives the rows for one use, in that use's environment, or refuses it at its node
public record WithQuery(String name, BiFunction<Environment, SqlNode, BoundQuery> reader) {
  /// A name that cannot be used yet.
  public static WithQuery refused(String name, Function<SqlNode, IsinglassException> refusal) {
    return new WithQuery(
        name,
        (_, at) -> {
          throw refusal.apply(at);
        });
  }
}
