package dev.isinglass.plugin;

import java.util.Optional;

/// What came of asking a hook.
public sealed interface HookAnswer<T> {
  record Given<T>(T value) implements HookAnswer<T> {}

  /// There is no such hook, or it had nothing to say: the report's `NONE`.
  record None<T>(String reason) implements HookAnswer<T> {}

  /// The hook threw, timed out or returned nonsense: the report's `FAILED`.
  record Failed<T>(String reason) implements HookAnswer<T> {}

  default Optional<T> toOptional() {
    return this instanceof Given<T>(T value) ? Optional.of(value) : Optional.empty();
  }
}
