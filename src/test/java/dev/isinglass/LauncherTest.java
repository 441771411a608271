package dev.isinglass;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs `./isinglass` in a checkout whose Maven and JDK only say how they were called.
class LauncherTest {
  private Path root;

  @BeforeEach
  void makeCheckout(@TempDir Path folder) throws IOException {
    root = Files.createDirectories(folder.resolve("a checkout")).toRealPath();
    for (String source : List.of("src/main", "examples", "openapi")) {
      Files.createDirectories(root.resolve(source));
    }
    Files.writeString(root.resolve("pom.xml"), "");
    Files.writeString(root.resolve("src/main/Gone.java"), "");
    script("isinglass", Files.readString(Path.of("isinglass")));
    script("jdk/bin/java", "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
    script("jdk/bin/javac", "");
    Files.writeString(root.resolve("jdk/release"), "JAVA_VERSION=\"25.0.1\"\n");
    script(
        "maven",
        """
        #!/bin/sh
        echo built >> builds
        [ ! -e broken ] && mkdir -p target/quarkus-app && : > target/quarkus-app/quarkus-run.jar
        """);
  }

  @Test
  void optionsBecomeSettingsAndSizeTheHeap() throws Exception {
    assertThat(
            output(
                launch(
                    "serve", "--data", "a checkout", "--port=9", "--memory", "8g", "--examples")))
        .contains(
            "[-Disinglass.data=a checkout][-Disinglass.port=9]", "[-Disinglass.examples=true]")
        .contains("[-Xmx2048m]", "[-jar][" + root + "/target/quarkus-app/quarkus-run.jar]");
  }

  @Test
  void aMistakeIsNamedBeforeAnythingIsBuilt() throws Exception {
    assertThat(output(launch("serve", "--data", "absent"))).contains("no folder absent");
    assertThat(output(launch("serve", "--memory", "1.5g"))).contains("such as 512m");
    assertThat(output(launch("serve", "--port"))).contains("needs a value");
    assertThat(output(launch("serve", "--dta"))).contains("unknown option --dta");
    assertThat(root.resolve("builds")).doesNotExist();
  }

  @Test
  void itBuildsOnceForEachChangeHoweverManyLaunchTogether() throws Exception {
    for (Process launched : List.of(launch("serve"), launch("serve"), launch("serve"))) {
      assertThat(output(launched)).contains("[-jar]");
    }
    assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(1);

    Files.delete(root.resolve("src/main/Gone.java"));
    Files.setLastModifiedTime(
        root.resolve("src/main"), FileTime.from(Instant.now().plusSeconds(5)));
    output(launch("serve"));
    assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(2);
  }

  @Test
  void aFailedBuildStartsNothingAndHoldsNoLock() throws Exception {
    Files.writeString(root.resolve("broken"), "");
    assertThat(output(launch("serve"))).contains("the build failed").doesNotContain("[-jar]");
    Files.delete(root.resolve("broken"));
    assertThat(output(launch("serve"))).contains("[-jar]").doesNotContain("Waiting");
  }

  private Process launch(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("bash", root.resolve("isinglass").toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(root.getParent().toFile());
    builder.environment().put("JAVA_HOME", root.resolve("jdk").toString());
    builder.environment().put("MVN", root.resolve("maven").toString());
    return builder.redirectErrorStream(true).start();
  }

  private static String output(Process process) throws Exception {
    String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    process.waitFor();
    return text;
  }

  private void script(String path, String text) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
  }
}
