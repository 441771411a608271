package dev.isinglass.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PluginOptionsTest {
  @Test
  void settingsReachAPluginWhoseNameConfigurationCutsInTwo() {
    PluginOptions options =
        new PluginOptions(
            Map.of(
                "sea",
                Map.of("ice.api.key", "1"),
                "sea-ice",
                Map.of("Step_Size", "2"),
                "mine",
                Map.of("step", "3"),
                "mine-too",
                Map.of("step", "4")),
            1,
            Duration.ZERO);

    assertThat(options.settingsOf("Sea-Ice")).isEqualTo(Map.of("api.key", "1", "Step_Size", "2"));
    assertThat(options.settingsOf("mine")).isEqualTo(Map.of("step", "3"));
    assertThat(options.settingsOf("min")).isEmpty();
  }
}
