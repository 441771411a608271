package dev.isinglass.sdk;

/**
 * A range built with its ends swapped: the one exception that the verifier holds against a hook.
 */
final class ReversedBounds extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  ReversedBounds(Object low, Object high) {
    super("The low end " + Text.ofValue(low) + " is above the high end " + Text.ofValue(high));
  }
}
