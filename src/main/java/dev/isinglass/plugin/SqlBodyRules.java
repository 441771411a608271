package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Keeps the SQL-bodied functions working through a change of the registry.
final class SqlBodyRules {
  private final SqlBodyChecker checker;

  SqlBodyRules(SqlBodyChecker checker) {
    this.checker = checker;
  }

  /// Refuses a draft in which the added function is invalid, or one that works today is broken.
  void check(Catalog today, Catalog draft, @Nullable SqlBodiedFunction added) {
    if (added != null) {
      checker.check(added, new Functions(draft, false));
    }
    for (SqlBodiedFunction caller : draft.sqlBodied()) {
      Optional<String> problem = caller.equals(added) ? Optional.empty() : problem(caller, draft);
      if (problem.isPresent() && problem(caller, today).isEmpty()) {
        throw new IsinglassException(
            ErrorCode.CONFLICT,
            "This would break the function %s, so change or remove that first: %s"
                .formatted(caller.name(), problem.get()));
      }
    }
  }

  private Optional<String> problem(SqlBodiedFunction function, Catalog catalog) {
    try {
      checker.check(function, new Functions(catalog, false));
      return Optional.empty();
    } catch (IsinglassException invalid) {
      return Optional.of(invalid.detail());
    }
  }
}
