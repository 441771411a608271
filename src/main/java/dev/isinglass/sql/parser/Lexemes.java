package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// A cursor over the tokens of a text. Reading past the last one gives the `END` token again.
public final class Lexemes {
  private static final int LONGEST_QUOTE = 40;

  public final SourceText source;
  public final List<Lexeme> all;
  private int position;

  public Lexemes(SourceText source) {
    this.source = source;
    this.all = List.copyOf(new Lexer(source).all());
  }

  /// It reads no further.
  public static Lexeme first(SourceText source) {
    return new Lexer(source).next();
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
  public boolean atEnd() {
    return next().type() == Lexeme.Type.END || next().is(";");
  }

  /// Whether a name comes next that needs no quotes where a keyword could stand.
  boolean atName() {
    String key = next().key();
    boolean reserved = SqlText.RESERVED.contains(key) || SqlText.MISREAD.contains(key);
    return (next().isName() && !reserved)
        || next().isAny("ASC", "DESC", "ILIKE")
        || (next().isAny("LEFT", "RIGHT") && peek(1).is("("));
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

  /// Takes one of these words or symbols, if it comes next.
  public boolean skipAny(String... choices) {
    return next().isAny(choices) && skip(next().key());
  }

  /// Takes one of these words or symbols, and gives it.
  public String expect(String... choices) {
    if (!skipAny(choices)) {
      throw expected(String.join(" or ", choices));
    }
    return peek(-1).key();
  }

  /// Any word, or a quoted name.
  public Syntax.Name word() {
    if (!next().isName()) {
      throw expected("a name");
    }
    return new Syntax.Name(next().start(), List.of(take().text()));
  }

  /// A word that is no keyword, or a quoted name.
  Syntax.Name name() {
    if (!atName()) {
      throw expected("a name");
    }
    return word();
  }

  /// One or more, with commas between them.
  public <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (skip(","));
    return items;
  }

  public <T> T enclosed(Supplier<T> content) {
    expect("(");
    T result = content.get();
    expect(")");
    return result;
  }

  public <T> List<T> enclosedList(Supplier<T> item) {
    return enclosed(() -> list(item));
  }

  /// The text from this token to the one last taken.
  public String textFrom(Lexeme first) {
    return source.text().substring(first.start(), peek(-1).end());
  }

  public int position() {
    return position;
  }

  public void seek(int position) {
    this.position = position;
  }

  /// The error for a next token that is not `what`.
  public IsinglassException expected(String what) {
    Lexeme at = next();
    if (at.isAny("INTO", "FOR", "TABLESAMPLE")) {
      return error(ErrorCode.UNSUPPORTED, at, at.key() + " here is not supported");
    }
    String found =
        at.type() == Lexeme.Type.END
            ? "the end of the text"
            : source.text().substring(at.start(), Math.min(at.end(), at.start() + LONGEST_QUOTE));
    String hint =
        at.isName() && !atName()
            ? "; if this keyword is meant as a name, put it in double quotes"
            : "";
    return error(ErrorCode.SYNTAX, at, "Syntax error at " + found + ". Expected " + what + hint);
  }

  public IsinglassException error(ErrorCode code, Lexeme at, String detail) {
    return source.error(code, at.start(), detail);
  }
}
