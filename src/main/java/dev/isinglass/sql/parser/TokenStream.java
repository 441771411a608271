package dev.isinglass.sql.parser;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;

/// The tokens that Calcite's parser reads in place of its own lexer's, with the marks among them.
final class TokenStream extends SqlParserImplTokenManager {
  private static final Map<String, Integer> KINDS = new HashMap<>();

  static {
    for (int kind = 0; kind < tokenImage.length; kind++) {
      String image = tokenImage[kind];
      if (image.startsWith("\"")) {
        KINDS.putIfAbsent(image.substring(1, image.length() - 1), kind);
      }
    }
  }

  private final List<Token> tokens = new ArrayList<>();
  private final List<Lexeme> origins = new ArrayList<>();
  final List<Mark> marks = new ArrayList<>();
  final Map<Integer, Mark.Respelt> respelt = new HashMap<>();

  /// The number of each parameter, in the order of the text.
  final List<Integer> parameters = new ArrayList<>();

  /// From the offset at which each item of a select list starts to the one at which it ends.
  final NavigableMap<Integer, Integer> selectItems = new TreeMap<>();
  private int read;

  TokenStream() {
    super(null);
  }

  /// Adds keywords and symbols of Calcite's grammar, at the position of `origin`.
  void add(Lexeme origin, String... images) {
    for (String image : images) {
      add(origin, Objects.requireNonNull(KINDS.get(image), image), image);
    }
  }

  void name(Lexeme origin, String name) {
    add(origin, IDENTIFIER, name);
  }

  void mark(Lexeme origin, Mark mark) {
    name(origin, Mark.PREFIX + Integer.toString(marks.size()));
    marks.add(mark);
  }

  void respelt(Lexeme origin, Mark.Respelt meaning, String... images) {
    respelt.put(origin.start(), meaning);
    add(origin, images);
  }

  void string(Lexeme origin, String value) {
    add(origin, QUOTED_STRING, "'" + value.replace("'", "''") + "'");
  }

  void binary(Lexeme digits) {
    add(digits, BINARY_STRING_LITERAL, "X'" + digits.text() + "'");
  }

  void number(Lexeme origin, String digits) {
    int kind =
        digits.indexOf('e') >= 0 || digits.indexOf('E') >= 0
            ? APPROX_NUMERIC_LITERAL
            : digits.indexOf('.') >= 0 ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL;
    add(origin, kind, digits);
  }

  void parameter(Lexeme parameter) {
    parameters.add(Integer.valueOf(parameter.text()));
    add(parameter, "?");
  }

  void selectItem(int start, int end) {
    selectItems.put(start, end);
  }

  void end(Lexeme end) {
    add(end, EOF, "");
  }

  /// Adds keywords and symbols before the FROM item that has just ended. After a join's condition,
  /// that is the whole join.
  void insertBeforeFromItem(String... images) {
    int start = tokens.size();
    boolean joined = false;
    for (int depth = 0; start > 1; start--) {
      int kind = tokens.get(start - 1).kind;
      depth += kind == RPAREN || kind == RBRACKET ? 1 : kind == LPAREN || kind == LBRACKET ? -1 : 0;
      joined |= depth == 0 && (kind == ON || kind == USING);
      boolean begins =
          kind == COMMA
              || (kind == JOIN && !joined)
              || (kind == FROM && tokens.get(start - 2).kind != DISTINCT);
      if (depth < 0 || (depth == 0 && begins)) {
        break;
      }
    }
    add(origins.get(Math.min(start, origins.size() - 1)), images);
    Collections.rotate(tokens.subList(start, tokens.size()), images.length);
    Collections.rotate(origins.subList(start, origins.size()), images.length);
  }

  boolean isEmpty() {
    return tokens.isEmpty();
  }

  /// Whether a value has just ended, so that `[` would be a subscript.
  boolean afterOperand() {
    return !tokens.isEmpty()
        && switch (tokens.getLast().kind) {
          case IDENTIFIER,
              QUOTED_STRING,
              UNSIGNED_INTEGER_LITERAL,
              DECIMAL_NUMERIC_LITERAL,
              APPROX_NUMERIC_LITERAL,
              BINARY_STRING_LITERAL,
              HOOK,
              RPAREN,
              RBRACKET,
              NULL,
              TRUE,
              FALSE,
              END ->
              true;
          default -> false;
        };
  }

  boolean afterName() {
    return !tokens.isEmpty() && tokens.getLast().kind == IDENTIFIER;
  }

  /// Whether the last token is one of these keywords or symbols, and no name spelt like it.
  boolean after(String... images) {
    return !tokens.isEmpty() && !afterName() && List.of(images).contains(tokens.getLast().image);
  }

  /// The furthest token that the parser looked at: where the text stopped making sense.
  Lexeme furthest() {
    return origins.get(Math.clamp(read - 1, 0, origins.size() - 1));
  }

  @Override
  public Token getNextToken() {
    return read < tokens.size() ? tokens.get(read++) : new Token();
  }

  private void add(Lexeme origin, int kind, String image) {
    Token token = new Token();
    token.kind = kind;
    token.image = image;
    token.beginLine = 1;
    token.endLine = 1;
    token.beginColumn = origin.start() + 1;
    token.endColumn = Math.max(origin.end(), token.beginColumn);
    tokens.add(token);
    origins.add(origin);
  }
}
