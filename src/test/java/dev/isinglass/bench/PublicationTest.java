package dev.isinglass.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.bench.Figures.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicationTest {
  @Test
  void aSuiteReplacesItsOwnFiguresAndKeepsTheOthers(@TempDir Path root) throws IOException {
    Files.createDirectory(root.resolve("docs"));
    for (String page : List.of("README.md", "docs/performance.md")) {
      Files.copy(Path.of(page), root.resolve(page));
    }
    Publication publication = new Publication(root);
    publication.publish("one", table("one", figure("outdated", 900)));
    publication.publish("two", table("two", figure("kept", 10), figure("  an aside", 700)));
    publication.publish("one", table("one", figure("won", 12.5), figure("a < b", 200)));

    assertThat(Files.readString(root.resolve("docs/performance.md")))
        .contains(
            "| `one` | 2 | 1 | 0.50 | 2.00 | a < b | 1.50 | 6.00 |",
            "| `two` | 1 | 0 | 0.10 | 0.10 | kept |")
        .contains(
            "| a < b | 200 | 100 ±15% | 1 | 2.00 | 1.5, **missed** | 600 | 6.00 |", "## Method")
        .doesNotContain("outdated");
    assertThat(Files.readString(root.resolve("README.md")))
        .contains(
            "Of 3 queries, DuckDB is faster on 1, or on 1 without the page cache. The worst takes 2.00 of its time");
    assertThat(Files.readString(root.resolve("docs/performance.svg")))
        .contains("0.50, geometric mean of 2", "2.00, worst: a &lt; b");
  }

  private static List<Figures> table(String suite, Figure... rows) {
    return List.of(new Figures(suite, "A machine", "Work", "Isinglass", "DuckDB", List.of(rows)));
  }

  private static Figure figure(String work, double millis) {
    return new Figure(
        work,
        Timing.once(millis),
        Timing.of(List.of(500.0, 100.0, 90.0, 120.0, 80.0)),
        millis > 100 ? 1.5 : Double.NaN,
        Timing.once(3 * millis));
  }
}
