package dev.isinglass.expr.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.sql.function.BuiltInFunctions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class FunctionCatalogTest {
  @Test
  void everyNameAndKeyLeadsToItsFunction() {
    Functions plugins = Functions.of(List.of(TestPlugins.example(), TestPlugins.geo()), List.of());
    for (DeclaredCallee function : FunctionCatalog.functions()) {
      assertThat(FunctionCatalog.functionOfKey(function.key(), plugins)).contains(function);
      for (String name : function.declaration().names()) {
        assertThat(FunctionCatalog.function(name.toUpperCase(Locale.ROOT))).contains(function);
      }
    }
    assertThat(plugins.installed())
        .isNotEmpty()
        .map(PluginFunction::new)
        .allSatisfy(
            function ->
                assertThat(FunctionCatalog.functionOfKey(function.key(), plugins))
                    .contains(function));
    for (AggregateFunction function : FunctionCatalog.aggregates()) {
      assertThat(FunctionCatalog.aggregateOfKey(function.key())).contains(function);
      for (String name : function.declaration().names()) {
        assertThat(FunctionCatalog.aggregate(name)).contains(function);
      }
    }
  }

  @Test
  void theManualHasTheFunctionsThatAreListedAndNoOthers() throws IOException {
    String manual = Files.readString(Path.of("docs/functions.md"));
    Set<String> listed =
        Declaration.namesOf(
            BuiltInFunctions.all().stream().map(BuiltInFunctions.Entry::definition).toList());
    assertThat(names("`(\\w+)[(`]", manual.toLowerCase(Locale.ROOT))).containsAll(listed);
    assertThat(names("`([a-z][a-z0-9_]*)\\(", manual)).isSubsetOf(listed);
  }

  private static List<String> names(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
