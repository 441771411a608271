package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.List;

/// A cursor over the tokens of a text. Reading past the last one gives the `END` token again.
public final class Lexemes {
  private final SourceText source;
  private final List<Lexeme> all;
  private int position;

  public Lexemes(SourceText source) {
    this.source = source;
    this.all = new Lexer(source).all();
  }

  SourceText source() {
    return source;
  }

  /// The token `ahead` places after the next one; -1 is the one last taken.
  public Lexeme peek(int ahead) {
    int index = position + ahead;
    return index < 0 || index >= all.size() ? all.getLast() : all.get(index);
  }

  public Lexeme next() {
    return peek(0);
  }

  /// Whether the statement has no more tokens.
  boolean atEnd() {
    return next().type() == Lexeme.Type.END || next().is(";");
  }

  public Lexeme take() {
    position++;
    return peek(-1);
  }

  /// Takes these words or symbols if all of them come next.
  public boolean skip(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    position += sequence.length;
    return true;
  }

  public void expect(String symbol) {
    if (!skip(symbol)) {
      throw error(ErrorCode.SYNTAX, next(), "Expected " + symbol);
    }
  }

  /// From `first` to the token last taken.
  Lexeme spanFrom(Lexeme first) {
    return new Lexeme(first.type(), first.text(), first.key(), first.start(), peek(-1).end());
  }

  public int position() {
    return position;
  }

  public void seek(int position) {
    this.position = position;
  }

  public IsinglassException error(ErrorCode code, Lexeme at, String detail) {
    return source.error(code, at.start(), detail);
  }
}
