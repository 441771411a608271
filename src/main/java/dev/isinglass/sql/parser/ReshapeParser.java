package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.expr.SqlText;
import dev.isinglass.sql.parser.FromSyntax.Axis;
import dev.isinglass.sql.parser.Syntax.Item;
import java.util.ArrayList;
import java.util.List;

/// Parses PIVOT, UNPIVOT, SUMMARIZE and TABLESAMPLE. The first three stay free as names, so each is
/// taken only where what follows could not follow a name.
record ReshapeParser(Lexemes in, QueryParser queries) {
  boolean atStatement() {
    FromParser joins = new FromParser(in, queries);
    Lexeme second = in.peek(1);
    // A table of that name may have an alias, with columns, before a join.
    int after = in.peek(2).is("(") ? 5 : 2;
    while (after > 2 && in.peek(after - 1).is(",")) {
      after += 2;
    }
    return in.next().isAny("PIVOT", "UNPIVOT", "SUMMARIZE")
        && (second.isAny("(", "SELECT", "WITH", "FROM")
            || second.type() == Lexeme.Type.STRING
            || (second.isName()
                && !SqlText.RESERVED.contains(second.key())
                && !joins.atJoin(1)
                && !joins.atJoin(after)));
  }

  /// As a table's alias, `pivot (a, b)` holds only names.
  boolean atClause() {
    return in.next().is("TABLESAMPLE")
        || (in.next().is("UNPIVOT") && in.peek(2).is("NULLS"))
        || (in.next().isAny("PIVOT", "UNPIVOT")
            && in.peek(1).is("(")
            && !in.peek(3).isAny(",", ")"));
  }

  /// `SUMMARIZE query`, `PIVOT source [ON axis, …] [USING aggregate, …] [GROUP BY column, …]`, or
  /// `UNPIVOT source ON column, … [INTO NAME name VALUE value, …]`
  FromSyntax statement() {
    Lexeme verb = in.take();
    if (verb.is("SUMMARIZE")) {
      return new FromSyntax.Summarize(verb.start(), queries.queryOrTable());
    }
    FromSyntax source = new FromParser(in, queries).item();
    if (verb.is("PIVOT")) {
      List<Axis> axes = in.skip("ON") ? queries.items(this::axis) : List.of();
      return new FromSyntax.Pivot(verb.start(), source, axes, items("USING"), items("GROUP", "BY"));
    }
    in.expect("ON");
    List<Item> columns = unpivoted();
    String name = "name";
    List<String> values = List.of("value");
    if (in.skip("INTO", "NAME")) {
      name = name();
      in.expect("VALUE", "VALUES");
      values = in.next().is("(") ? in.enclosedList(this::name) : in.list(this::name);
    }
    return new FromSyntax.Unpivot(verb.start(), source, columns, name, values, false);
  }

  FromSyntax clause(FromSyntax source) {
    Lexeme verb = in.take();
    if (verb.is("TABLESAMPLE")) {
      return sample(verb.start(), source);
    }
    boolean keepsNulls = !in.skip("EXCLUDE", "NULLS") && in.skip("INCLUDE", "NULLS");
    return in.enclosed(
        () ->
            verb.is("PIVOT")
                ? pivot(verb.start(), source)
                : unpivot(verb.start(), source, keepsNulls));
  }

  /// `aggregate, … FOR key IN (value, …) … [GROUP BY column, …]`
  private FromSyntax pivot(int at, FromSyntax source) {
    List<Item> aggregates = items();
    in.expect("FOR");
    List<Axis> axes = new ArrayList<>();
    do {
      axes.add(axis());
    } while (in.skip(",") || !in.next().isAny(")", "GROUP"));
    return new FromSyntax.Pivot(at, source, axes, aggregates, items("GROUP", "BY"));
  }

  private Axis axis() {
    Syntax key = queries.expressions.before("IN");
    if (!in.skip("IN")) {
      return new Axis(key, List.of());
    }
    return new Axis(
        key,
        in.enclosed(
            () -> queries.atQuery() ? List.of(new Item(queries.query(), null, "")) : items()));
  }

  /// `value FOR name IN (column, …)`
  private FromSyntax unpivot(int at, FromSyntax source, boolean keepsNulls) {
    List<String> values = in.next().is("(") ? in.enclosedList(this::name) : List.of(name());
    in.expect("FOR");
    String name = name();
    in.expect("IN");
    return new FromSyntax.Unpivot(
        at, source, in.enclosed(this::unpivoted), name, values, keepsNulls);
  }

  /// Columns, or `* [EXCLUDE (column, …)]`, which may stand in `COLUMNS(…)`.
  private List<Item> unpivoted() {
    if (in.peek(2).is("*") && in.peek(1).is("(") && in.skip("COLUMNS")) {
      return in.enclosed(this::unpivoted);
    }
    int at = in.next().start();
    return in.skip("*")
        ? List.of(new Item(new Syntax.Star(at, List.of(), queries.exclusions()), null, "*"))
        : items();
  }

  /// `[method] (size [% | PERCENT | ROWS]) [REPEATABLE (seed)]`
  private FromSyntax sample(int at, FromSyntax source) {
    Lexeme named = in.next();
    boolean hasMethod = in.skipAny("BERNOULLI", "SYSTEM", "RESERVOIR");
    boolean enclosed = in.skip("(");
    if (!in.next().isConstant() && !in.next().isAny("-", "(")) {
      throw in.expected("BERNOULLI (percentage), SYSTEM (percentage) or (count ROWS)");
    }
    Syntax size = queries.expressions.before("%");
    boolean percent = in.skipAny("%", "PERCENT");
    boolean rows = !percent && in.skip("ROWS");
    String method = hasMethod ? named.key() : percent ? "BERNOULLI" : "RESERVOIR";
    if (method.equals("RESERVOIR") ? percent : rows) {
      throw in.error(
          ErrorCode.UNSUPPORTED,
          named,
          "BERNOULLI and SYSTEM take a percentage, and RESERVOIR a number of rows");
    }
    if (enclosed) {
      in.expect(")");
    }
    Syntax seed =
        in.peek(1).is("(") && in.skip("REPEATABLE")
            ? in.enclosed(queries.expressions::expression)
            : null;
    return new FromSyntax.Sample(at, source, method, size, seed);
  }

  /// `expression [[AS] alias], …` after these words; none if they are not there.
  private List<Item> items(String... words) {
    return in.skip(words) ? queries.items(this::item) : List.of();
  }

  private Item item() {
    Lexeme first = in.next();
    Syntax value = queries.expressions.expression();
    String text = in.textFrom(first);
    return new Item(value, in.skip("AS") || in.atName() ? name() : null, text);
  }

  private String name() {
    return in.next().type() == Lexeme.Type.STRING ? in.take().text() : in.word().text();
  }
}
