package dev.isinglass.sdk;

import java.util.List;

/**
 * What the {@link Verifier} found, and how much it tried.
 *
 * @param verification the counterexamples and the unverified hooks
 * @param efforts one for each hook
 */
public record Examination(Verification verification, List<Effort> efforts) {
  /** Copies the list. */
  public Examination {
    efforts = List.copyOf(efforts);
  }

  /**
   * How far one hook was put to the test.
   *
   * @param function whose hook it is
   * @param hook which of them
   * @param asked how often the hook was called
   * @param claims how many of its answers excluded something and were compared with real results
   */
  public record Effort(ScalarFunction function, Hooks.Kind hook, int asked, int claims) {}
}
