package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import org.jspecify.annotations.Nullable;

/// A type as a user wrote it.
///
/// @param length the `n` of `VARCHAR(n)`, to which a cast cuts the text, or of `TIMESTAMP(n)` below
///     6, to which it rounds the seconds; else [#UNLIMITED]
/// @param sized false for a bare `NUMERIC` or `TIMESTAMP`, which keep the digits of an exact value
///     or of a literal
/// @param catalogType in lower case, if it is a type of PostgreSQL's catalog, such as `regclass`
public record TypeName(DataType type, int length, boolean sized, @Nullable String catalogType) {
  public static final int UNLIMITED = -1;

  public TypeName(DataType type, int length, boolean sized) {
    this(type, length, sized, null);
  }

  public TypeName(DataType type) {
    this(type, UNLIMITED, true);
  }
}
