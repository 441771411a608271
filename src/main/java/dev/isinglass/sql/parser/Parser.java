package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.sql.SqlLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/// Parses statements and expressions, by recursive descent. Failures are `SYNTAX`, `UNSUPPORTED`
/// or `LIMIT`, with a position.
public final class Parser {
  /// Those that begin a definition, which is no query and has a parser of its own.
  public static final Set<String> DEFINING_VERBS = Set.of("CREATE", "DROP", "REFRESH", "COMMENT");

  private static final List<String> VERBS =
      List.of("SELECT", "WITH", "VALUES", "EXPLAIN", "DESCRIBE");
  private static final Set<String> OTHER_STATEMENTS =
      Set.of(
          """
      INSERT UPDATE DELETE MERGE UPSERT REPLACE ALTER TRUNCATE COPY GRANT REVOKE SET RESET BEGIN
      START COMMIT ROLLBACK CALL DO VACUUM ANALYZE ATTACH DETACH INSTALL LOAD PRAGMA PREPARE
      EXECUTE DECLARE USE SHOW EXPORT IMPORT
      """
              .split("\\s+"));

  /// What is asked about a query.
  public enum Verb {
    RUN,
    EXPLAIN,
    EXPLAIN_ANALYZE,
    DESCRIBE
  }

  /// A text and its tree, which needs values for this many `parameters`.
  public record Parsed<S extends Syntax>(SourceText text, Verb verb, S root, int parameters) {}

  private Parser() {}

  /// A query, perhaps after EXPLAIN or DESCRIBE.
  public static Parsed<QuerySyntax> statement(String sql, SqlLimits limits) {
    Lexemes in = lexemes(sql, limits);
    Verb verb = verb(in);
    QueryParser queries = new QueryParser(in);
    if (verb != Verb.DESCRIBE && !queries.atStatement()) {
      throw notAQuery(in);
    }
    return finish(in, verb, queries.queryOrTable());
  }

  /// The body of a SQL-bodied function.
  public static Parsed<Syntax> expression(String sql, SqlLimits limits) {
    Lexemes in = lexemes(sql, limits);
    return finish(in, Verb.RUN, new QueryParser(in).expressions.expression());
  }

  /// Brackets are matched first, so that the error for a missing one points to its partner.
  private static Lexemes lexemes(String sql, SqlLimits limits) {
    limits.checkLength(sql);
    Lexemes in = new Lexemes(new SourceText(sql));
    Deque<Lexeme> open = new ArrayDeque<>();
    for (int ahead = 0; ahead < in.all.size(); ahead++) {
      Lexeme token = in.peek(ahead);
      if (token.isName()
          && (in.peek(ahead - 1).isAny(".", "AS") || in.peek(ahead + 1).isAny("=>", ":="))) {
        continue;
      }
      if (token.isAny("(", "[", "CASE")) {
        open.push(token);
      } else if (token.isAny(")", "]", "END")) {
        if (open.isEmpty() || (token.is("END") && !open.peek().is("CASE"))) {
          throw in.error(ErrorCode.SYNTAX, token, "Unexpected " + token.text());
        } else if (!open.peek().is(token.is(")") ? "(" : token.is("]") ? "[" : "CASE")) {
          break;
        }
        open.pop();
      }
      if (open.size() > limits.nesting()) {
        throw in.error(
            ErrorCode.LIMIT,
            token,
            "The statement is nested more than " + limits.nesting() + " deep");
      }
    }
    if (!open.isEmpty()) {
      throw in.error(
          ErrorCode.SYNTAX,
          open.peek(),
          open.peek().is("CASE") ? "This CASE has no END" : "This bracket is never closed");
    }
    return in;
  }

  private static <S extends Syntax> Parsed<S> finish(Lexemes in, Verb verb, S root) {
    end(in);
    int parameters =
        in.all.stream()
            .filter(token -> token.type() == Lexeme.Type.PARAMETER)
            .mapToInt(token -> Integer.parseInt(token.text()) + 1)
            .max()
            .orElse(0);
    return new Parsed<>(in.source, verb, root, parameters);
  }

  /// Takes the end of the text, with any semicolons before it.
  public static void end(Lexemes in) {
    if (!in.atEnd()) {
      throw in.expected("the end of the statement");
    }
    while (in.next().type() != Lexeme.Type.END) {
      if (!in.skip(";")) {
        throw in.error(ErrorCode.SYNTAX, in.next(), "Send one statement at a time");
      }
    }
  }

  private static Verb verb(Lexemes in) {
    if (!in.skip("EXPLAIN")) {
      return in.skipAny("DESCRIBE", "DESC") ? Verb.DESCRIBE : Verb.RUN;
    }
    boolean options =
        in.next().is("(") && !in.peek(1).isAny("SELECT", "WITH", "VALUES", "FROM", "(");
    boolean analyze =
        options ? in.enclosedList(() -> asksToRun(in)).contains(true) : in.skip("ANALYZE");
    in.skip("VERBOSE");
    in.skip("PLAN", "FOR");
    return analyze ? Verb.EXPLAIN_ANALYZE : Verb.EXPLAIN;
  }

  /// Takes one option of EXPLAIN.
  private static boolean asksToRun(Lexemes in) {
    Lexeme option = in.take();
    if (!option.isAny("ANALYZE", "VERBOSE", "COSTS", "BUFFERS", "TIMING", "SUMMARY")) {
      throw in.error(
          ErrorCode.UNSUPPORTED,
          option,
          "This option of EXPLAIN is not supported; POST /explain gives JSON");
    }
    return (in.skipAny("TRUE", "ON") || !in.skipAny("FALSE", "OFF")) && option.is("ANALYZE");
  }

  private static IsinglassException notAQuery(Lexemes in) {
    Lexeme first = in.next();
    if (DEFINING_VERBS.contains(first.key())) {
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
              + " is not supported: the service is read-only, and runs SELECT, WITH, VALUES, EXPLAIN and DESCRIBE");
    }
    return in.expected("a query" + Suggestions.didYouMean(first.key(), VERBS));
  }
}
