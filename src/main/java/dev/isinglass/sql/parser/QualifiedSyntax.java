package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/// Drops what PostgreSQL's tools add to be sure of getting the built-in thing, for
/// [TokenRewriter]: the schema before a function, `OPERATOR(…)` around a symbol, and `COLLATE`.
///
/// @param symbols rewrites a symbol that has been taken
record QualifiedSyntax(Lexemes in, TokenStream out, Consumer<Lexeme> symbols) {
  /// The collations that order by bytes, as the engine does.
  private static final Set<String> COLLATIONS = Keywords.words("DEFAULT C POSIX UCS_BASIC");

  /// Takes the form that begins with the token last taken; false if there is none.
  boolean respell(Lexeme first) {
    if (out.after(".", "AS")) {
      return false;
    }
    if (first.isAny("PG_CATALOG", "PUBLIC") && in.peek(1).isName() && in.peek(2).is("(")) {
      return in.skip(".");
    }
    if (first.is("OPERATOR") && out.afterOperand() && in.skip("(", "PG_CATALOG", ".")) {
      Lexeme symbol = in.take();
      if (symbol.type() != Lexeme.Type.SYMBOL || symbol.isAny("(", ")", "[", "]", ";", "::")) {
        throw in.error(ErrorCode.SYNTAX, symbol, "Expected an operator");
      }
      in.expect(")");
      symbols.accept(symbol);
      return true;
    }
    if (first.is("COLLATE")) {
      in.skip("PG_CATALOG", ".");
      if (!COLLATIONS.contains(in.take().text().toUpperCase(Locale.ROOT))) {
        throw in.error(
            ErrorCode.UNSUPPORTED,
            first,
            "Text is ordered by its bytes: only COLLATE \"C\" is supported");
      }
      return true;
    }
    return false;
  }
}
