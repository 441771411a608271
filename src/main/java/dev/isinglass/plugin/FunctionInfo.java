package dev.isinglass.plugin;

import dev.isinglass.plugin.SqlBodiedFunction.Argument;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One overload of a user's function, as the API lists it.
///
/// @param plugin null for a SQL-bodied function
/// @param body null for a plugin's function
/// @param hooks any of `implies`, `bounds` and `propagate`
/// @param derived whether the hooks were worked out from the function's bytecode
/// @param notDerived why a plugin's function has no hook
public record FunctionInfo(
    String name,
    List<String> aliases,
    String description,
    List<Argument> arguments,
    boolean varargs,
    String returnType,
    @Nullable String volatility,
    List<String> hooks,
    @Nullable String plugin,
    @Nullable String body,
    boolean derived,
    @Nullable String notDerived) {

  static FunctionInfo of(InstalledFunction installed) {
    ScalarFunction function = installed.function();
    return new FunctionInfo(
        function.name(),
        function.aliases(),
        function.description(),
        IntStream.range(0, function.argumentTypes().size())
            .mapToObj(i -> new Argument(function.argumentName(i), function.argumentType(i).name()))
            .toList(),
        function.isVarargs(),
        function.returnType() == SqlType.DECIMAL
            ? "DECIMAL(" + function.returnPrecision() + ", " + function.returnScale() + ")"
            : function.returnType().name(),
        function.volatility().name(),
        Arrays.stream(Hooks.Kind.values()).filter(installed::has).map(Hooks.Kind::label).toList(),
        installed.plugin().name(),
        null,
        installed.hasDerivedHooks(),
        installed.whyNotDerived());
  }

  static FunctionInfo of(SqlBodiedFunction function) {
    return new FunctionInfo(
        function.name(),
        List.of(),
        function.description(),
        function.arguments(),
        false,
        function.returnType(),
        null,
        List.of(),
        null,
        function.body(),
        false,
        null);
  }
}
