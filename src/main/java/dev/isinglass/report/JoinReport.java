package dev.isinglass.report;

import org.jspecify.annotations.Nullable;

/// How one join found its pairs.
///
/// @param type as in the plan's text
/// @param condition what drove the index
/// @param reason why it was a cross product, or why a condition with bounds drove no index
/// @param pairsTested the pairs that equal keys and the index left to be looked at
public record JoinReport(
    String type,
    Method method,
    @Nullable String condition,
    @Nullable String reason,
    long pairsTested) {
  public enum Method {
    /// By equal keys alone.
    HASH,
    /// Through an index of bounds, beside any equal keys.
    INDEX,
    /// By a search for each row's nearest matches.
    NEAREST,
    /// Over all pairs.
    CROSS
  }
}
