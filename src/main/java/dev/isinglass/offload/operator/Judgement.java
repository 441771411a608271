package dev.isinglass.offload.operator;

/// Whether the device should run an operator, and why.
///
/// @param tooSmall whether it is left for its rows alone, whatever else they are like
public record Judgement(boolean take, String reason, boolean tooSmall) {
  public Judgement(boolean take, String reason) {
    this(take, reason, false);
  }

  public static Judgement take(String reason) {
    return new Judgement(true, reason);
  }

  public static Judgement leave(String reason) {
    return new Judgement(false, reason);
  }
}
