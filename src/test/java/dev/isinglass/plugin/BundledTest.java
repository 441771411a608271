package dev.isinglass.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What the build's [Bundler] step put on the class path.
class BundledTest {
  private static final String STEM = "dev/isinglass/isinglass-sdk/1.0/isinglass-sdk-1.0";

  @TempDir Path folder;

  private SortedMap<String, byte[]> entries(String suffix) throws IOException {
    byte[] jar = SdkRepository.file(STEM + suffix).orElseThrow();
    return Jars.entriesOfLibrary(Files.write(folder.resolve("served.jar"), jar));
  }

  @Test
  void theRepositoryHasTheSdkForJava17WithSourcesAndJavadoc() throws IOException {
    SortedMap<String, byte[]> classes = entries(".jar");
    assertThat(classes.keySet()).allMatch(name -> name.startsWith("dev/isinglass/sdk/"));
    assertThat(classes.get("dev/isinglass/sdk/Plugin.class")[7]).isEqualTo((byte) 61);
    assertThat(entries("-sources.jar")).containsKey("dev/isinglass/sdk/Plugin.java");
    assertThat(entries("-javadoc.jar")).containsKey("dev/isinglass/sdk/Plugin.html");
    assertThat(SdkRepository.file(STEM + ".jar.sha1").orElseThrow())
        .asString(UTF_8)
        .isEqualTo(DigestUtils.sha1Hex(SdkRepository.jar()));
    assertThat(SdkRepository.file(STEM + ".pom").orElseThrow())
        .asString(UTF_8)
        .contains("<version>1.0</version>")
        .doesNotContain("dependency");
    assertThat(SdkRepository.file("../geo.jar")).isEmpty();
  }

  @Test
  void theExamplesInstallOnce() {
    try (PluginRegistry registry = open()) {
      registry.installExamples();
      assertThat(registry.plugins()).map(PluginInfo::name).containsExactly("example", "geo");
      assertThat(registry.plugins()).flatMap(PluginInfo::unverified).isEqualTo(List.of());
      try (Functions before = registry.lease()) {
        registry.installExamples();
        try (Functions after = registry.lease()) {
          assertThat(after.version()).isEqualTo(before.version());
        }
      }
    }
  }

  @Test
  void anUploadNamedLikeAnExampleOutlivesTheNextStart() {
    try (PluginRegistry registry = open()) {
      registry.install(TestPlugins.jar("example", "edited", ""));
    }
    try (PluginRegistry registry = open()) {
      registry.installExamples();
      assertThat(registry.plugin("example").orElseThrow().version()).isEqualTo("edited");
      assertThat(registry.plugin("geo")).isPresent();
    }
  }

  @Test
  void aBundledExampleThatNoLongerLoadsIsReplaced() throws IOException {
    try (PluginRegistry registry = open()) {
      registry.installExamples();
    }
    try (var jars = Files.newDirectoryStream(folder, "*.jar")) {
      for (Path jar : jars) {
        Files.writeString(jar, "junk");
      }
    }
    try (PluginRegistry registry = open()) {
      registry.installExamples();
      assertThat(registry.plugins()).hasSize(2).allMatch(plugin -> plugin.error() == null);
    }
  }

  private PluginRegistry open() {
    return new PluginRegistry(folder, _ -> false, (_, _) -> {}, PluginOptions.DEFAULTS);
  }
}
