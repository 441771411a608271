package dev.isinglass.offload.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildScriptTest {
  private static final Path SCRIPT = Path.of("src/main/native/build.sh");

  @TempDir private Path project;

  @Test
  void succeedsWithoutACompilerAndLeavesTheReason() throws Exception {
    assertThat(buildWithoutCompiler("")).isZero();
    assertThat(project.resolve("target/classes/native/unavailable.txt"))
        .content()
        .contains("no C++ compiler", "xcode-select --install");
  }

  @Test
  void failsWithoutACompilerWhenStrict() throws Exception {
    assertThat(buildWithoutCompiler("--strict")).isOne();
  }

  private int buildWithoutCompiler(String option) throws IOException, InterruptedException {
    Files.createDirectories(project.resolve(SCRIPT).getParent());
    Path script = Files.copy(SCRIPT, project.resolve(SCRIPT));
    var builder = new ProcessBuilder("bash", script.toString(), option);
    builder.environment().remove("CI");
    builder.environment().put("CXX", "no-such-compiler");
    return builder.redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor();
  }
}
