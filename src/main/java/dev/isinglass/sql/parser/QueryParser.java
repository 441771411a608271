package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.sql.parser.QuerySyntax.Select;
import dev.isinglass.sql.parser.QuerySyntax.WithItem;
import dev.isinglass.sql.parser.Syntax.Item;
import dev.isinglass.sql.parser.Syntax.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Parses queries, and holds what the parsers of one statement share.
final class QueryParser {
  /// The terms of a condition and the items of a clause are compared with one another. This allows
  /// one list of 10,000.
  private static final long BUDGET = 50_000_000;

  final ExpressionParser expressions;

  /// How often each name has stood for a table so far.
  final Map<String, Integer> tableUses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Lexemes in;
  private long cost;

  QueryParser(Lexemes in) {
    this.in = in;
    this.expressions = new ExpressionParser(in, this);
  }

  /// Whether a query begins here, and not an expression.
  boolean atQuery() {
    return in.next().isAny("SELECT", "WITH", "FROM")
        || (in.next().is("VALUES") && (in.peek(1).is("(") || in.peek(1).isConstant()));
  }

  /// Whether a query begins here, and not a table's name.
  boolean atStatement() {
    return atQuery()
        || in.next().isAny("(", "TABLE", "VALUES")
        || new ReshapeParser(in, this).atStatement();
  }

  QuerySyntax query() {
    return in.next().is("WITH") ? with() : sorted(combined(operand(), false));
  }

  /// A table stands for all its rows.
  QuerySyntax queryOrTable() {
    return atStatement() ? query() : sorted(combined(selectAll(), false));
  }

  /// With the set operations and the order that follow, if it is a query.
  Syntax continued(Syntax first) {
    return first instanceof QuerySyntax query ? sorted(combined(query, false)) : first;
  }

  private QuerySyntax with() {
    int at = in.take().start();
    boolean recursive = !in.peek(1).isAny("AS", "(") && in.skip("RECURSIVE");
    List<Supplier<WithItem>> items = items(this::withItem);
    QuerySyntax body = query();
    return new QuerySyntax.With(at, recursive, items.stream().map(Supplier::get).toList(), body);
  }

  /// The item is complete once all that can read it has been parsed.
  private Supplier<WithItem> withItem() {
    Syntax.Name name = in.name();
    List<Syntax.Name> columns = columnNames();
    in.expect("AS");
    if (!in.skip("NOT", "MATERIALIZED")) {
      in.skip("MATERIALIZED");
    }
    QuerySyntax query = in.enclosed(this::query);
    int before = tableUses.getOrDefault(name.text(), 0);
    return () ->
        new WithItem(name, columns, query, tableUses.getOrDefault(name.text(), 0) > before + 1);
  }

  List<Syntax.Name> columnNames() {
    return in.next().is("(") ? in.enclosedList(in::name) : List.of();
  }

  /// @param tight whether to take INTERSECT alone
  private QuerySyntax combined(QuerySyntax first, boolean tight) {
    QuerySyntax left = first;
    for (int count = 1;
        in.skip("INTERSECT") || (!tight && in.skipAny("UNION", "EXCEPT"));
        count++) {
      spend(count);
      String operator = in.peek(-1).key();
      boolean all = !in.skip("DISTINCT") && in.skip("ALL");
      boolean byName = operator.equals("UNION") && in.skip("BY", "NAME");
      QuerySyntax right = operator.equals("INTERSECT") ? operand() : combined(operand(), true);
      left = new QuerySyntax.SetOperation(first.at(), operator, all, byName, left, right);
    }
    return left;
  }

  private QuerySyntax operand() {
    int at = in.next().start();
    if (in.next().is("(")) {
      return in.enclosed(this::query);
    } else if (in.skip("VALUES")) {
      return new QuerySyntax.Values(at, in.list(this::row));
    } else if (in.skipAny("FROM", "TABLE")) {
      return selectAll();
    } else if (in.next().isAny("PIVOT", "UNPIVOT", "SUMMARIZE")) {
      return Select.of(new ReshapeParser(in, this).statement());
    } else if (!in.skip("SELECT")) {
      throw in.expected("a query");
    }
    in.skip("DISTINCT", "ON", "(", ")");
    List<Syntax> distinctOn =
        in.skip("DISTINCT", "ON") ? in.enclosed(() -> items(expressions::expression)) : List.of();
    boolean distinct = distinctOn.isEmpty() && !in.skip("ALL") && in.skip("DISTINCT");
    return select(at, distinct, distinctOn, items(this::selectItem), in.skip("FROM"));
  }

  /// A row of VALUES, in which `(ROW(a, b))` is `(a, b)`.
  private Operation row() {
    int at = in.next().start();
    boolean spelt = in.peek(1).is("ROW");
    List<Syntax> values =
        in.next().is("(")
            ? in.enclosedList(expressions::queryOrExpression)
            : List.of(expressions.expression());
    return new Operation(
        at, "ROW", spelt && values.size() == 1 ? values.getFirst().fields() : values);
  }

  private Select selectAll() {
    int at = in.next().start();
    return select(at, false, List.of(), Select.star(at), true);
  }

  private Select select(int at, boolean distinct, List<Syntax> on, List<Item> items, boolean from) {
    return new Select(
        at,
        distinct,
        on,
        items,
        from ? new FromParser(in, this).clause() : null,
        clause("WHERE"),
        in.skip("GROUP", "BY") ? groupBy(in.peek(-2).start()) : null,
        clause("HAVING"),
        in.skip("WINDOW") ? items(this::namedWindow) : List.of(),
        clause("QUALIFY"));
  }

  @Nullable Syntax clause(String keyword) {
    return in.skip(keyword) ? expressions.expression() : null;
  }

  private Item selectItem() {
    Lexeme first = in.next();
    Syntax value = in.skip("*") ? new Syntax.Star(first.start()) : expressions.expression();
    if (!(value instanceof Syntax.Star star)) {
      String text = in.textFrom(first);
      return new Item(value, in.skip("AS") || in.atName() ? in.word().text() : null, text);
    }
    List<Syntax.Amendment> amendments = new ArrayList<>(exclusions());
    if (in.skip("REPLACE")) {
      amendments.addAll(in.enclosedList(this::replacement));
    }
    if (in.next().is("AS")) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "A * can have no alias");
    }
    return new Item(new Syntax.Star(star.at(), star.qualifier(), amendments), null, "*");
  }

  /// `[EXCLUDE (column, …)]`
  List<Syntax.Amendment> exclusions() {
    List<Syntax.Name> columns =
        in.skip("EXCLUDE", "(", ")") || !in.skip("EXCLUDE")
            ? List.of()
            : in.next().is("(") ? in.enclosedList(in::word) : List.of(in.word());
    return columns.stream().map(column -> new Syntax.Amendment(column, null)).toList();
  }

  private Syntax.Amendment replacement() {
    Syntax value = expressions.expression();
    in.expect("AS");
    return new Syntax.Amendment(in.word(), value);
  }

  private Operation groupBy(int at) {
    if (in.skip("ALL")
        && (in.atEnd()
            || in.next()
                .isAny(
                    ")",
                    "HAVING",
                    "WINDOW",
                    "QUALIFY",
                    "ORDER",
                    "LIMIT",
                    "OFFSET",
                    "FETCH",
                    "UNION",
                    "INTERSECT",
                    "EXCEPT"))) {
      return new Operation(at, "ALL");
    }
    return new Operation(at, in.skip("DISTINCT") ? "DISTINCT" : "", items(this::grouping));
  }

  private Syntax grouping() {
    Lexeme first = in.next();
    if (in.skip("GROUPING", "SETS")) {
      return new Operation(first.start(), "SETS", in.enclosedList(this::grouping));
    }
    if (in.peek(1).is("(") && in.skipAny("ROLLUP", "CUBE")) {
      return new Operation(first.start(), first.key(), in.enclosedList(expressions::expression));
    }
    Syntax key = in.skip("(", ")") ? new Operation(first.start(), "ROW") : expressions.expression();
    spend((long) key.fields().size() * key.fields().size() / 2);
    return key;
  }

  private QuerySyntax.NamedWindow namedWindow() {
    String name = in.name().text();
    in.expect("AS");
    return new QuerySyntax.NamedWindow(name, new CallParser(in, this).window());
  }

  List<Syntax.Key> orderBy() {
    return in.skip("ORDER", "BY") ? items(this::key) : List.of();
  }

  private Syntax.Key key() {
    Syntax value = in.skip("ALL") ? new Syntax.Star(in.peek(-1).start()) : expressions.expression();
    boolean descending = !in.skip("ASC") && in.skip("DESC");
    return new Syntax.Key(
        value,
        descending,
        in.skip("NULLS") ? in.expect("FIRST", "LAST").equals("FIRST") : descending);
  }

  private QuerySyntax sorted(QuerySyntax query) {
    int at = in.next().start();
    List<Syntax.Key> keys = orderBy();
    Syntax offset = null;
    Syntax fetch = null;
    boolean withTies = false;
    while (in.skipAny("OFFSET", "LIMIT", "FETCH")) {
      Lexeme word = in.peek(-1);
      if ((word.is("OFFSET") ? offset : fetch) != null) {
        throw in.error(ErrorCode.SYNTAX, word, "A query takes one OFFSET, and one LIMIT or FETCH");
      } else if (word.is("OFFSET")) {
        offset = expressions.expression();
        in.skipAny("ROW", "ROWS");
      } else if (word.is("LIMIT")) {
        fetch = in.skip("ALL") ? new Syntax.Constant(at, null) : expressions.expression();
      } else {
        in.expect("FIRST", "NEXT");
        fetch =
            in.next().isAny("ROW", "ROWS") ? new Syntax.Constant(at, 1) : expressions.expression();
        withTies = in.skipAny("ROW", "ROWS") && withTies();
      }
      if (in.next().isAny(",", "ORDER")) {
        throw in.error(
            ErrorCode.SYNTAX,
            in.next(),
            "LIMIT and OFFSET each take one number, and follow ORDER BY");
      }
    }
    return keys.isEmpty() && offset == null && fetch == null
        ? query
        : new QuerySyntax.Sorted(at, query, keys, offset, fetch, withTies);
  }

  private boolean withTies() {
    if (!in.skip("WITH", "TIES") && !in.skip("ONLY")) {
      throw in.expected("ONLY or WITH TIES");
    }
    return in.peek(-1).is("TIES");
  }

  /// The items of a clause.
  <T> List<T> items(Supplier<T> item) {
    List<T> items = in.list(item);
    spend((long) items.size() * (items.size() - 1) / 2);
    return items;
  }

  void spend(long comparisons) {
    cost += comparisons;
    if (cost > BUDGET) {
      throw in.error(
          ErrorCode.LIMIT,
          in.peek(-1),
          "The statement has too many operators or items in a row; an IN list or VALUES may be any length");
    }
  }
}
