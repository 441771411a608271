package dev.isinglass.postgres.catalog;

/// What the server says that it is.
public final class PgCatalog {
  public static final String DATABASE = "isinglass";
  public static final String SERVER_VERSION = "15.0";
  public static final String SERVER_VERSION_NUMBER = "150000";

  private PgCatalog() {}
}
