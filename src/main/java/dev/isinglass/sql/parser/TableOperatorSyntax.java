package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.sql.parser.TableOperator.Axis;
import dev.isinglass.sql.parser.TableOperator.TableSample;
import dev.isinglass.sql.parser.TableOperator.TableSample.Method;
import dev.isinglass.sql.parser.TableOperator.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/// Respells each [TableOperator], for [TokenRewriter]. Their words stay free as names, so each is
/// taken only where no name could stand.
///
/// @param step respells the next token
record TableOperatorSyntax(Lexemes in, TokenStream out, Nesting nesting, Runnable step) {
  private static final Set<String> AFTER_TERM =
      Keywords.words(", ) ; FOR USING INTO GROUP ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT");

  /// Whether a statement's first two tokens begin one of these, and are not a table's name.
  static boolean beginsStatement(Lexeme first, Lexeme second) {
    return first.isAny("PIVOT", "UNPIVOT", "SUMMARIZE") && !endsTerm(second) && !second.is(".");
  }

  /// Takes the operator that begins with the word last taken; false if there is none.
  boolean respell(Lexeme word) {
    Bracket bracket = nesting.current();
    if (bracket.awaitsQuery(out) || (bracket.clause.equals("WITH") && out.after(")"))) {
      return beginsStatement(word, in.next())
          && !firstAhead(0, "JOIN", "ON", "USING", "SELECT", "FROM").is("JOIN")
          && statement(word);
    }
    if (!bracket.clause.equals("FROM") || !(out.afterOperand() || out.after("ORDINALITY"))) {
      return false;
    }
    return switch (word.key()) {
      case "TABLESAMPLE" -> suffix(word, this::sample);
      case "PIVOT" -> holdsFor() && suffix(word, this::pivotClause);
      case "UNPIVOT" -> (holdsFor() || in.peek(1).is("NULLS")) && suffix(word, this::unpivotClause);
      default -> false;
    };
  }

  private boolean holdsFor() {
    return in.next().is("(") && firstAhead(1, "FOR").is("FOR");
  }

  /// The first of these words that is in no further parentheses, or else what ends the search.
  private Lexeme firstAhead(int from, String... words) {
    for (int ahead = from, depth = 0; ; ahead++) {
      Lexeme next = in.peek(ahead);
      depth += next.is("(") ? 1 : next.is(")") ? -1 : 0;
      if (depth < 0 || next.type() == Lexeme.Type.END || (depth == 0 && next.isAny(words))) {
        return next;
      }
    }
  }

  private boolean suffix(Lexeme word, Supplier<TableOperator> operands) {
    nesting.countOperators(1);
    out.insertBeforeFromItem("(", "SELECT", "*", "FROM");
    operator(word, operands);
    out.add(in.peek(-1), ")");
    return true;
  }

  private boolean statement(Lexeme word) {
    out.add(word, "SELECT", "*", "FROM");
    nesting.current().clause = "FROM";
    if (word.is("SUMMARIZE")) {
      summarized(word);
      operator(word, TableOperator.Summarize::new);
    } else {
      until(() -> in.next().is("ON") || endsTerm(in.next()));
      operator(word, word.is("PIVOT") ? this::pivotStatement : this::unpivotStatement);
    }
    if (!endsTerm(in.next()) || in.next().isAny(",", "GROUP")) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Expected the end of the " + word.key());
    }
    nesting.current().clause = "WHERE";
    return true;
  }

  private void summarized(Lexeme word) {
    open(word).holdsQuery = true;
    if (in.next().is("FROM")) {
      out.add(word, "SELECT", "*");
    } else if (!Parser.beginsQuery(in.next()) && !beginsStatement(in.next(), in.peek(1))) {
      in.skip("TABLE");
      out.add(word, "SELECT", "*", "FROM");
      nesting.current().clause = "FROM";
    }
    until(() -> in.next().is(")"));
    new Clauses(in, out, nesting).endItem(in.peek(-1));
    close();
  }

  private void operator(Lexeme word, Supplier<TableOperator> operands) {
    out.add(word, "WHERE");
    int mark = out.marks.size();
    out.mark(word, Mark.Placeholder.NO_TABLE);
    open(word);
    out.add(word, "NULL");
    out.marks.set(mark, operands.get());
    close();
  }

  /// `[method] (size [% | PERCENT | ROWS]) [REPEATABLE (seed)]`
  private TableOperator sample() {
    Lexeme named = in.next();
    boolean hasMethod = in.skip("BERNOULLI") || in.skip("SYSTEM") || in.skip("RESERVOIR");
    boolean enclosed = in.skip("(");
    Term size = number("BERNOULLI (percentage), SYSTEM (percentage) or (count ROWS)");
    boolean percent = in.skip("%") || in.skip("PERCENT");
    boolean rows = !percent && in.skip("ROWS");
    Method method =
        hasMethod ? Method.valueOf(named.key()) : percent ? Method.BERNOULLI : Method.RESERVOIR;
    if (method == Method.RESERVOIR ? percent : rows) {
      throw in.error(
          ErrorCode.UNSUPPORTED,
          named,
          "BERNOULLI and SYSTEM take a percentage, and RESERVOIR a number of rows");
    }
    if (enclosed) {
      in.expect(")");
    }
    Term seed = null;
    if (in.skip("REPEATABLE", "(")) {
      seed = number("a seed");
      in.expect(")");
    }
    return new TableSample(method, size, seed);
  }

  private Term number(String expected) {
    if (!in.next().isConstant() && !in.next().isAny("-", "(")) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Expected " + expected);
    }
    return expression(
        () ->
            out.afterOperand() && (endsTerm(in.next()) || in.next().is("%") || in.next().isName()));
  }

  /// `(aggregate, … FOR key IN (value, …) … [GROUP BY column, …])`
  private TableOperator pivotClause() {
    in.expect("(");
    List<Term> aggregates = list(this::aliased);
    in.expect("FOR");
    List<Axis> axes = new ArrayList<>();
    do {
      axes.add(axis());
    } while (in.skip(",") || !endsTerm(in.next()));
    List<Term> groups = in.skip("GROUP", "BY") ? list(this::aliased) : List.of();
    in.expect(")");
    return new TableOperator.Pivot(axes, aggregates, groups);
  }

  /// `[ON key [IN (value, …)], …] [USING aggregate, …] [GROUP BY column, …]`
  private TableOperator pivotStatement() {
    return new TableOperator.Pivot(
        in.skip("ON") ? list(this::axis) : List.of(),
        in.skip("USING") ? list(this::aliased) : List.of(),
        in.skip("GROUP", "BY") ? list(this::aliased) : List.of());
  }

  private Axis axis() {
    Term key = expression(() -> in.next().is("IN") || endsTerm(in.next()));
    if (!in.skip("IN")) {
      return new Axis(key, List.of());
    }
    boolean query = in.peek(1).isAny("SELECT", "WITH", "FROM");
    if (!query) {
      return new Axis(key, enclosed(this::aliased));
    }
    int start = in.position();
    return new Axis(key, List.of(expression(() -> in.position() > start)));
  }

  /// `[INCLUDE NULLS] (value FOR name IN (column, …))`
  private TableOperator unpivotClause() {
    boolean keepsNulls = !in.skip("EXCLUDE", "NULLS") && in.skip("INCLUDE", "NULLS");
    in.expect("(");
    List<String> values = names();
    in.expect("FOR");
    String name = name();
    in.expect("IN");
    in.expect("(");
    Unpivoted columns = unpivoted();
    in.expect(")");
    in.expect(")");
    return new TableOperator.Unpivot(columns.terms, columns.allBut, name, values, keepsNulls);
  }

  /// `ON column, … [INTO NAME name VALUE value, …]`
  private TableOperator unpivotStatement() {
    in.expect("ON");
    Unpivoted columns = unpivoted();
    String name = "name";
    List<String> values = List.of("value");
    if (in.skip("INTO", "NAME")) {
      name = name();
      if (!in.skip("VALUES")) {
        in.expect("VALUE");
      }
      values = in.next().is("(") ? names() : list(this::name);
    }
    return new TableOperator.Unpivot(columns.terms, columns.allBut, name, values, false);
  }

  private record Unpivoted(List<Term> terms, boolean allBut) {}

  /// Columns, or `* [EXCLUDE (column, …)]`, which may stand in `COLUMNS(…)`.
  private Unpivoted unpivoted() {
    boolean enclosed = in.skip("COLUMNS", "(", "*");
    if (!enclosed && !in.skip("*")) {
      return new Unpivoted(list(this::aliased), false);
    }
    List<Term> kept = List.of();
    if (in.skip("EXCLUDE")) {
      kept = in.next().is("(") ? enclosed(this::aliased) : List.of(aliased());
    }
    if (enclosed) {
      in.expect(")");
    }
    return new Unpivoted(kept, true);
  }

  private List<String> names() {
    return in.next().is("(") ? enclosed(this::name) : List.of(name());
  }

  private String name() {
    if (!in.next().isName() && in.next().type() != Lexeme.Type.STRING) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Expected a name");
    }
    return in.take().text();
  }

  private <T> List<T> enclosed(Supplier<T> item) {
    in.expect("(");
    List<T> items = list(item);
    in.expect(")");
    return items;
  }

  private <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (in.skip(","));
    return items;
  }

  /// `expression [[AS] alias]`
  private Term aliased() {
    Term term = expression(() -> endsTerm(in.next()) || in.next().is("AS") || isBareAlias());
    return in.skip("AS") || !endsTerm(in.next())
        ? new Term(term.operand(), term.text(), name())
        : term;
  }

  private boolean isBareAlias() {
    return out.afterOperand()
        && in.next().isName()
        && !Keywords.isReserved(in.next())
        && !in.next().isAny("ISNULL", "NOTNULL")
        && endsTerm(in.peek(1));
  }

  private Term expression(BooleanSupplier ended) {
    Lexeme first = in.next();
    out.add(first, ",");
    nesting.current().operators = 0;
    until(() -> !out.after(".") && ended.getAsBoolean());
    if (first.equals(in.next())) {
      throw in.error(ErrorCode.SYNTAX, first, "Expected an expression");
    }
    String text = in.source().text().substring(first.start(), in.peek(-1).end());
    return new Term(++nesting.current().items, text, null);
  }

  /// Respells tokens up to the statement's end, or until the test holds outside further brackets.
  private void until(BooleanSupplier ended) {
    Bracket own = nesting.current();
    while (!in.atEnd() && !(own.equals(nesting.current()) && ended.getAsBoolean())) {
      step.run();
    }
    if (!own.equals(nesting.current())) {
      nesting.checkAllClosed();
    }
  }

  private static boolean endsTerm(Lexeme next) {
    return next.type() == Lexeme.Type.END || AFTER_TERM.contains(next.key());
  }

  private Bracket open(Lexeme at) {
    out.add(at, "(");
    return nesting.open(at.as("("));
  }

  private void close() {
    out.add(in.peek(-1), ")");
    nesting.close(in.peek(-1).as(")"));
  }
}
