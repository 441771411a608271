package dev.isinglass.sql.query;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.sql.parser.FromSyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/// The columns that USING or NATURAL joins on, and which then show as one.
final class SharedColumns {
  private record Pair(Scope.Entry left, Scope.Entry right) {}

  private final List<Pair> pairs = new ArrayList<>();

  SharedColumns(Environment environment, FromSyntax.Join join, Scope left, Scope right) {
    List<Syntax.Name> names = Objects.requireNonNull(join.using());
    if (!names.isEmpty()) {
      names.forEach(name -> add(environment, name, name.text(), left, right));
      return;
    }
    Scope visible = new Scope(right.star());
    for (Scope.Entry entry : left.star()) {
      if (!visible.named(entry.name()).isEmpty()) {
        add(environment, join, entry.name(), left, visible);
      }
    }
  }

  /// In an ASOF JOIN the last column is the time.
  Expr condition(boolean asOf) {
    List<Expr> terms = new ArrayList<>();
    for (Pair pair : pairs) {
      Expr equal = Calls.of(Builtin.EQUAL, pair.left.value(), pair.right.value());
      terms.add(
          asOf && pair.equals(pairs.getLast())
              ? Calls.of(Builtin.GREATER_OR_EQUAL, equal.args())
              : equal);
    }
    return Exprs.and(terms);
  }

  /// The shared columns first, and then all others.
  Scope merged(Scope both, String type) {
    List<Scope.Entry> entries = new ArrayList<>();
    Set<Scope.Entry> hidden = new HashSet<>();
    for (Pair pair : pairs) {
      Expr either = Calls.of(Builtin.COALESCE, pair.left.value(), pair.right.value());
      Expr value =
          switch (type) {
            case "FULL" -> either;
            case "RIGHT" -> either.args().getLast();
            default -> either.args().getFirst();
          };
      entries.add(new Scope.Entry("", pair.left.name(), value, Scope.Visibility.EVERYWHERE));
      hidden.add(pair.left);
      hidden.add(pair.right);
    }
    for (Scope.Entry entry : both.entries()) {
      entries.add(hidden.contains(entry) ? entry.with(Scope.Visibility.QUALIFIED) : entry);
    }
    return new Scope(entries);
  }

  private void add(Environment environment, Syntax at, String name, Scope left, Scope right) {
    Pair pair =
        new Pair(
            only(environment, at, name, left, "left"), only(environment, at, name, right, "right"));
    if (pairs.contains(pair)) {
      throw environment.invalid(at, "Column " + name + " is joined on twice");
    }
    pairs.add(pair);
  }

  private static Scope.Entry only(
      Environment environment, Syntax at, String name, Scope side, String which) {
    List<Scope.Entry> found = side.named(name);
    if (found.size() != 1) {
      throw environment.invalid(
          at,
          "The %s side of the join has %s column %s"
              .formatted(which, found.isEmpty() ? "no" : "more than one", name));
    }
    return found.getFirst();
  }
}
