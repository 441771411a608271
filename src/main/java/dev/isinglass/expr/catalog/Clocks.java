package dev.isinglass.expr.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;

/// `now()` and its kin, which are literals: the statement's start, in UTC.
public final class Clocks {
  /// Those that need no parentheses.
  public static final Set<String> KEYWORDS =
      Set.of("current_timestamp", "current_date", "current_time", "localtimestamp", "localtime");

  public static final List<Declaration> DEFINITIONS =
      List.of(
          new Declaration("now|current_timestamp()", "The statement's start."),
          new Declaration("localtimestamp()", "The statement's start, without a time zone."),
          new Declaration("current_date|today()", "The date of the statement's start, in UTC."),
          new Declaration(
              "localtime|current_time()", "The time of the statement's start, in UTC."));

  public static final Set<String> NAMES = Declaration.namesOf(DEFINITIONS);

  private Clocks() {}

  /// The value of one of the [#NAMES].
  public static Expr read(Instant now, String name) {
    LocalDateTime utc = LocalDateTime.ofInstant(now, ZoneOffset.UTC);
    return switch (name) {
      case "current_date", "today" -> new Expr.Literal(utc.toLocalDate(), DataType.DATE);
      case "current_time", "localtime" -> new Expr.Literal(utc.toLocalTime(), DataType.TIME);
      case "localtimestamp" -> new Expr.Literal(utc, DataType.TIMESTAMP);
      default -> new Expr.Literal(now, DataType.TIMESTAMP_TZ);
    };
  }
}
