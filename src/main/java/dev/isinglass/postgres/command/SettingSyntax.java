package dev.isinglass.postgres.command;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.sql.parser.Lexeme;
import dev.isinglass.sql.parser.Lexemes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Parses SET, the names of settings, and the modes of a transaction, which are settings too.
record SettingSyntax(Lexemes in) {
  private static final List<String> ISOLATION_LEVELS =
      List.of("SERIALIZABLE", "REPEATABLE READ", "READ COMMITTED", "READ UNCOMMITTED");

  /// What follows the word SET.
  ClientCommand set() {
    if (in.skip("SESSION", "CHARACTERISTICS", "AS", "TRANSACTION")) {
      return new ClientCommand.Assign(transactionModes("default_"), false);
    }
    if (in.skip("TRANSACTION")) {
      return new ClientCommand.Assign(transactionModes(""), true);
    }
    boolean local = in.skip("LOCAL");
    if (!in.peek(1).is("AUTHORIZATION")) {
      in.skip("SESSION");
    }
    String name = spelledOutName();
    if (name == null) {
      name = name();
      if (!in.skip("TO")) {
        in.expect("=");
      }
    }
    if (in.skip("DEFAULT") || in.skip("LOCAL")) {
      return new ClientCommand.Reset("SET", name, local);
    }
    List<String> values = new ArrayList<>();
    do {
      values.add(value());
    } while (in.skip(","));
    return new ClientCommand.Assign(Map.of(name, String.join(", ", values)), local);
  }

  /// Null for ALL.
  @Nullable String nameOrAll() {
    if (in.skip("ALL")) {
      return null;
    }
    String spelledOut = spelledOutName();
    return spelledOut == null ? name() : spelledOut;
  }

  /// @param prefix comes before the name of each setting
  Map<String, String> transactionModes(String prefix) {
    Map<String, String> modes = new HashMap<>();
    while (!in.atEnd()) {
      if (in.skip("ISOLATION", "LEVEL")) {
        modes.put(prefix + "transaction_isolation", isolationLevel());
      } else if (in.skip("READ", "ONLY")) {
        modes.put(prefix + "transaction_read_only", "on");
      } else if (in.skip("READ", "WRITE")) {
        modes.put(prefix + "transaction_read_only", "off");
      } else if (!in.skip(",") && !in.skip("DEFERRABLE") && !in.skip("NOT", "DEFERRABLE")) {
        throw in.error(ErrorCode.SYNTAX, in.next(), "Expected the mode of a transaction");
      }
    }
    return modes;
  }

  private String isolationLevel() {
    for (String level : ISOLATION_LEVELS) {
      if (in.skip(level.split(" "))) {
        return level.toLowerCase(Locale.ROOT);
      }
    }
    throw in.error(ErrorCode.SYNTAX, in.next(), "Expected an isolation level");
  }

  /// The settings that have syntax of their own; null for any other.
  private @Nullable String spelledOutName() {
    if (in.skip("TIME", "ZONE")) {
      return "timezone";
    }
    if (in.skip("TRANSACTION", "ISOLATION", "LEVEL")) {
      return "transaction_isolation";
    }
    if (in.skip("SESSION", "AUTHORIZATION") || in.skip("ROLE")) {
      return "session_authorization";
    }
    if (in.skip("SCHEMA")) {
      return "search_path";
    }
    return in.skip("NAMES") ? "client_encoding" : null;
  }

  private String name() {
    String name = CommandParser.name(in);
    return in.skip(".") ? name + "." + CommandParser.name(in) : name;
  }

  private String value() {
    String sign = in.skip("-") ? "-" : "";
    Lexeme next = in.next();
    return switch (next.type()) {
      case STRING, NUMBER -> sign + in.take().text();
      case WORD, QUOTED_NAME -> sign + CommandParser.name(in);
      case BINARY, PARAMETER, SYMBOL, END ->
          throw in.error(ErrorCode.SYNTAX, next, "Expected the value of a setting");
    };
  }
}
