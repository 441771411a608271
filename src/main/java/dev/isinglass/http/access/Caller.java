package dev.isinglass.http.access;

import dev.isinglass.engine.QueryRequest;
import io.quarkus.security.identity.SecurityIdentity;

/// Who sent a request: a token's name, `admin` or `anonymous`.
public record Caller(String name, boolean isAdmin) {
  /// The admin's name, and the role that admin routes need.
  public static final String ADMIN = "admin";

  static final String ANONYMOUS = QueryRequest.ANONYMOUS;

  public static Caller of(SecurityIdentity identity) {
    return identity.isAnonymous()
        ? new Caller(ANONYMOUS, false)
        : new Caller(identity.getPrincipal().getName(), identity.hasRole(ADMIN));
  }

  /// Whether this caller may see and cancel a query that `owner` ran.
  public boolean maySee(String owner) {
    return isAdmin || name.equals(owner);
  }
}
