package dev.isinglass.postgres.session;

import dev.isinglass.engine.QueryRequest;

/// Whom a session's queries are run for: a token's name, `admin` or `anonymous`.
public record Login(String name, boolean isAdmin) {
  public static final Login ANONYMOUS = new Login(QueryRequest.ANONYMOUS, false);
}
