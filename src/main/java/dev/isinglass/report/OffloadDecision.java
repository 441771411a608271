package dev.isinglass.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/// Where one operator ran, and why.
public record OffloadDecision(
    Operator operator,
    Outcome outcome,
    @Nullable String device,
    String reason,
    @Nullable Groups groups,
    @Nullable Millis millis) {
  public enum Operator {
    SORT,
    TOP_K,
    AGGREGATE,
    FILTER,
    JOIN
  }

  public enum Outcome {
    /// Not replaced.
    LEFT,
    /// Ran on the device; in a plan that has not run, chosen for it.
    TAKEN,
    /// Replaced, then given back once the data was seen.
    HANDBACK,
    /// The device failed.
    FALLBACK
  }

  /// The estimated number of groups, its range, and the rows sampled for it.
  public record Groups(long estimate, long low, long high, long sample) {}

  public record Millis(
      double input, @JsonProperty("import") double imported, double kernel, double export) {}
}
