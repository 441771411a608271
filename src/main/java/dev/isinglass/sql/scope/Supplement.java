package dev.isinglass.sql.scope;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.TypeName;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Tables, functions and types that exist for only some clients, as PostgreSQL's catalog does. A
/// user's own names come first, and a view sees none of these.
public interface Supplement {
  Supplement NONE = new Supplement() {};

  /// While it is bound, each statement that the thread binds has a supplement made by it.
  ScopedValue<Function<Tables, Supplement>> SOURCE = ScopedValue.newInstance();

  /// A function.
  ///
  /// @param givesRows whether the call gives a list, of which each element is to be a row
  record Routine(Function<List<Expr>, Expr> call, boolean givesRows) {
    public static Routine of(Function<List<Expr>, Expr> call) {
      return new Routine(call, false);
    }
  }

  /// By its name, which may have a schema's before it.
  default Optional<Table> table(String name) {
    return Optional.empty();
  }

  /// By its name in lower case.
  default Optional<Routine> function(String name) {
    return Optional.empty();
  }

  /// The value of a word in lower case that names no column, such as `current_user`.
  default Optional<Expr> keyword(String name) {
    return Optional.empty();
  }

  /// What is then cast to the engine's own type for this name.
  default Expr beforeCast(Expr value, TypeName type) {
    if (type.catalogType() != null) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "Unknown type " + type.catalogType() + "; only PostgreSQL's clients have it");
    }
    return value;
  }

  /// What a select list gives for a value.
  default Expr shown(Expr value) {
    return value;
  }
}
