package dev.isinglass.offload.operator;

/// Whether the device should run an operator, and why.
public record Verdict(boolean take, String reason) {
  public static Verdict take(String reason) {
    return new Verdict(true, reason);
  }

  public static Verdict leave(String reason) {
    return new Verdict(false, reason);
  }
}
