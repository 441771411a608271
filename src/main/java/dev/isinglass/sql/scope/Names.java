package dev.isinglass.sql.scope;

import dev.isinglass.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// The rules for names: they match without regard to case, an exact match first.
public final class Names {
  public static final String PUBLIC = "public";

  private Names() {}

  /// The candidates that are spelt exactly like `name`, or else those that differ only in case.
  public static <T> List<T> matching(String name, List<T> candidates, Function<T, String> nameOf) {
    List<T> found = new ArrayList<>();
    boolean exact = false;
    for (T candidate : candidates) {
      String other = nameOf.apply(candidate);
      if (other.equals(name)) {
        if (!exact) {
          found.clear();
        }
        exact = true;
        found.add(candidate);
      } else if (!exact && other.equalsIgnoreCase(name)) {
        found.add(candidate);
      }
    }
    return found;
  }

  /// The name, or if that is taken, the name with the first free number from `suffix`. It is then
  /// taken too.
  public static String unique(String name, int suffix, Set<String> taken) {
    String unique = name;
    for (int next = suffix; !taken.add(unique); next++) {
      unique = name + "_" + next;
    }
    return unique;
  }

  /// The names, with `_1`, `_2`… added to those that repeat.
  public static List<String> unique(List<String> names) {
    Set<String> taken = new HashSet<>();
    return names.stream().map(name -> unique(name, 1, taken)).toList();
  }

  /// Whether it is the name of a schema: `public`, which holds all tables and views, or one of
  /// those that describe them.
  public static boolean isSchema(String name) {
    return Stream.of(PUBLIC, "pg_catalog", "information_schema").anyMatch(name::equalsIgnoreCase);
  }

  /// `names` with the first ones replaced by `aliases`.
  public static List<String> rename(
      Environment environment, List<String> names, List<Syntax.Name> aliases) {
    if (aliases.size() > names.size()) {
      throw environment.invalid(
          aliases.get(names.size()),
          aliases.size() + " names are given for " + names.size() + " columns");
    }
    return Stream.concat(
            aliases.stream().map(Syntax.Name::text), names.stream().skip(aliases.size()))
        .toList();
  }
}
