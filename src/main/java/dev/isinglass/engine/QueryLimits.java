package dev.isinglass.engine;

import dev.isinglass.sql.SqlLimits;
import java.time.Duration;

/// How many queries the engine takes on, and for how long.
///
/// @param running queries that share the workers at once
/// @param queued queries that may wait for one of those places; the next is refused with `BUSY`
/// @param timeout for a query that names none, counted from its submission
/// @param planning the longest that planning may take
/// @param history reports kept of queries that have ended
public record QueryLimits(
    int running, int queued, Duration timeout, Duration planning, int history, SqlLimits sql) {
  public static final QueryLimits DEFAULT =
      new QueryLimits(
          16, 64, Duration.ofMinutes(30), Duration.ofSeconds(30), 64, SqlLimits.DEFAULT);

  public QueryLimits {
    if (running < 1
        || queued < 0
        || history < 0
        || !timeout.isPositive()
        || !planning.isPositive()) {
      throw new IllegalArgumentException(
          "Query limits must be positive, and at least one query must be able to run");
    }
  }
}
