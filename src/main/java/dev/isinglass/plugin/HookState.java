package dev.isinglass.plugin;

import dev.isinglass.sdk.Hooks;
import org.jspecify.annotations.Nullable;

/// Whether one hook of one installed function may still be called.
final class HookState {
  private final Hooks.Kind kind;
  private volatile @Nullable String disabledBecause;

  HookState(Hooks.Kind kind) {
    this.kind = kind;
  }

  Hooks.Kind kind() {
    return kind;
  }

  @Nullable String disabledBecause() {
    return disabledBecause;
  }

  void timedOut() {
    disabledBecause =
        "the " + kind.label() + " hook timed out, and is off until its plugin is replaced";
  }
}
