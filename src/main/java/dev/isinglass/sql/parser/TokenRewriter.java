package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.parser.Mark.Placeholder;
import dev.isinglass.sql.parser.Mark.Respelt;
import java.util.Locale;
import java.util.Set;

/// Respells the dialect in Calcite's grammar, token by token. Every token keeps the position of
/// the user's text that it came from.
final class TokenRewriter {
  private static final Set<String> OPERATOR_WORDS =
      Keywords.words("AND OR NOT IS IN LIKE ILIKE BETWEEN SIMILAR");

  private final Lexemes in;
  private final TokenStream out;
  private final Nesting nesting;
  private final ShortForms shortForms;
  private final LiteralSyntax literals;
  private final ArgumentSyntax arguments;
  private final Clauses clauses;
  private final QualifiedSyntax qualified;
  private final TableOperatorSyntax tableOperators;

  TokenRewriter(Lexemes in, TokenStream out, int nestingLimit) {
    this.in = in;
    this.out = out;
    this.nesting = new Nesting(in, nestingLimit);
    this.shortForms = new ShortForms(in, out, nesting);
    this.literals = new LiteralSyntax(in, out, nesting);
    this.arguments = new ArgumentSyntax(in, out, nesting);
    this.qualified = new QualifiedSyntax(in, out, this::symbol);
    this.clauses = new Clauses(in, out, nesting);
    this.tableOperators = new TableOperatorSyntax(in, out, nesting, this::step);
  }

  /// Rewrites all that is left of a statement.
  void query() {
    bracket().holdsQuery = true;
    run();
  }

  /// Rewrites all that is left of the text.
  void run() {
    while (!in.atEnd()) {
      step();
    }
    clauses.endItem(in.peek(-1));
    while (in.next().is(";")) {
      in.take();
    }
    if (in.next().type() != Lexeme.Type.END) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Send one statement at a time");
    }
    nesting.checkAllClosed();
    out.end(in.next());
  }

  private void step() {
    Lexeme next = in.take();
    if (shortForms.respell(next)
        || clauses.endRowCount(next)
        || tableOperators.respell(next)
        || qualified.respell(next)) {
      return;
    }
    switch (next.type()) {
      case WORD -> word(next);
      case QUOTED_NAME -> out.name(next, next.text());
      case STRING -> out.string(next, next.text());
      case BINARY -> literals.binary(next);
      case NUMBER -> out.number(next, next.text());
      case PARAMETER -> out.parameter(next);
      case SYMBOL, END -> symbol(next);
    }
  }

  private void symbol(Lexeme symbol) {
    switch (symbol.key()) {
      case "(" -> openParenthesis(symbol);
      case "[" -> {
        if (!out.afterOperand() && !out.after("ARRAY")) {
          out.add(symbol, "ARRAY");
        }
        nesting.countOperators(1);
        nesting.open(symbol);
        out.add(symbol, "[");
      }
      case ")", "]" -> close(symbol);
      case "," -> {
        clauses.endItem(in.peek(-2));
        nesting.countComma();
        out.add(symbol, ",");
      }
      case "::" -> {
        TypeName type = TypeParser.parse(in);
        literals.cast(in.spanFrom(symbol), type);
      }
      case "~", "~*", "!~", "!~*", "^", "&", "|", "<<", ">>", "@>", "<@", "&&" ->
          infix(symbol, symbol.key());
      case "~~", "~~*", "!~~", "!~~*" -> {
        nesting.countOperators(1);
        if (symbol.key().startsWith("!")) {
          out.add(symbol, "NOT");
        }
        out.add(symbol, symbol.key().endsWith("*") ? "ILIKE" : "LIKE");
      }
      case ":" -> slice(symbol);
      case "->", "->>" -> throw unsupported(symbol, "The operator " + symbol.key());
      default -> {
        nesting.countOperators(1);
        out.add(
            symbol,
            switch (symbol.key()) {
              case "!=" -> "<>";
              case "==" -> "=";
              case ":=" -> "=>";
              default -> symbol.key();
            });
      }
    }
  }

  /// A bound that is left out is the list's end.
  private void slice(Lexeme colon) {
    if (!bracket().opener.is("[")) {
      throw in.error(ErrorCode.SYNTAX, colon, "Unexpected character :");
    }
    if (out.after("[")) {
      out.number(colon, "1");
    }
    nesting.countOperators(2);
    out.add(colon, "]", "[");
    out.mark(colon, Placeholder.SLICE);
    out.add(colon, "]", "[");
    if (in.next().is("]")) {
      out.number(colon, Integer.toString(Integer.MAX_VALUE));
    }
  }

  private void openParenthesis(Lexeme symbol) {
    boolean window = out.after("OVER") || (out.after("AS") && bracket().clause.equals("WINDOW"));
    String function = out.afterName() ? in.peek(-2).text().toUpperCase(Locale.ROOT) : "";
    boolean holdsQuery =
        bracket().awaitsQuery(out)
            || beginsFromItem()
            || (out.after("AS") && bracket().clause.equals("WITH"));
    nesting.open(symbol).holdsQuery = holdsQuery;
    bracket().isWindow = window;
    bracket().function = function;
    out.add(symbol, "(");
    if (function.equals("EXTRACT") && in.next().isName() && in.peek(1).is("FROM")) {
      Lexeme field = in.take();
      out.string(field, field.text().toLowerCase(Locale.ROOT));
    } else if (in.next().is("FROM") && !function.equals("TRIM")) {
      out.add(in.next(), "SELECT", "*");
    }
  }

  private void close(Lexeme closer) {
    clauses.endItem(in.peek(-2));
    out.add(closer, closer.key());
    if (bracket().isCallOf("INTERVAL")) {
      IntervalSyntax.takeUnit(in);
    }
    out.add(closer, nesting.close(closer).suffix);
    if (out.after(",")) {
      bracket().itemStart = in.next().start();
    }
  }

  private void word(Lexeme word) {
    if (out.after("AS") && in.peek(-2).is("AS") && skipMaterialized(word)) {
      return;
    }
    if (out.after(".", "AS") || in.next().isAny("=>", ":=")) {
      out.name(word, word.text());
    } else if (!literals.typedLiteral(word) && !arguments.inArguments(word) && !respell(word)) {
      if (Keywords.isKeyword(in, out, bracket())) {
        keyword(word);
      } else if (beginsFromItem() && in.next().is("(") && in.peek(2).is("(")) {
        tableFunction(word);
      } else {
        out.name(word, word.text());
      }
    }
  }

  private boolean beginsFromItem() {
    return bracket().clause.equals("FROM")
        && out.after("FROM", "JOIN", ",")
        && !in.peek(-3).is("DISTINCT")
        && !Set.of("EXTRACT", "OVERLAY", "SUBSTRING", "TRIM").contains(bracket().function);
  }

  /// Calcite reads `FROM f(g(x))` only as `FROM TABLE(f(g(x)))`.
  private void tableFunction(Lexeme name) {
    out.add(name, "TABLE", "(");
    out.name(name, name.text());
    openParenthesis(in.take());
    bracket().suffix = new String[] {")"};
  }

  /// A hint about WITH queries that changes no result.
  private boolean skipMaterialized(Lexeme word) {
    return bracket().clause.equals("WITH")
        && (word.is("MATERIALIZED") || (word.is("NOT") && in.skip("MATERIALIZED")));
  }

  private void keyword(Lexeme word) {
    String key = word.key();
    if (word.is("END")) {
      close(word);
      return;
    }
    if (word.isAny("LIMIT", "OFFSET", "FETCH") && !bracket().isWindow && !bracket().isCall()) {
      clauses.beginRowCount(word);
      return;
    }
    if (OPERATOR_WORDS.contains(key)) {
      nesting.countOperators(1);
    } else if (word.isAny("WHEN", "THEN")) {
      bracket().operators = 0;
    } else {
      clauses.note(word);
    }
    out.add(word, key);
    if (word.is("UNION")) {
      byName(word);
    } else if (word.is("CASE")) {
      nesting.open(word);
      if (!in.next().is("WHEN")) {
        out.add(word, "WHEN");
        out.mark(word, Placeholder.CASE_SUBJECT);
        out.add(word, "THEN");
      }
    }
  }

  private void byName(Lexeme union) {
    boolean all = in.skip("ALL", "BY", "NAME");
    if (all || in.skip("DISTINCT", "BY", "NAME") || in.skip("BY", "NAME")) {
      String quantifier = all ? "ALL" : "DISTINCT";
      out.add(union, quantifier, "VALUES");
      out.mark(union, Placeholder.BY_NAME);
      out.add(union, "UNION", quantifier);
    }
  }

  private void infix(Lexeme origin, String symbol) {
    nesting.countOperators(2);
    out.add(origin, "||");
    out.mark(origin, new Mark.Infix(symbol));
    out.add(origin, "||");
  }

  /// Constructs that begin with one word; false if this word begins none.
  private boolean respell(Lexeme word) {
    Lexeme next = in.next();
    switch (word.key()) {
      case "DISTINCT" -> {
        return out.after("SELECT") && next.is("ON") && distinctOn(word);
      }
      case "TRIM" -> {
        return next.is("(") && arguments.trim(word);
      }
      case "SEMI", "ANTI" -> {
        return next.is("JOIN") && halfJoin(word);
      }
      case "ROWS", "RANGE", "GROUPS" -> {
        return bracket().isWindow && frameUnit(word);
      }
      case "AT" -> {
        if (!in.skip("TIME", "ZONE")) {
          return false;
        }
        infix(in.spanFrom(word), Mark.Infix.AT_TIME_ZONE);
      }
      case "ARRAY" -> {
        return next.is("(") && in.peek(1).isAny("SELECT", "WITH", "VALUES") && arrayOfQuery(word);
      }
      case "ISNULL" -> out.add(word, "IS", "NULL");
      case "NOTNULL" -> out.add(word, "IS", "NOT", "NULL");
      case "ASOF" -> {
        return next.isAny("JOIN", "LEFT", "INNER", "RIGHT", "FULL", "CROSS", "SEMI", "ANTI")
            && asOfJoin(word);
      }
      case "POSITIONAL" -> {
        // Left alone, the word would pass for an alias, and the join for an ordinary one.
        if (next.isAny("JOIN", "LEFT", "INNER")) {
          throw unsupported(word, word.key() + " JOIN");
        }
        return false;
      }
      case "TABLESAMPLE", "INTO", "FOR" -> throw unsupported(word, word.key() + " here");
      default -> {
        return false;
      }
    }
    return true;
  }

  /// In parentheses of its own, the query's clauses are not taken for those of a call.
  private boolean arrayOfQuery(Lexeme word) {
    out.mark(word, Placeholder.ARRAY_OF_QUERY);
    out.add(word, "(");
    openParenthesis(in.take());
    bracket().suffix = new String[] {")"};
    return true;
  }

  private boolean distinctOn(Lexeme word) {
    in.take();
    in.expect("(");
    out.mark(word, Placeholder.DISTINCT_ON);
    nesting.open(in.peek(-1));
    bracket().suffix = new String[] {","};
    out.add(in.peek(-1), "(");
    return true;
  }

  private boolean asOfJoin(Lexeme word) {
    if (in.skip("LEFT", "OUTER") || in.skip("LEFT")) {
      out.add(word, "LEFT");
    } else {
      in.skip("INNER");
    }
    if (!in.next().is("JOIN") || out.after("RIGHT", "FULL", "CROSS", "NATURAL")) {
      throw unsupported(word, "An ASOF JOIN that is not inner or LEFT");
    }
    out.respelt(in.take(), Respelt.ASOF_JOIN, "JOIN");
    bracket().clause = "FROM";
    return true;
  }

  private boolean halfJoin(Lexeme word) {
    if (out.after("RIGHT", "FULL", "INNER", "CROSS", "OUTER")) {
      throw unsupported(in.peek(-2), in.peek(-2).key() + " " + word.key() + " JOIN");
    }
    if (!out.after("LEFT")) {
      out.add(word, "LEFT");
    }
    out.respelt(in.take(), word.is("SEMI") ? Respelt.SEMI_JOIN : Respelt.ANTI_JOIN, "JOIN");
    bracket().clause = "FROM";
    return true;
  }

  private boolean frameUnit(Lexeme word) {
    boolean boundFollows =
        in.next().isConstant() || in.next().isAny("BETWEEN", "UNBOUNDED", "CURRENT", "INTERVAL");
    if (!boundFollows || out.after("BY", ",")) {
      return false;
    }
    bracket().inFrameClause = true;
    if (word.is("GROUPS")) {
      out.respelt(word, Respelt.GROUPS, "ROWS");
    } else {
      out.add(word, word.key());
    }
    return true;
  }

  private Bracket bracket() {
    return nesting.current();
  }

  private IsinglassException unsupported(Lexeme at, String what) {
    return in.error(ErrorCode.UNSUPPORTED, at, what + " is not supported");
  }
}
