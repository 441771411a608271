package dev.isinglass.plugin;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.ScalarFunction;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/// Gives each function name one owner: the server, one plugin, or one SQL body.
final class NameRules {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");

  private final Predicate<String> isBuiltIn;

  NameRules(Predicate<String> isBuiltIn) {
    this.isBuiltIn = isBuiltIn;
  }

  /// @param others the other plugins, without the one that `plugin` replaces
  void check(LoadedPlugin plugin, Collection<LoadedPlugin> others, Set<String> sqlBodied) {
    Set<List<Object>> signatures = new HashSet<>();
    for (InstalledFunction installed : plugin.functions()) {
      ScalarFunction function = installed.function();
      for (String name : Catalog.namesOf(installed)) {
        checkFree(name, others);
        if (sqlBodied.contains(name)) {
          throw taken(name, "a SQL-bodied function");
        }
        if (!signatures.add(List.of(name, function.argumentTypes(), function.isVarargs()))) {
          throw Failures.badPlugin(
              "The plugin defines " + name + " twice for " + function.argumentTypes());
        }
      }
    }
  }

  void check(SqlBodiedFunction function, Collection<LoadedPlugin> plugins) {
    checkIdentifier(function.name());
    checkFree(Catalog.key(function.name()), plugins);
    Set<String> arguments = new HashSet<>();
    for (SqlBodiedFunction.Argument argument : function.arguments()) {
      checkIdentifier(argument.name());
      if (!arguments.add(Catalog.key(argument.name()))) {
        throw Failures.badPlugin("Two arguments are named " + argument.name());
      }
    }
  }

  private void checkFree(String name, Collection<LoadedPlugin> plugins) {
    if (isBuiltIn.test(name)) {
      throw taken(name, "a built-in function");
    }
    for (LoadedPlugin plugin : plugins) {
      if (plugin.functions().stream().anyMatch(each -> Catalog.namesOf(each).contains(name))) {
        throw taken(name, "plugin " + plugin.id().name());
      }
    }
  }

  private static void checkIdentifier(String name) {
    if (!IDENTIFIER.matcher(name).matches()) {
      throw Failures.badPlugin(
          "'" + name + "' is not a name: use up to 128 letters, digits and underscores");
    }
  }

  private static IsinglassException taken(String name, String owner) {
    return Failures.badPlugin("The name " + name + " is taken by " + owner);
  }
}
