package dev.isinglass.http.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SettingsTest {
  @Test
  void theManualListsExactlyTheSettingsThatExist() throws IOException {
    Set<String> documented =
        Pattern.compile("`(isinglass(\\.[a-z0-9-]+)+)(`|\\.NAME)")
            .matcher(Files.readString(Path.of("docs/configuration.md")))
            .results()
            .map(match -> match.group(1))
            .collect(Collectors.toSet());
    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(names("isinglass", Settings.class).toList());
  }

  @Test
  void theLauncherPassesTheFlagsThatTheTestsRunWith() throws IOException {
    String flags =
        Files.readString(Path.of("pom.xml")).replaceAll("(?s).*<jvm.flags>(.*?)</.*", "$1");
    assertThat(Files.readString(Path.of("isinglass"))).contains(flags.split(" ", -1));
  }

  private static Stream<String> names(String prefix, Class<?> group) {
    return Arrays.stream(group.getDeclaredMethods())
        .filter(method -> !method.isDefault())
        .flatMap(method -> names(prefix, method));
  }

  private static Stream<String> names(String prefix, Method method) {
    String name =
        prefix + "." + method.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    return Settings.class.equals(method.getReturnType().getEnclosingClass())
        ? names(name, method.getReturnType())
        : Stream.of(name);
  }
}
