package dev.isinglass.offload.operator;

/// Whether the device should run an operator, and why.
public record Judgement(boolean take, String reason) {
  public static Judgement take(String reason) {
    return new Judgement(true, reason);
  }

  public static Judgement leave(String reason) {
    return new Judgement(false, reason);
  }
}
