package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.SqlText;
import dev.isinglass.sql.parser.ParsedSql.Verb;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.impl.ParseException;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlConformance;

/// Parses statements and expressions. Failures are `SYNTAX`, `UNSUPPORTED` or `LIMIT`, with the
/// position in the text as the user wrote it.
public final class Parser {
  private static final Set<String> OTHER_STATEMENTS =
      Keywords.words(
          """
          INSERT UPDATE DELETE MERGE UPSERT REPLACE ALTER TRUNCATE COPY GRANT REVOKE SET
          RESET BEGIN START COMMIT ROLLBACK CALL DO VACUUM ANALYZE ATTACH DETACH INSTALL LOAD PRAGMA
          PREPARE EXECUTE DECLARE USE SHOW EXPORT IMPORT\
          """);
  private static final List<String> VERBS =
      List.of("SELECT", "WITH", "VALUES", "EXPLAIN", "DESCRIBE");
  private static final int LONGEST_QUOTE = 40;

  private static final SqlConformance CONFORMANCE =
      new SqlAbstractConformance() {
        @Override
        public boolean isPercentRemainderAllowed() {
          return true;
        }

        @Override
        public boolean isOffsetLimitAllowed() {
          return true;
        }

        @Override
        public boolean allowExplicitRowValueConstructor() {
          return true;
        }
      };

  static {
    CalciteLog.quieten();
  }

  private Parser() {}

  /// A query, perhaps after EXPLAIN or DESCRIBE.
  ///
  /// @param nestingLimit how many parentheses, brackets and CASEs may be open at once
  public static ParsedSql statement(String sql, int nestingLimit) {
    Lexemes in = new Lexemes(new SourceText(sql));
    TokenStream tokens = new TokenStream();
    Verb verb = verb(in);
    boolean query =
        beginsQuery(in.next()) || TableOperatorSyntax.beginsStatement(in.next(), in.peek(1));
    if (in.next().is("FROM")) {
      tokens.add(in.next(), "SELECT", "*");
    } else if (in.skip("TABLE") || (verb == Verb.DESCRIBE && !query)) {
      tokens.add(in.next(), "SELECT", "*", "FROM");
    } else if (!query) {
      throw notAQuery(in);
    }
    new TokenRewriter(in, tokens, nestingLimit).query();
    return new ParsedSql(in.source(), verb, parse(in, tokens, true), tokens);
  }

  /// The body of a SQL-bodied function.
  public static ParsedSql expression(String sql, int nestingLimit) {
    Lexemes in = new Lexemes(new SourceText(sql));
    TokenStream tokens = new TokenStream();
    new TokenRewriter(in, tokens, nestingLimit).run();
    return new ParsedSql(in.source(), Verb.RUN, parse(in, tokens, false), tokens);
  }

  /// Whether the word is a keyword wherever it stands.
  public static boolean isKeyword(String name) {
    String key = name.toUpperCase(Locale.ROOT);
    return Keywords.isReserved(new Lexeme(Lexeme.Type.WORD, name, key, 0, 0));
  }

  /// The words for which [#isKeyword] holds, in upper case and in order.
  public static List<String> keywords() {
    return SqlText.RESERVED.stream().sorted().toList();
  }

  private static Verb verb(Lexemes in) {
    if (in.skip("EXPLAIN")) {
      boolean analyze = in.skip("ANALYZE") || explainOptions(in);
      in.skip("VERBOSE");
      in.skip("PLAN", "FOR");
      return analyze ? Verb.EXPLAIN_ANALYZE : Verb.EXPLAIN;
    }
    return in.skip("DESCRIBE") || in.skip("DESC") ? Verb.DESCRIBE : Verb.RUN;
  }

  /// Takes `(ANALYZE, VERBOSE)` and its like, and tells whether the query is to run.
  private static boolean explainOptions(Lexemes in) {
    if (!in.next().is("(") || beginsQuery(in.peek(1))) {
      return false;
    }
    in.take();
    boolean analyze = false;
    do {
      Lexeme option = in.take();
      if (!option.isAny("ANALYZE", "VERBOSE", "COSTS", "BUFFERS", "TIMING", "SUMMARY")) {
        throw in.error(
            ErrorCode.UNSUPPORTED,
            option,
            "This option of EXPLAIN is not supported; POST /explain gives JSON");
      }
      boolean on = in.skip("TRUE") || in.skip("ON") || !(in.skip("FALSE") || in.skip("OFF"));
      analyze |= on && option.is("ANALYZE");
    } while (in.skip(","));
    in.expect(")");
    return analyze;
  }

  static boolean beginsQuery(Lexeme first) {
    return first.isAny("SELECT", "WITH", "VALUES", "(");
  }

  private static IsinglassException notAQuery(Lexemes in) {
    Lexeme first = in.next();
    if (DefinitionParser.begins(first)) {
      return in.error(
          ErrorCode.UNSUPPORTED,
          first,
          first.key() + " is not a query, so it has no plan or columns");
    }
    if (OTHER_STATEMENTS.contains(first.key())) {
      return in.error(
          ErrorCode.UNSUPPORTED,
          first,
          first.key()
              + " is not supported: the service is read-only, and runs SELECT, WITH, VALUES,"
              + " EXPLAIN and DESCRIBE");
    }
    return in.error(
        ErrorCode.SYNTAX,
        first,
        "Expected a query, but found "
            + quote(in, first)
            + Suggestions.didYouMean(first.key(), VERBS));
  }

  private static SqlNode parse(Lexemes in, TokenStream tokens, boolean statement) {
    Grammar grammar = new Grammar(tokens);
    try {
      return statement ? grammar.SqlStmtEof() : grammar.SqlExpressionEof();
    } catch (CalciteContextException misplaced) {
      throw in.source()
          .error(
              ErrorCode.SYNTAX,
              misplaced.getPosColumn() - 1,
              String.valueOf(
                  Objects.requireNonNullElse(misplaced.getCause(), misplaced).getMessage()));
    } catch (ParseException
        | CalciteException
        | IllegalArgumentException
        | IllegalStateException
        | ClassCastException
        | AssertionError _) {
      // Calcite reports operators that lack an operand with unchecked exceptions.
      Lexeme at = tokens.furthest();
      String hint =
          Keywords.isReserved(at)
              ? "; if this keyword is meant as a name, put it in double quotes"
              : "";
      throw in.error(ErrorCode.SYNTAX, at, "Syntax error at " + quote(in, at) + hint);
    }
  }

  private static String quote(Lexemes in, Lexeme at) {
    if (at.type() == Lexeme.Type.END) {
      return "the end of the text";
    }
    return in.source().text().substring(at.start(), Math.min(at.end(), at.start() + LONGEST_QUOTE));
  }

  private static final class Grammar extends SqlParserImpl {
    Grammar(TokenStream tokens) {
      super(tokens);
      setUnquotedCasing(Casing.UNCHANGED);
      setIdentifierMaxLength(Integer.MAX_VALUE);
      setConformance(CONFORMANCE);
    }

    /// Calcite's own would replay every look-ahead to list the tokens that it expected.
    @Override
    public ParseException generateParseException() {
      return new ParseException();
    }
  }
}
