package dev.isinglass.view.definition;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.sql.parser.Lexeme;
import dev.isinglass.sql.parser.Lexemes;
import dev.isinglass.sql.parser.Parser;
import dev.isinglass.sql.parser.SourceText;
import dev.isinglass.sql.parser.TypeParser;
import dev.isinglass.view.definition.DefiningStatement.Excerpt;
import dev.isinglass.view.definition.DefiningStatement.IfTaken;
import dev.isinglass.view.definition.DefiningStatement.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Parses the statements that are [DefiningStatement]s. A view's query and a function's body stay
/// text.
public final class DefinitionParser {
  private DefinitionParser() {}

  /// Empty if the statement starts in any other way.
  ///
  /// @throws IsinglassException `SYNTAX`, `UNSUPPORTED`, or `VALIDATION` for an unknown type
  public static Optional<DefiningStatement> parse(String sql) {
    SourceText source = new SourceText(sql);
    if (!Parser.DEFINING_VERBS.contains(Lexemes.first(source).key())) {
      return Optional.empty();
    }
    Lexemes in = new Lexemes(source);
    DefiningStatement definition =
        switch (in.take().key()) {
          case "CREATE" -> create(in);
          case "DROP" -> drop(in);
          case "REFRESH" -> refresh(in);
          default -> comment(in);
        };
    Parser.end(in);
    return Optional.of(definition);
  }

  /// Every word and quoted name of a text.
  public static List<String> namesIn(String sql) {
    return new Lexemes(new SourceText(sql))
        .all.stream().filter(Lexeme::isName).map(Lexeme::text).toList();
  }

  private static DefiningStatement create(Lexemes in) {
    boolean replace = in.skip("OR", "REPLACE");
    Subject subject = definable(in, "CREATE");
    IfTaken ifTaken =
        replace ? IfTaken.REPLACE : in.skip("IF", "NOT", "EXISTS") ? IfTaken.KEEP : IfTaken.FAIL;
    String name = qualifiedName(in);
    return subject == Subject.FUNCTION
        ? function(in, name, ifTaken)
        : view(in, name, ifTaken, subject == Subject.MATERIALIZED_VIEW);
  }

  private static DefiningStatement view(
      Lexemes in, String name, IfTaken ifTaken, boolean materialized) {
    List<String> columns = in.next().is("(") ? in.enclosedList(() -> in.word().text()) : List.of();
    if (!materialized && in.next().is("CLUSTER")) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Only a MATERIALIZED VIEW can be clustered");
    }
    List<String> clusterBy =
        in.skip("CLUSTER", "BY") ? in.enclosedList(() -> in.word().text()) : List.of();
    in.expect("AS");
    // Within the parentheses of `renamed`, a bare table would pass for a query.
    boolean bare =
        !in.next().isAny("SELECT", "WITH", "VALUES", "FROM", "(", "PIVOT", "UNPIVOT", "SUMMARIZE");
    if (in.next().isAny("EXPLAIN", "DESCRIBE", "DESC") || (bare && !columns.isEmpty())) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Expected a query");
    }
    Excerpt query = rest(in, "a query");
    return new DefiningStatement.CreateView(
        name,
        ifTaken,
        materialized,
        clusterBy,
        columns.isEmpty() ? query : renamed(query, columns));
  }

  private static Excerpt renamed(Excerpt query, List<String> columns) {
    String opening = "SELECT * FROM (";
    String names =
        columns.stream()
            .map(name -> '"' + name.replace("\"", "\"\"") + '"')
            .collect(Collectors.joining(", "));
    return new Excerpt(
        opening + query.sql() + ") AS renamed (" + names + ")",
        new IsinglassException.Position(
            query.start().line(), query.start().column() - opening.length()));
  }

  private static DefiningStatement function(Lexemes in, String name, IfTaken ifTaken) {
    List<SqlBodiedFunction.Argument> arguments =
        in.skip("(", ")")
            ? List.of()
            : in.enclosedList(() -> new SqlBodiedFunction.Argument(in.word().text(), type(in)));
    in.expect("RETURNS");
    String returnType = type(in);
    in.skip("LANGUAGE", "SQL");
    in.expect("RETURN");
    return new DefiningStatement.CreateFunction(
        name, ifTaken, arguments, returnType, rest(in, "an expression"));
  }

  private static DefiningStatement drop(Lexemes in) {
    Subject subject = definable(in, "DROP");
    boolean ifExists = in.skip("IF", "EXISTS");
    String name = qualifiedName(in);
    if (in.next().is("CASCADE")) {
      throw in.error(
          ErrorCode.UNSUPPORTED, in.next(), "CASCADE is not supported: drop each view by its name");
    }
    in.skip("RESTRICT");
    return new DefiningStatement.Drop(subject, name, ifExists);
  }

  private static DefiningStatement refresh(Lexemes in) {
    return subject(in, Subject.TABLE, Subject.MATERIALIZED_VIEW) == Subject.TABLE
        ? new DefiningStatement.RefreshTable(qualifiedName(in))
        : new DefiningStatement.RefreshView(qualifiedName(in));
  }

  private static DefiningStatement comment(Lexemes in) {
    in.expect("ON");
    Subject subject = subject(in, Subject.values());
    String name =
        subject == Subject.COLUMN && !in.peek(3).is(".") ? in.word().text() : qualifiedName(in);
    String column = null;
    if (subject == Subject.COLUMN) {
      if (!in.skip(".")) {
        throw in.error(ErrorCode.SYNTAX, in.next(), "A column is named as table.column");
      }
      column = in.word().text();
    }
    in.expect("IS");
    Lexeme text = in.take();
    if (text.type() != Lexeme.Type.STRING && !text.is("NULL")) {
      throw in.error(ErrorCode.SYNTAX, text, "Expected a string or NULL");
    }
    return new DefiningStatement.CommentOn(
        subject, name, column, text.is("NULL") || text.text().isEmpty() ? null : text.text());
  }

  private static Subject definable(Lexemes in, String verb) {
    if (!in.next().isAny("VIEW", "MATERIALIZED", "FUNCTION")
        && in.next().type() == Lexeme.Type.WORD) {
      throw in.error(
          ErrorCode.UNSUPPORTED,
          in.peek(-1),
          "%s %s is not supported: the data is read-only, and %s takes VIEW, MATERIALIZED VIEW or FUNCTION"
              .formatted(verb, in.next().key(), verb));
    }
    return subject(in, Subject.VIEW, Subject.MATERIALIZED_VIEW, Subject.FUNCTION);
  }

  private static Subject subject(Lexemes in, Subject... allowed) {
    for (Subject subject : allowed) {
      if (in.skip(subject.words().split(" "))) {
        return subject;
      }
    }
    throw in.error(
        ErrorCode.SYNTAX,
        in.next(),
        "Expected " + Stream.of(allowed).map(Subject::words).collect(Collectors.joining(" or ")));
  }

  /// All up to the end of the statement.
  private static Excerpt rest(Lexemes in, String what) {
    Lexeme first = in.next();
    while (!in.atEnd()) {
      if (in.take().type() == Lexeme.Type.PARAMETER) {
        throw in.error(ErrorCode.VALIDATION, in.peek(-1), "A definition takes no parameters");
      }
    }
    if (in.next().equals(first)) {
      throw in.error(ErrorCode.SYNTAX, first, "Expected " + what);
    }
    return new Excerpt(in.textFrom(first), in.source.position(first.start()));
  }

  private static String type(Lexemes in) {
    Lexeme first = in.next();
    var _ = TypeParser.parse(in);
    return in.textFrom(first);
  }

  /// There is one schema, so `public.obs` is `obs`.
  private static String qualifiedName(Lexemes in) {
    Lexeme first = in.next();
    String name = in.word().text();
    if (!in.skip(".")) {
      return name;
    }
    if (!name.equalsIgnoreCase("public")) {
      throw in.error(
          ErrorCode.VALIDATION, first, "Definitions belong to the schema public, not " + name);
    }
    return in.word().text();
  }
}
