package dev.isinglass.sdk;

import java.util.List;

/**
 * What the {@link Verifier} found. A hook in neither list was tried and held.
 *
 * @param counterexamples at most one for each hook
 * @param unverified the hooks of which no claim could be tried
 */
public record Verification(List<Counterexample> counterexamples, List<Unverified> unverified) {
  /** Copies the lists. */
  public Verification {
    counterexamples = List.copyOf(counterexamples);
    unverified = List.copyOf(unverified);
  }

  /**
   * A call that contradicts a hook.
   *
   * @param function whose hook it is
   * @param hook which of them
   * @param arguments the call's arguments, in parentheses
   * @param result what the body gave
   * @param claim what the hook said
   */
  public record Counterexample(
      ScalarFunction function, Hooks.Kind hook, String arguments, String result, String claim) {
    @Override
    public String toString() {
      return "%s%s = %s, but its %s hook %s"
          .formatted(function.name(), arguments, result, hook.label(), claim);
    }
  }

  /**
   * A hook that was not put to the test.
   *
   * @param function whose hook it is
   * @param hook which of them
   * @param reason why not
   * @param hung whether a call of the hook never came back
   */
  public record Unverified(ScalarFunction function, Hooks.Kind hook, String reason, boolean hung) {
    @Override
    public String toString() {
      return "The " + hook.label() + " hook of " + function.name() + " is unverified: " + reason;
    }
  }
}
