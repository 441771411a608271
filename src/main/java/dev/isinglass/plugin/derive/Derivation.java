package dev.isinglass.plugin.derive;

import dev.isinglass.sdk.Examination;
import dev.isinglass.sdk.ScalarFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What came of trying to work out a function's hooks.
///
/// @param function the function to install
/// @param derived whether its hooks were worked out from its body
/// @param obstacle why they were not; null also for a function with written hooks
/// @param efforts how far the verifier tried the derived hooks
public record Derivation(
    ScalarFunction function,
    boolean derived,
    @Nullable String obstacle,
    List<Examination.Effort> efforts) {
  /// The function as its author wrote it, with no attempt made.
  public static Derivation asWritten(ScalarFunction function) {
    return new Derivation(function, false, null, List.of());
  }

  public static Derivation prevented(ScalarFunction function, String obstacle) {
    return new Derivation(function, false, obstacle, List.of());
  }
}
