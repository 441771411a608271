package dev.isinglass.sql.parser;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.sql.parser.FromSyntax.Join;
import dev.isinglass.sql.parser.FromSyntax.Source;
import dev.isinglass.storage.catalog.Formats;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;

/// Parses a FROM clause, in which a comma binds more loosely than JOIN.
record FromParser(Lexemes in, QueryParser queries) {
  FromSyntax clause() {
    FromSyntax left = joins();
    while (in.skip(",")) {
      left = new Join(in.peek(-1).start(), JoinRelType.INNER, false, left, joins(), null, null);
    }
    return left;
  }

  /// A PIVOT or a sample that follows a join's condition is one of the whole join.
  private FromSyntax joins() {
    FromSyntax left = item();
    while (atJoin(0)) {
      left = reshaped(join(left));
    }
    return left;
  }

  /// Words such as SEMI are names unless the rest of a join follows.
  boolean atJoin(int ahead) {
    return switch (in.peek(ahead).key()) {
      case "JOIN", "INNER", "FULL", "CROSS", "NATURAL" -> true;
      case "LEFT", "RIGHT" -> !in.peek(ahead + 1).is("(");
      case "SEMI", "ANTI" -> in.peek(ahead + 1).is("JOIN");
      case "ASOF" ->
          in.peek(ahead + 1)
              .isAny("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "SEMI", "ANTI");
      case "POSITIONAL" -> in.peek(ahead + 1).isAny("JOIN", "INNER", "LEFT");
      default -> false;
    };
  }

  private Join join(FromSyntax left) {
    boolean natural = in.skip("NATURAL");
    Lexeme first = in.next();
    StringJoiner words = new StringJoiner(" ");
    while (in.skipAny(
        "ASOF", "POSITIONAL", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "OUTER", "SEMI", "ANTI")) {
      words.add(in.peek(-1).key());
    }
    in.expect("JOIN");
    String written = words.toString();
    boolean asOf = written.contains("ASOF");
    JoinRelType type =
        switch (written.replaceFirst("^(LEFT|RIGHT|FULL|ASOF LEFT) OUTER", "$1")) {
          case "", "INNER", "CROSS", "ASOF", "ASOF INNER", "INNER ASOF" -> JoinRelType.INNER;
          case "LEFT", "ASOF LEFT", "LEFT ASOF" -> JoinRelType.LEFT;
          case "RIGHT", "FULL" -> JoinRelType.valueOf(first.key());
          case "SEMI", "ANTI", "LEFT SEMI", "LEFT ANTI" -> JoinRelType.valueOf(in.peek(-2).key());
          default ->
              throw in.error(
                  ErrorCode.UNSUPPORTED,
                  first,
                  (asOf ? "An ASOF JOIN that is not inner or LEFT" : written + " JOIN")
                      + " is not supported");
        };
    FromSyntax right = item();
    Syntax on = queries.clause("ON");
    List<Syntax.Name> using = on == null && in.skip("USING") ? in.enclosedList(in::name) : null;
    if (Stream.of(natural, first.is("CROSS"), on != null, using != null).filter(it -> it).count()
        != 1) {
      throw in.error(
          ErrorCode.SYNTAX, first, "A join takes exactly one of ON, USING, NATURAL and CROSS");
    }
    return new Join(first.start(), type, asOf, left, right, on, natural ? List.of() : using);
  }

  FromSyntax item() {
    int at = in.next().start();
    boolean lateral = in.skip("LATERAL");
    Syntax node;
    if (in.next().is("(")) {
      node = in.enclosed(this::queryOrJoin);
    } else if (in.peek(1).is("(") && in.skip("TABLE")) {
      node = in.enclosed(() -> table(true));
    } else {
      node = in.next().type() == Lexeme.Type.STRING ? file(in.take()) : table(lateral);
      // UNNEST and its kin read the items to their left unasked, and no other function can.
      lateral = false;
    }
    boolean ordinality =
        node instanceof Syntax.Call call
            && call.name().equals("unnest")
            && in.skip("WITH", "ORDINALITY");
    return reshaped(aliased(at, node, lateral, ordinality));
  }

  private Syntax queryOrJoin() {
    if (queries.atQuery() || new ReshapeParser(in, queries).atStatement()) {
      return queries.query();
    }
    FromSyntax inner = joins();
    return inner instanceof Source only
            && only.alias() == null
            && only.node() instanceof QuerySyntax first
        ? queries.continued(first)
        : inner;
  }

  private Syntax table(boolean mustBeCall) {
    Lexeme first = in.next();
    Syntax table = new OperandParser(in, queries).named();
    if (table instanceof Syntax.Name name && !mustBeCall) {
      queries.tableUses.merge(name.text(), 1, Integer::sum);
      return name;
    }
    if (table instanceof Syntax.Call call && call.hasOnlyArguments()) {
      return new Syntax.Call(call.at(), call.name().replaceFirst(".*\\.", ""), call.args());
    }
    throw in.error(
        ErrorCode.SYNTAX, first, "Expected a table, or a function with only its arguments");
  }

  /// `FROM 'obs/*.parquet'`
  private Syntax file(Lexeme path) {
    String name = path.text().toLowerCase(Locale.ROOT);
    String reader = Formats.functionFor(name).orElse(name.endsWith(".gz") ? "read_csv" : null);
    if (reader == null) {
      throw in.error(
          ErrorCode.SYNTAX,
          path,
          "A path in FROM ends in .parquet, .csv, .arrow, .nc or .zarr; a table's name takes double quotes");
    }
    return new Syntax.Call(
        path.start(), reader, List.of(new Syntax.Constant(path.start(), path.text())));
  }

  /// An alias hides the tables within a join or a PIVOT, as a sub-query does.
  private Source aliased(int at, Syntax node, boolean lateral, boolean ordinality) {
    if (!in.skip("AS")
        && (!in.atName() || atJoin(0) || new ReshapeParser(in, queries).atClause())) {
      return new Source(at, node, lateral, ordinality, null, List.of());
    }
    Syntax rows = node instanceof FromSyntax from ? QuerySyntax.Select.of(from) : node;
    return new Source(at, rows, lateral, ordinality, in.word().text(), queries.columnNames());
  }

  private FromSyntax reshaped(FromSyntax source) {
    ReshapeParser reshaping = new ReshapeParser(in, queries);
    return reshaping.atClause()
        ? reshaped(aliased(source.at(), reshaping.clause(source), false, false))
        : source;
  }
}
