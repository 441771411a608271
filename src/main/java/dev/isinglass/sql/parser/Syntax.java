package dev.isinglass.sql.parser;

import dev.isinglass.expr.TypeName;
import dev.isinglass.sql.algebra.WindowFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A part of a parsed statement. Those declared here are expressions, and their parts.
public sealed interface Syntax
    permits Syntax.Constant,
        Syntax.Parameter,
        Syntax.Name,
        Syntax.Star,
        Syntax.Cast,
        Syntax.Operation,
        Syntax.Call,
        Syntax.Frame,
        QuerySyntax,
        FromSyntax {
  /// The offset in the text at which an error in it is shown.
  int at();

  /// The fields of `(a, b)`, or else this alone.
  default List<Syntax> fields() {
    return this instanceof Operation row && is("ROW") ? row.operands() : List.of(this);
  }

  /// Whether it is an [Operation] with one of these operators.
  default boolean is(String... operators) {
    return this instanceof Operation operation && List.of(operators).contains(operation.operator());
  }

  /// A number is a `BigDecimal`, or a `Double` if it has an exponent.
  record Constant(int at, @Nullable Object value) implements Syntax {}

  record Parameter(int at, int number) implements Syntax {}

  record Name(int at, List<String> parts) implements Syntax {
    public boolean isSimple() {
      return parts.size() == 1;
    }

    public String text() {
      return String.join(".", parts);
    }
  }

  /// `*` or `t.*`, and the `ALL` of ORDER BY.
  record Star(int at, List<String> qualifier, List<Amendment> amendments) implements Syntax {
    public Star(int at) {
      this(at, List.of(), List.of());
    }
  }

  /// A column that EXCLUDE drops from a `*`, or to which REPLACE gives a value.
  record Amendment(Name column, @Nullable Syntax value) {}

  /// `CAST`, `TRY_CAST`, `::`, and a literal such as `DATE '2020-01-03'`.
  record Cast(int at, Syntax value, TypeName type, boolean nullOnFailure) implements Syntax {}

  /// An operator as it is spelt, such as `+` or `IS NOT NULL`, or a form such as `CASE` or `ROW`.
  record Operation(int at, String operator, List<Syntax> operands) implements Syntax {
    Operation(int at, String operator, Syntax... operands) {
      this(at, operator, List.of(operands));
    }

    public Syntax operand(int position) {
      return operands.get(position);
    }
  }

  /// A call by name.
  ///
  /// @param name in lower case
  /// @param order from `ORDER BY` among the arguments, or from `WITHIN GROUP`
  /// @param nulls `IGNORE` or `RESPECT`
  record Call(
      int at,
      String name,
      List<Syntax> args,
      boolean distinct,
      List<Key> order,
      @Nullable Syntax filter,
      @Nullable String nulls,
      @Nullable Window window)
      implements Syntax {
    public Call(int at, String name, List<Syntax> args) {
      this(at, name, args, false, List.of(), null, null, null);
    }

    public boolean hasAggregateClauses() {
      return distinct || !order.isEmpty() || filter != null;
    }

    public boolean hasOnlyArguments() {
      return !hasAggregateClauses() && nulls == null && window == null;
    }
  }

  /// An item of ORDER BY.
  record Key(Syntax value, boolean descending, boolean nullsFirst) {}

  /// What follows OVER; `base` names a declared window that it adds to.
  record Window(
      @Nullable Name base, List<Syntax> partition, List<Key> order, @Nullable Frame frame) {}

  record Frame(int at, WindowFrame.Unit unit, End start, End end, WindowFrame.Exclusion exclusion)
      implements Syntax {}

  /// The side is -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING; UNBOUNDED has no offset.
  record End(int side, @Nullable Syntax offset) {}

  /// An expression that makes a column, and its text.
  record Item(Syntax value, @Nullable String alias, String text) {}
}
