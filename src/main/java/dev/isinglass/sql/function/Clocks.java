package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.sql.scope.Analysis;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// `now()` and its kin, which are literals: the statement's start, in UTC.
public final class Clocks {
  private static final Set<String> KEYWORDS =
      Set.of("current_timestamp", "current_date", "current_time", "localtimestamp", "localtime");

  static final List<Declaration> DEFINITIONS =
      List.of(
          new Declaration("now|current_timestamp()", "The statement's start."),
          new Declaration("localtimestamp()", "The statement's start, without a time zone."),
          new Declaration("current_date|today()", "The date of the statement's start, in UTC."),
          new Declaration(
              "localtime|current_time()", "The time of the statement's start, in UTC."));

  static final Set<String> NAMES = Declaration.namesOf(DEFINITIONS);

  private Clocks() {}

  /// Null unless the name is one that needs no parentheses.
  public static @Nullable Expr keyword(Analysis analysis, String name) {
    String key = name.toLowerCase(Locale.ROOT);
    return KEYWORDS.contains(key) ? read(analysis, key) : null;
  }

  /// @param name one of [#NAMES]
  static Expr read(Analysis analysis, String name) {
    analysis.functions().noteClock();
    LocalDateTime utc = LocalDateTime.ofInstant(analysis.now(), ZoneOffset.UTC);
    return switch (name) {
      case "current_date", "today" -> new Expr.Literal(utc.toLocalDate(), DataType.DATE);
      case "current_time", "localtime" -> new Expr.Literal(utc.toLocalTime(), DataType.TIME);
      case "localtimestamp" -> new Expr.Literal(utc, DataType.TIMESTAMP);
      default -> new Expr.Literal(analysis.now(), DataType.TIMESTAMP_TZ);
    };
  }
}
