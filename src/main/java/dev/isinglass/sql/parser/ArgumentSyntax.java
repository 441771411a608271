package dev.isinglass.sql.parser;

/// Respells the words among a function's arguments, for [TokenRewriter].
record ArgumentSyntax(Lexemes in, TokenStream out, Nesting nesting) {

  /// The words that some functions take in place of commas, and what follows their arguments.
  boolean inArguments(Lexeme word) {
    if (!nesting.current().isCall()) {
      return false;
    }
    if (word.is("AS") && nesting.current().isCallOf("CAST", "TRY_CAST")) {
      out.add(word, ",");
      out.mark(in.next(), new Mark.Cast(TypeParser.parse(in)));
    } else if (word.is("FOR") && nesting.current().isCallOf("SUBSTRING")) {
      out.add(word, ",");
      out.number(word, "1");
      out.add(word, ",");
    } else if (separatesArguments(word)) {
      // After FROM, a FOR needs no default start.
      nesting.current().function = "OVERLAY";
      out.add(word, ",");
    } else if (word.is("ORDER")) {
      out.add(word, ")", "WITHIN", "GROUP", "(", "ORDER");
    } else if (word.isAny("IGNORE", "RESPECT") && in.next().is("NULLS")) {
      in.take();
      nesting.current().suffix = new String[] {word.key(), "NULLS"};
    } else {
      return false;
    }
    return true;
  }

  private boolean separatesArguments(Lexeme word) {
    return out.afterOperand()
        && switch (word.key()) {
          case "FROM" -> nesting.current().isCallOf("EXTRACT", "SUBSTRING", "OVERLAY");
          case "FOR", "PLACING" -> nesting.current().isCallOf("OVERLAY");
          case "IN" -> nesting.current().isCallOf("POSITION");
          default -> false;
        };
  }

  /// `TRIM([BOTH] [characters] [FROM] text)`
  boolean trim(Lexeme word) {
    Lexeme parenthesis = in.take();
    String function = in.skip("LEADING") ? "ltrim" : in.skip("TRAILING") ? "rtrim" : "btrim";
    in.skip("BOTH");
    if (!in.skip("FROM") && fromFollows()) {
      out.mark(word, new Mark.TrimFrom(function));
    } else {
      out.name(word, function);
    }
    nesting.open(parenthesis);
    nesting.current().function = "OVERLAY";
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
}
