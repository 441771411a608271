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
///
/// @param scope the shared columns first, and then all others
record SharedColumns(Expr condition, Scope scope) {
  static SharedColumns of(Environment environment, FromSyntax.Join join, Scope left, Scope right) {
    List<Syntax.Name> names = Objects.requireNonNull(join.using());
    Scope others = names.isEmpty() ? new Scope(right.star()) : right;
    if (names.isEmpty()) {
      names =
          left.star().stream()
              .filter(column -> !others.named(column.name()).isEmpty())
              .map(column -> new Syntax.Name(join.at(), List.of(column.name())))
              .toList();
    }
    List<Expr> terms = new ArrayList<>();
    List<Scope.Entry> entries = new ArrayList<>();
    Set<Scope.Entry> hidden = new HashSet<>();
    for (Syntax.Name name : names) {
      Scope.Entry first = only(environment, name, left, "left");
      Scope.Entry second = only(environment, name, others, "right");
      if (!hidden.addAll(List.of(first, second))) {
        throw environment.invalid(name, "Column " + name.text() + " is joined on twice");
      }
      boolean time = join.asOf() && terms.size() == names.size() - 1;
      terms.add(
          Calls.of(time ? Builtin.GREATER_OR_EQUAL : Builtin.EQUAL, first.value(), second.value()));
      Expr either = Calls.of(Builtin.COALESCE, first.value(), second.value());
      Expr value =
          switch (join.type()) {
            case FULL -> either;
            case RIGHT -> either.args().getLast();
            default -> either.args().getFirst();
          };
      entries.add(new Scope.Entry("", first.name(), value, Scope.Visibility.EVERYWHERE));
    }
    for (Scope.Entry entry : left.join(right).entries()) {
      entries.add(hidden.contains(entry) ? entry.with(Scope.Visibility.QUALIFIED) : entry);
    }
    return new SharedColumns(Exprs.and(terms), new Scope(entries));
  }

  private static Scope.Entry only(
      Environment environment, Syntax.Name name, Scope side, String which) {
    List<Scope.Entry> found = side.named(name.text());
    if (found.size() != 1) {
      throw environment.invalid(
          name,
          "The %s side of the join has %s column %s"
              .formatted(which, found.isEmpty() ? "no" : "more than one", name.text()));
    }
    return found.getFirst();
  }
}
