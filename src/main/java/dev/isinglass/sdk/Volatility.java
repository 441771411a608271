package dev.isinglass.sdk;

/** When equal arguments give equal results. */
public enum Volatility {
  /** Always. Calls on constants may be evaluated once, while planning. */
  IMMUTABLE,
  /** Within one query. Nothing learned from a call outlives the query. */
  STABLE,
  /** Not even within a query. A call runs once per row, and its hooks are never asked. */
  VOLATILE
}
