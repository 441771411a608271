package dev.isinglass.plugin.derive;

import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.sdk.Volatility;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/// Gives hooks to those functions of one plugin that have none. It may start the plugin's classes,
/// so it runs where the plugin's code does, after `configure`.
public final class HookDeriver {
  /// For all of a plugin's functions; those that come after get no hooks.
  private static final int MOST_WORK = 5 * SymbolicRun.MOST_WORK;

  private static final int MOST_ARGUMENTS = 64;

  private final PluginCode code;
  private int work;

  public HookDeriver(LambdaNotingLoader loader) {
    code = new PluginCode(loader);
  }

  public static boolean hasHook(ScalarFunction function) {
    return Arrays.stream(Hooks.Kind.values()).anyMatch(Hooks.hooksOf(function)::has);
  }

  public synchronized Derivation derive(ScalarFunction function) {
    if (hasHook(function)) {
      return Derivation.asWritten(function);
    }
    if (function.volatility() != Volatility.IMMUTABLE) {
      return Derivation.prevented(function, "the function is " + function.volatility());
    }
    List<SqlType> types = new ArrayList<>(function.argumentTypes());
    types.add(function.returnType());
    for (SqlType type : types) {
      if (!SymbolicRow.isPrimitive(type)) {
        return Derivation.prevented(
            function, "the function uses " + type + ", and not only floats, integers and BOOLEAN");
      }
    }
    if (work > MOST_WORK) {
      return Derivation.prevented(
          function, "the plugin's earlier functions took " + MOST_WORK + " instructions");
    }
    try {
      return new Derivation(withHooks(function), true, null, List.of());
    } catch (Underivable obstacle) {
      return Derivation.prevented(function, obstacle.reason());
    }
  }

  private ScalarFunction withHooks(ScalarFunction function) {
    int count = function.argumentTypes().size();
    Optional<BodyFormula> declared = Optional.of(read(function, count));
    Map<Integer, Optional<BodyFormula>> longer = new ConcurrentHashMap<>();
    DerivedHooks hooks =
        new DerivedHooks(
            given ->
                given == count
                    ? declared
                    : longer.computeIfAbsent(given, _ -> readRepeated(function, given)));
    ScalarFunction.Builder builder = ScalarFunction.wrap(function).bounds(hooks);
    // The SDK keeps what propagate returns within a valid range. As a filter of single rows, that
    // would drop every row that the range is there to refuse.
    if (!function.hasValidRange() && DerivedHooks.canPropagate(declared.get(), count)) {
      builder.propagate(hooks);
    }
    return builder.build();
  }

  /// A call that repeats the last argument is read when a query first makes it.
  private Optional<BodyFormula> readRepeated(ScalarFunction function, int count) {
    try {
      return count > MOST_ARGUMENTS ? Optional.empty() : Optional.of(read(function, count));
    } catch (Underivable _) {
      return Optional.empty();
    }
  }

  private synchronized BodyFormula read(ScalarFunction function, int count) {
    SymbolicRun run = new SymbolicRun(code);
    try {
      return new BodyReader(run, function, count).read();
    } catch (Underivable obstacle) {
      throw obstacle;
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      // A missing class, or bytecode that no Java compiler writes. The plugin loads all the same.
      throw new Underivable("could not be read: " + failure);
    } finally {
      work += run.work();
    }
  }
}
