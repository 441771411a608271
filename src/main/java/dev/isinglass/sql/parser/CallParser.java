package dev.isinglass.sql.parser;

import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.TypeName;
import dev.isinglass.sql.algebra.WindowFrame;
import dev.isinglass.sql.algebra.WindowFrame.Exclusion;
import dev.isinglass.sql.parser.Syntax.Call;
import dev.isinglass.sql.parser.Syntax.Constant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Parses a call's arguments, the clauses that follow them, and windows.
record CallParser(Lexemes in, QueryParser queries) {
  /// The words that some functions take in the place of commas.
  private static final Map<String, Set<String>> SEPARATORS =
      Map.of(
          "extract",
          Set.of("FROM"),
          "position",
          Set.of("IN"),
          "substring",
          Set.of("FROM", "FOR"),
          "overlay",
          Set.of("PLACING", "FROM", "FOR"));

  /// What follows a function's name.
  Syntax call(Syntax.Name written) {
    int at = in.peek(-1).start();
    String name =
        written.text().toLowerCase(Locale.ROOT).replaceFirst("^(pg_catalog|public)\\.", "");
    in.expect("(");
    if (name.equals("cast") || name.equals("try_cast")) {
      Syntax value = queries.expressions.expression();
      in.expect("AS");
      TypeName type = TypeParser.parse(in);
      in.expect(")");
      return new Syntax.Cast(at, value, type, name.equals("try_cast"));
    }
    if (name.equals("trim")) {
      return trim(at);
    }
    boolean distinct = in.next().is("DISTINCT");
    List<Syntax> args = arguments(name, in.skipAny("ALL", "DISTINCT"));
    String nulls = nulls(null);
    List<Syntax.Key> order = queries.orderBy();
    nulls = nulls(nulls);
    in.expect(")");
    String unit = name.equals("interval") && args.size() == 1 ? IntervalSyntax.takeUnit(in) : null;
    if (unit != null) {
      return new Syntax.Operation(
          at, "INTERVAL", args.getFirst(), new Constant(at, TimeField.valueOf(unit)));
    }
    nulls = nulls(nulls);
    if (order.isEmpty()
        && in.peek(2).is("(")
        && in.peek(3).is("ORDER")
        && in.skip("WITHIN", "GROUP")) {
      order = in.enclosed(queries::orderBy);
    }
    Syntax filter =
        in.peek(2).is("WHERE") && in.skip("FILTER")
            ? in.enclosed(() -> queries.clause("WHERE"))
            : null;
    return new Call(at, name, args, distinct, order, filter, nulls, over());
  }

  private List<Syntax> arguments(String function, boolean quantified) {
    List<Syntax> args = new ArrayList<>();
    if (!quantified && in.skip("*")) {
      return List.of(new Syntax.Star(in.peek(-1).start()));
    }
    if (!quantified && in.next().is(")")) {
      return args;
    }
    if (function.equals("extract") && in.next().isName() && in.peek(1).is("FROM")) {
      args.add(new Constant(in.next().start(), in.take().text().toLowerCase(Locale.ROOT)));
      in.take();
    }
    Set<String> separators = SEPARATORS.getOrDefault(function, Set.of());
    do {
      if (function.equals("substring") && args.size() == 1 && in.peek(-1).is("FOR")) {
        args.add(new Constant(in.next().start(), 1));
      }
      args.add(argument(args.isEmpty() && function.equals("position") ? "IN" : ""));
    } while (in.skip(",") || (separators.contains(in.next().key()) && in.skip(in.next().key())));
    return args;
  }

  private Syntax argument(String stop) {
    int at = in.next().start();
    if (in.peek(1).isAny("=>", ":=")) {
      Syntax name = in.word();
      in.take();
      return new Syntax.Operation(at, "=>", name, argument(""));
    }
    Syntax value = queries.atQuery() ? queries.query() : queries.expressions.before(stop);
    return in.next().is("ORDER") ? value : queries.continued(value);
  }

  /// `[LEADING | TRAILING | BOTH] [characters] [FROM] text [, characters])`
  private Call trim(int at) {
    String name = in.skip("LEADING") ? "ltrim" : in.skip("TRAILING") ? "rtrim" : "btrim";
    in.skip("BOTH");
    in.skip("FROM");
    List<Syntax> args = in.list(() -> argument(""));
    if (args.size() == 1 && in.skip("FROM")) {
      args.addFirst(argument(""));
    }
    in.expect(")");
    return new Call(at, name, args);
  }

  private @Nullable String nulls(@Nullable String earlier) {
    return earlier == null && (in.skip("IGNORE", "NULLS") || in.skip("RESPECT", "NULLS"))
        ? in.peek(-2).key()
        : earlier;
  }

  /// Without a window after it, `over` is an alias.
  private Syntax.@Nullable Window over() {
    int start = in.position();
    if (in.skip("OVER") && (in.atName() || in.next().is("("))) {
      return in.atName() ? new Syntax.Window(in.name(), List.of(), List.of(), null) : window();
    }
    in.seek(start);
    return null;
  }

  Syntax.Window window() {
    in.expect("(");
    boolean based =
        in.atName() && in.peek(1).isAny(")", "PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS");
    Syntax.Window window =
        new Syntax.Window(
            based ? in.name() : null,
            in.skip("PARTITION", "BY") ? queries.items(queries.expressions::expression) : List.of(),
            queries.orderBy(),
            in.skipAny("ROWS", "RANGE", "GROUPS") ? frame(in.peek(-1)) : null);
    in.expect(")");
    return window;
  }

  private Syntax.Frame frame(Lexeme unit) {
    boolean between = in.skip("BETWEEN");
    Syntax.End start = end();
    Syntax.End end = new Syntax.End(0, null);
    if (between) {
      in.expect("AND");
      end = end();
    }
    Exclusion exclusion = Exclusion.NO_OTHERS;
    if (in.skip("EXCLUDE") && !in.skip("NO", "OTHERS")) {
      exclusion =
          in.skip("CURRENT", "ROW")
              ? Exclusion.CURRENT_ROW
              : Exclusion.valueOf(in.expect("GROUP", "TIES"));
    }
    return new Syntax.Frame(
        unit.start(), WindowFrame.Unit.valueOf(unit.key()), start, end, exclusion);
  }

  private Syntax.End end() {
    if (in.skip("CURRENT", "ROW")) {
      return new Syntax.End(0, null);
    }
    Syntax offset = in.skip("UNBOUNDED") ? null : queries.expressions.expression();
    return new Syntax.End(in.expect("PRECEDING", "FOLLOWING").equals("PRECEDING") ? -1 : 1, offset);
  }
}
