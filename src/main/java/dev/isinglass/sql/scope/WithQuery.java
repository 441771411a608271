package dev.isinglass.sql.scope;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.parser.Syntax;
import java.util.function.BiFunction;
import java.util.function.Function;

/// A name that a WITH clause gives.
///
/// @param reader gives the rows for one use, in that use's environment, or refuses it at its node
public record WithQuery(String name, BiFunction<Environment, Syntax, BoundQuery> reader) {
  /// A name that cannot be used yet.
  public static WithQuery refused(String name, Function<Syntax, IsinglassException> refusal) {
    return new WithQuery(
        name,
        (_, at) -> {
          throw refusal.apply(at);
        });
  }
}
