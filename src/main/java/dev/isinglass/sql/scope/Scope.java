package dev.isinglass.sql.scope;

import dev.isinglass.expr.Expr;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The columns that a FROM clause offers.
public record Scope(List<Entry> entries) {
  public static final Scope EMPTY = new Scope(List.of());

  public enum Visibility {
    EVERYWHERE,
    /// Left out of `*` and `t.*`, as `_file` is.
    BY_NAME,
    /// One side's copy of a USING column: only `t.a` and `t.*` reach it.
    QUALIFIED
  }

  /// One column.
  ///
  /// @param table its table's name or alias; empty if there is none
  /// @param value over the variables of the FROM clause's node
  /// @param refusal why no query may name it
  public record Entry(
      String table, String name, Expr value, Visibility visibility, @Nullable String refusal) {
    public Entry(String table, String name, Expr value, Visibility visibility) {
      this(table, name, value, visibility, null);
    }

    public Entry with(Visibility other) {
      return new Entry(table, name, value, other, refusal);
    }
  }

  public static Scope of(String table, List<String> names, List<? extends Expr> values) {
    return new Scope(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Entry(table, names.get(i), values.get(i), Visibility.EVERYWHERE))
            .toList());
  }

  public Scope join(Scope right) {
    return new Scope(Stream.concat(entries.stream(), right.entries.stream()).toList());
  }

  public List<Entry> star() {
    return entries.stream().filter(entry -> entry.visibility == Visibility.EVERYWHERE).toList();
  }

  public List<Entry> ofTable(String table) {
    return Names.matching(table, entries, Entry::table);
  }

  public List<Entry> named(String name) {
    return Names.matching(
        name, entries, entry -> entry.visibility == Visibility.QUALIFIED ? "" : entry.name);
  }
}
