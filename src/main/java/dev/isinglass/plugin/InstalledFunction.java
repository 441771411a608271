package dev.isinglass.plugin;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.derive.Derivation;
import dev.isinglass.sdk.BatchBody;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.ScalarFunction;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One overload of a plugin's function. Equal only to itself, so an upgrade gives new ones.
///
/// Run its body through [#bind] and its hooks through a [HookGuard].
public final class InstalledFunction {
  private final ScalarFunction function;
  private final Derivation derivation;
  private final PluginId plugin;
  private final ContextLoader loader;
  private final Map<Hooks.Kind, HookState> hooks = new EnumMap<>(Hooks.Kind.class);

  InstalledFunction(Derivation derivation, PluginId plugin, ContextLoader loader) {
    this.derivation = derivation;
    this.function = derivation.function();
    this.loader = loader;
    this.plugin = plugin;
    for (Hooks.Kind kind : Hooks.Kind.values()) {
      hooks.put(kind, new HookState(kind));
    }
  }

  /// The signature. Its accessors run no plugin code.
  public ScalarFunction function() {
    return function;
  }

  public String name() {
    return function.name();
  }

  public PluginId plugin() {
    return plugin;
  }

  public boolean has(Hooks.Kind hook) {
    return Hooks.hooksOf(function).has(hook);
  }

  /// Whether its hooks were worked out from its body.
  public boolean hasDerivedHooks() {
    return derivation.derived();
  }

  /// Why none were, if that was tried.
  public @Nullable String whyNotDerived() {
    return derivation.obstacle();
  }

  /// As [ScalarFunction#bind], but whatever the body throws becomes `PLUGIN_FAILED`. The engine's
  /// own coded failures, such as a memory limit met in a writer, pass through.
  public BatchBody bind(List<? extends @Nullable Object> constants) {
    BatchBody body = function.bind(constants);
    return (arguments, result, from, to) -> {
      try {
        loader.run(() -> body.evaluate(arguments, result, from, to));
      } catch (IsinglassException coded) {
        throw coded;
      } catch (Throwable failure) {
        // No cause is kept: a stored exception would hold on to the plugin's class loader.
        String detail =
            "Function %s of plugin %s failed: %s"
                .formatted(name(), plugin.name(), Failures.describe(failure));
        // A full heap or a missing class says nothing of the row.
        throw failure instanceof Exception
            ? IsinglassException.refusedByPlugin(detail)
            : new IsinglassException(ErrorCode.PLUGIN_FAILED, detail);
      }
    };
  }

  Derivation derivation() {
    return derivation;
  }

  ContextLoader loader() {
    return loader;
  }

  HookState state(Hooks.Kind hook) {
    return Objects.requireNonNull(hooks.get(hook));
  }

  @Override
  public String toString() {
    return function.toString();
  }
}
