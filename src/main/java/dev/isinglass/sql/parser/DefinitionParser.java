package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/// Parses the statements that are [DefiningStatement]s.
public final class DefinitionParser {
  /// By the first word, what reads the rest.
  private static final Map<String, Function<Lexemes, DefiningStatement>> VERBS =
      Map.of("REFRESH", DefinitionParser::refresh);

  private DefinitionParser() {}

  /// Empty if the statement starts in any other way.
  ///
  /// @throws IsinglassException `SYNTAX`
  public static Optional<DefiningStatement> parse(String sql) {
    SourceText source = new SourceText(sql);
    if (!new Lexer(source).startsWith(VERBS.keySet())) {
      return Optional.empty();
    }
    Lexemes in = new Lexemes(source);
    DefiningStatement definition = Objects.requireNonNull(VERBS.get(in.take().key())).apply(in);
    while (in.skip(";")) {
      // Empty statements mean nothing.
    }
    if (in.next().type() != Lexeme.Type.END) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Expected the end of " + definition.verb());
    }
    return Optional.of(definition);
  }

  private static DefiningStatement refresh(Lexemes in) {
    in.expect("TABLE");
    return new DefiningStatement.RefreshTable(name(in));
  }

  private static String name(Lexemes in) {
    if (!in.next().isName()) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Expected a name");
    }
    return in.take().text();
  }
}
