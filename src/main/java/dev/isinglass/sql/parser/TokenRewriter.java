package dev.isinglass.sql.parser;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.parser.Mark.Placeholder;
import dev.isinglass.sql.parser.Mark.Respelt;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Respells the dialect in Calcite's grammar, token by token. Every token keeps the position of
/// the user's text that it came from.
final class TokenRewriter {
  private static final Set<String> CLAUSES =
      Keywords.words(
          """
          SELECT FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION INTERSECT
          EXCEPT WITH VALUES\
          """);
  private static final Set<String> OPERATOR_WORDS =
      Keywords.words("AND OR NOT IS IN LIKE ILIKE BETWEEN SIMILAR");

  private final Lexemes in;
  private final TokenStream out;
  private final Nesting nesting;
  private final ShortForms shortForms;

  TokenRewriter(Lexemes in, TokenStream out, int nestingLimit) {
    this.in = in;
    this.out = out;
    this.nesting = new Nesting(in, nestingLimit);
    this.shortForms = new ShortForms(in, out, nesting);
  }

  /// Rewrites all that is left of the statement.
  void run() {
    while (in.next().type() != Lexeme.Type.END && !in.next().is(";")) {
      Lexeme next = in.take();
      if (shortForms.respell(next)) {
        continue;
      }
      switch (next.type()) {
        case WORD -> word(next);
        case QUOTED_NAME -> out.name(next, next.text());
        case STRING -> out.string(next, next.text());
        case BINARY -> binary(next);
        case NUMBER -> out.number(next, next.text());
        case PARAMETER -> out.parameter(next);
        case SYMBOL, END -> symbol(next);
      }
    }
    endItem(in.peek(-1));
    while (in.next().is(";")) {
      in.take();
    }
    if (in.next().type() != Lexeme.Type.END) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Send one statement at a time");
    }
    nesting.checkAllClosed();
    out.end(in.next());
  }

  private void binary(Lexeme digits) {
    if (digits.text().length() % 2 != 0 || !digits.text().chars().allMatch(HexFormat::isHexDigit)) {
      throw in.error(ErrorCode.SYNTAX, digits, "A binary string holds pairs of hexadecimal digits");
    }
    out.binary(digits);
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
        endItem(in.peek(-2));
        nesting.countComma();
        out.add(symbol, ",");
      }
      case "::" -> {
        TypeName type = TypeParser.parse(in);
        cast(spanFrom(symbol), type);
      }
      case "~", "~*", "!~", "!~*", "^", "&", "|", "<<", ">>" -> infix(symbol, symbol.key());
      case "->", "->>", "@>", "<@", "&&" ->
          throw unsupported(symbol, "The operator " + symbol.key());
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

  private void openParenthesis(Lexeme symbol) {
    boolean window = out.after("OVER") || (out.after("AS") && bracket().clause.equals("WINDOW"));
    String function = out.afterName() ? in.peek(-2).text().toUpperCase(Locale.ROOT) : "";
    nesting.open(symbol);
    bracket().isWindow = window;
    bracket().function = function;
    out.add(symbol, "(");
    if (function.equals("EXTRACT") && in.next().isName() && in.peek(1).is("FROM")) {
      Lexeme field = in.take();
      out.string(field, field.text().toLowerCase(Locale.ROOT));
    }
  }

  private void close(Lexeme closer) {
    endItem(in.peek(-2));
    out.add(closer, closer.key());
    out.add(closer, nesting.close(closer).suffix);
    if (out.after(",")) {
      bracket().itemStart = in.next().start();
    }
  }

  /// Calcite's positions leave out parts of some expressions, so select items are measured here.
  private void endItem(Lexeme last) {
    if (bracket().clause.equals("SELECT")) {
      out.selectItem(bracket().itemStart, last.end());
    }
    bracket().itemStart = (in.next().isAny("DISTINCT", "ALL") ? in.peek(1) : in.next()).start();
    bracket().operators = 0;
  }

  private void word(Lexeme word) {
    if (out.after("AS") && in.peek(-2).is("AS") && skipMaterialized(word)) {
      return;
    }
    if (out.after(".", "AS") || in.next().isAny("=>", ":=")) {
      out.name(word, word.text());
    } else if (!typedLiteral(word) && !inArguments(word) && !respell(word)) {
      if (Keywords.isKeyword(in, out, bracket())) {
        keyword(word);
      } else {
        out.name(word, word.text());
      }
    }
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
    if (OPERATOR_WORDS.contains(key)) {
      nesting.countOperators(1);
    } else if (word.is("JOIN")) {
      bracket().clause = "FROM";
    } else if (word.isAny("WHEN", "THEN")) {
      bracket().operators = 0;
    } else if (CLAUSES.contains(key) && beginsClause(word)) {
      beginClause(word);
    }
    out.add(word, key);
    if (word.is("CASE")) {
      nesting.open(word);
      if (!in.next().is("WHEN")) {
        out.add(word, "WHEN");
        out.mark(word, Placeholder.CASE_SUBJECT);
        out.add(word, "THEN");
      }
    } else if (word.isAny("FIRST", "NEXT")
        && in.next().isAny("ROW", "ROWS")
        && in.peek(1).is("ONLY")) {
      out.number(word, "1");
    }
  }

  private boolean beginsClause(Lexeme word) {
    return switch (word.key()) {
      case "FROM" -> !out.after("DISTINCT");
      case "GROUP" -> in.next().is("BY");
      case "WITH" -> !bracket().clause.equals("FROM");
      default -> true;
    };
  }

  private void beginClause(Lexeme word) {
    if (bracket().clause.equals("SELECT")
        && word.isAny("WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY")) {
      out.add(word, "FROM");
      out.mark(word, Placeholder.NO_TABLE);
    }
    if (word.isAny("UNION", "INTERSECT", "EXCEPT")) {
      nesting.countSetOperation();
    }
    endItem(in.peek(-2));
    bracket().clause = word.key();
  }

  /// `DATE '2020-01-03'` becomes a cast of the string.
  private boolean typedLiteral(Lexeme word) {
    if (word.is("INTERVAL")) {
      Lexeme sign = in.peek(-2);
      boolean added =
          sign.isAny("+", "-")
              && (in.peek(-3).type() != Lexeme.Type.SYMBOL || in.peek(-3).isAny(")", "]"));
      String text = IntervalSyntax.text(in);
      if (text != null) {
        boolean whole = !added || in.next().isAny("*", "/", "%", "^", "::", "[", "AT");
        List<String> terms = whole ? List.of(text) : IntervalSyntax.terms(text);
        castString(word, terms.getFirst(), new TypeName(DataType.INTERVAL));
        if (terms.size() > 1) {
          out.add(sign, sign.key());
          castString(word, terms.getLast(), new TypeName(DataType.INTERVAL));
        }
      }
      return text != null;
    }
    in.seek(in.position() - 1);
    if (!TypeParser.atTypedLiteral(in)) {
      in.take();
      return false;
    }
    TypeName type = TypeParser.parse(in);
    castString(word, in.take().text(), type);
    return true;
  }

  private void castString(Lexeme first, String text, TypeName type) {
    out.string(spanFrom(first), text);
    cast(spanFrom(first), type);
  }

  /// A subscript binds as tightly as `::` does.
  private void cast(Lexeme origin, TypeName type) {
    nesting.countOperators(1);
    out.add(origin, "[");
    out.mark(origin, new Mark.Cast(type));
    out.add(origin, "]");
  }

  private void infix(Lexeme origin, String symbol) {
    nesting.countOperators(2);
    out.add(origin, "||");
    out.mark(origin, new Mark.Infix(symbol));
    out.add(origin, "||");
  }

  /// The words that some functions take in place of commas, and what follows their arguments.
  private boolean inArguments(Lexeme word) {
    if (!bracket().isCall()) {
      return false;
    }
    if (word.is("AS") && bracket().isCallOf("CAST", "TRY_CAST")) {
      out.add(word, ",");
      out.mark(in.next(), new Mark.Cast(TypeParser.parse(in)));
    } else if (word.is("FOR") && bracket().isCallOf("SUBSTRING")) {
      out.add(word, ",");
      out.number(word, "1");
      out.add(word, ",");
    } else if (separatesArguments(word)) {
      // After FROM, a FOR needs no default start.
      bracket().function = "OVERLAY";
      out.add(word, ",");
    } else if (word.is("ORDER")) {
      out.add(word, ")", "WITHIN", "GROUP", "(", "ORDER");
    } else if (word.isAny("IGNORE", "RESPECT") && in.next().is("NULLS")) {
      in.take();
      bracket().suffix = new String[] {word.key(), "NULLS"};
    } else {
      return false;
    }
    return true;
  }

  private boolean separatesArguments(Lexeme word) {
    return out.afterOperand()
        && switch (word.key()) {
          case "FROM" -> bracket().isCallOf("EXTRACT", "SUBSTRING", "OVERLAY");
          case "FOR", "PLACING" -> bracket().isCallOf("OVERLAY");
          case "IN" -> bracket().isCallOf("POSITION");
          default -> false;
        };
  }

  /// Constructs that begin with one word; false if this word begins none.
  private boolean respell(Lexeme word) {
    Lexeme next = in.next();
    switch (word.key()) {
      case "DISTINCT" -> {
        return out.after("SELECT") && next.is("ON") && distinctOn(word);
      }
      case "TRIM" -> {
        return next.is("(") && trim(word);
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
        infix(spanFrom(word), OperatorChain.AT_TIME_ZONE);
      }
      case "ISNULL" -> out.add(word, "IS", "NULL");
      case "NOTNULL" -> out.add(word, "IS", "NOT", "NULL");
      case "ASOF", "POSITIONAL" -> {
        // Left alone, the word would pass for an alias, and the join for an ordinary one.
        if (next.isAny("JOIN", "LEFT", "INNER")) {
          throw unsupported(word, word.key() + " JOIN");
        }
        return false;
      }
      case "COLLATE", "TABLESAMPLE", "INTO", "FOR" -> throw unsupported(word, word.key() + " here");
      default -> {
        return false;
      }
    }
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

  /// `TRIM([BOTH] [characters] [FROM] text)`
  private boolean trim(Lexeme word) {
    Lexeme parenthesis = in.take();
    String function = in.skip("LEADING") ? "ltrim" : in.skip("TRAILING") ? "rtrim" : "btrim";
    in.skip("BOTH");
    if (!in.skip("FROM") && fromFollows()) {
      out.mark(word, new Mark.TrimFrom(function));
    } else {
      out.name(word, function);
    }
    nesting.open(parenthesis);
    bracket().function = "OVERLAY";
    out.add(parenthesis, "(");
    return true;
  }

  /// Whether there is a FROM before the open parenthesis closes.
  private boolean fromFollows() {
    for (int ahead = 0, depth = 0; depth >= 0; ahead++) {
      Lexeme next = in.peek(ahead);
      if (next.type() == Lexeme.Type.END || (depth == 0 && next.is("FROM"))) {
        return next.is("FROM");
      }
      depth += next.is("(") ? 1 : next.is(")") ? -1 : 0;
    }
    return false;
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

  /// From `first` to the token last taken.
  private Lexeme spanFrom(Lexeme first) {
    return new Lexeme(first.type(), first.text(), first.key(), first.start(), in.peek(-1).end());
  }

  private IsinglassException unsupported(Lexeme at, String what) {
    return in.error(ErrorCode.UNSUPPORTED, at, what + " is not supported");
  }
}
