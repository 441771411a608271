package dev.isinglass.postgres.session;

import java.time.Duration;

/// What one connection may cost, besides its queries.
///
/// @param messageBytes the longest message; its statements and portals may together hold twice that
/// @param idleCursor how long a portal or cursor may hold its query while no rows are asked for
public record SessionLimits(long messageBytes, Duration idleCursor) {
  public SessionLimits {
    if (messageBytes < 1 || !idleCursor.isPositive()) {
      throw new IllegalArgumentException("The limits of a connection must be positive");
    }
  }
}
