package dev.isinglass.postgres.command;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sql.SqlLimits;
import dev.isinglass.sql.parser.Lexeme;
import dev.isinglass.sql.parser.Lexemes;
import dev.isinglass.sql.parser.SourceText;
import dev.isinglass.view.definition.DefiningStatement;
import dev.isinglass.view.definition.DefinitionParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Cuts a client's text into statements, and parses those that the session carries out itself.
public final class CommandParser {
  /// The offset of a text that the client did not write, so that no error points into it.
  private static final int NOT_SENT = Integer.MIN_VALUE;

  private final String text;
  private final Lexemes in;

  /// A place in the text, and the number of characters before it.
  private int counted;

  private int characters;

  private CommandParser(String text, Lexemes in) {
    this.text = text;
    this.in = in;
  }

  /// At least one command. Text that cannot even be cut is one [ClientCommand.Sql], for the engine
  /// to refuse and record.
  ///
  /// @throws IsinglassException `SYNTAX` or `UNSUPPORTED`
  public static List<ClientCommand> parse(String text, SqlLimits limits) {
    Lexemes in;
    try {
      limits.checkLength(text);
      in = new Lexemes(new SourceText(text));
    } catch (IsinglassException _) {
      return List.of(new ClientCommand.Sql(text, 0, 0, null));
    }
    CommandParser parser = new CommandParser(text, in);
    List<ClientCommand> commands = new ArrayList<>();
    while (in.next().type() != Lexeme.Type.END) {
      if (!in.skip(";")) {
        commands.add(parser.command());
        if (!in.atEnd()) {
          throw in.error(ErrorCode.SYNTAX, in.next(), "Expected the end of the statement");
        }
      }
    }
    return commands.isEmpty() ? List.of(new ClientCommand.Empty()) : commands;
  }

  static String name(Lexemes in) {
    Lexeme name = in.take();
    if (!name.isName()) {
      throw in.error(ErrorCode.SYNTAX, name, "Expected a name");
    }
    return name.type() == Lexeme.Type.WORD ? name.text().toLowerCase(Locale.ROOT) : name.text();
  }

  private ClientCommand command() {
    int start = in.position();
    SettingSyntax settings = new SettingSyntax(in);
    String verb = in.take().key();
    return switch (verb) {
      case "BEGIN" -> {
        in.skipAny("WORK", "TRANSACTION");
        yield new ClientCommand.Begin(verb, settings.transactionModes(""));
      }
      case "START" -> {
        in.expect("TRANSACTION");
        yield new ClientCommand.Begin("START TRANSACTION", settings.transactionModes(""));
      }
      case "COMMIT", "END" -> {
        in.skipAny("WORK", "TRANSACTION");
        yield new ClientCommand.Commit();
      }
      case "ROLLBACK", "ABORT" -> {
        in.skipAny("WORK", "TRANSACTION");
        yield in.skip("TO")
            ? new ClientCommand.RollbackTo(savepoint())
            : new ClientCommand.Rollback();
      }
      case "SAVEPOINT" -> new ClientCommand.Savepoint(name(in));
      case "RELEASE" -> new ClientCommand.Release(savepoint());
      case "SET" -> settings.set();
      case "RESET" -> new ClientCommand.Reset(verb, settings.nameOrAll(), false);
      case "SHOW" -> new ClientCommand.Show(settings.nameOrAll());
      case "DEALLOCATE" -> {
        in.skip("PREPARE");
        yield new ClientCommand.Deallocate(nameOrAll());
      }
      case "CLOSE" -> new ClientCommand.Close(nameOrAll());
      case "DISCARD" ->
          in.skip("ALL")
              ? new ClientCommand.DiscardAll()
              : new ClientCommand.Harmless("DISCARD " + in.expect("PLANS", "SEQUENCES", "TEMP"));
      case "UNLISTEN" -> {
        in.take();
        yield new ClientCommand.Harmless(verb);
      }
      case "DECLARE" -> declare();
      case "COPY" -> new ClientCommand.Copy(copied(), new CopySyntax(in).format());
      case "FETCH", "MOVE" -> fetch(verb.equals("MOVE"));
      default -> {
        in.seek(start);
        yield sql(false);
      }
    };
  }

  /// @param enclosed whether a parenthesis that it has not opened ends it
  private ClientCommand.Sql sql(boolean enclosed) {
    int start = in.next().start();
    int end = start;
    int parameters = 0;
    int depth = 0;
    while (!in.atEnd() && !(enclosed && depth == 0 && in.next().is(")"))) {
      Lexeme next = in.take();
      depth += next.is("(") ? 1 : next.is(")") ? -1 : 0;
      end = next.end();
      if (next.type() == Lexeme.Type.PARAMETER) {
        parameters = Math.max(parameters, Integer.parseInt(next.text()) + 1);
      }
    }
    characters += text.codePointCount(counted, start);
    counted = start;
    String sql = text.substring(start, end);
    return new ClientCommand.Sql(sql, characters, parameters, definingVerb(sql));
  }

  private static @Nullable String definingVerb(String sql) {
    try {
      return DefinitionParser.parse(sql).map(DefiningStatement::verb).orElse(null);
    } catch (IsinglassException _) {
      // The engine will find the same fault.
      return null;
    }
  }

  private ClientCommand declare() {
    String name = name(in);
    boolean binary = false;
    while (!in.skip("CURSOR")) {
      if (in.next().is("SCROLL")) {
        throw onlyForward();
      }
      binary |= in.next().is("BINARY");
      if (!in.skip("NO", "SCROLL") && !in.skipAny("BINARY", "INSENSITIVE", "ASENSITIVE")) {
        throw in.error(ErrorCode.SYNTAX, in.next(), "Expected CURSOR");
      }
    }
    boolean hold = in.skip("WITH", "HOLD");
    in.skip("WITHOUT", "HOLD");
    in.expect("FOR");
    return new ClientCommand.Declare(name, binary, hold, query(false));
  }

  private ClientCommand.Sql query(boolean enclosed) {
    Lexeme first = in.next();
    ClientCommand.Sql query = sql(enclosed);
    if (query.defines() != null) {
      throw in.error(ErrorCode.SYNTAX, first, "Expected a query");
    }
    return query;
  }

  /// `(query)`, or `table [(column, …)]`.
  private ClientCommand.Sql copied() {
    if (in.skip("(")) {
      ClientCommand.Sql query = query(true);
      in.expect(")");
      return query;
    }
    String table = writtenNames(".");
    String columns = "*";
    if (in.skip("(")) {
      columns = writtenNames(",");
      in.expect(")");
    }
    return new ClientCommand.Sql("SELECT " + columns + " FROM " + table, NOT_SENT, 0, null);
  }

  private String writtenNames(String separator) {
    int start = in.next().start();
    do {
      var _ = name(in);
    } while (in.skip(separator));
    return text.substring(start, in.peek(-1).end());
  }

  private ClientCommand fetch(boolean move) {
    if (in.next().isAny("PRIOR", "FIRST", "LAST", "ABSOLUTE", "RELATIVE", "BACKWARD", "-")) {
      throw onlyForward();
    }
    in.skipAny("NEXT", "FORWARD");
    long count = 1;
    if (in.skip("ALL")) {
      count = ClientCommand.Fetch.ALL;
    } else if (in.next().text().matches("[0-9]{1,18}") && in.next().isConstant()) {
      if (in.next().type() == Lexeme.Type.PARAMETER) {
        throw in.error(ErrorCode.SYNTAX, in.next(), "The number of rows cannot be a parameter");
      }
      count = Long.parseLong(in.take().text());
    }
    in.skipAny("FROM", "IN");
    return new ClientCommand.Fetch(name(in), count, move);
  }

  private IsinglassException onlyForward() {
    return in.error(ErrorCode.UNSUPPORTED, in.next(), "A cursor only moves forward, row by row");
  }

  private String savepoint() {
    if (in.peek(1).isName()) {
      in.skip("SAVEPOINT");
    }
    return name(in);
  }

  private @Nullable String nameOrAll() {
    return in.skip("ALL") ? null : name(in);
  }
}
