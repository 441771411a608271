package dev.isinglass.bench;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SequenceWriter;
import dev.isinglass.bench.Figures.Figure;
import dev.isinglass.bench.Figures.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Keeps results in `docs/performance.jsonl`, a table to a line, and writes from that file the
/// chart and what the README and `docs/performance.md` have between their markers.
record Publication(Path root) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String START = "<!-- Written by ./isinglass bench --publish -->\n";
  private static final String END = "<!-- End of the figures -->";

  /// Replaces the figures of one suite, and keeps the others'.
  void publish(String suite, List<Figures> fresh) throws IOException {
    Path file = root.resolve("docs/performance.jsonl");
    Map<String, List<Figures>> suites = new LinkedHashMap<>();
    if (Files.exists(file)) {
      try (MappingIterator<Figures> kept =
          JSON.readerFor(Figures.class).readValues(file.toFile())) {
        for (Figures table : kept.readAll()) {
          suites.computeIfAbsent(table.suite(), _ -> new ArrayList<>()).add(table);
        }
      }
    }
    suites.put(suite, fresh);
    List<Figures> tables = suites.values().stream().flatMap(List::stream).toList();
    try (SequenceWriter lines =
        JSON.writer().withRootValueSeparator("\n").writeValues(file.toFile())) {
      lines.writeAll(tables);
    }
    List<Summary> summaries = Figures.summarize(tables);
    Files.writeString(root.resolve("docs/performance.svg"), Chart.draw(summaries));
    fill("README.md", sentence(summaries));
    fill(
        "docs/performance.md",
        overview(summaries)
            + suites.values().stream().map(Publication::section).collect(Collectors.joining()));
  }

  private void fill(String page, String text) throws IOException {
    String old = Files.readString(root.resolve(page));
    int start = old.indexOf(START);
    int end = old.indexOf(END);
    if (start < 0 || end < start) {
      throw new IOException(page + " needs the lines " + START + " and " + END);
    }
    Files.writeString(
        root.resolve(page),
        old.substring(0, start) + START + "\n" + text + "\n" + old.substring(end));
  }

  private static String sentence(List<Summary> summaries) {
    return summaries.stream()
        .max(Comparator.comparingDouble(summary -> summary.worst().ratio()))
        .map(
            summary ->
                "Of %d queries, DuckDB is faster on %d, or on %d without the page cache. The worst takes %s of its time (`%s`: %s).\n"
                    .formatted(
                        summaries.stream().mapToInt(Summary::queries).sum(),
                        summaries.stream().mapToInt(Summary::losses).sum(),
                        summaries.stream().mapToInt(Summary::uncachedLosses).sum(),
                        Figures.ratioText(summary.worst().ratio()),
                        summary.suite(),
                        summary.worst().work()))
        .orElse("");
  }

  private static String overview(List<Summary> summaries) {
    StringBuilder text =
        new StringBuilder(
            "| Suite | Queries | Lost | Geometric mean | Worst | Which | Mean, uncached | Worst, uncached |\n|---|--:|--:|--:|--:|---|--:|--:|\n");
    for (Summary summary : summaries) {
      text.append(
          "| `%s` | %d | %d | %s | %s | %s | %s | %s |\n"
              .formatted(
                  summary.suite(),
                  summary.queries(),
                  summary.losses(),
                  Figures.ratioText(summary.mean()),
                  Figures.ratioText(summary.worst().ratio()),
                  summary.worst().work(),
                  Figures.ratioText(summary.uncachedMean()),
                  Figures.ratioText(summary.uncachedWorst())));
    }
    return text.toString();
  }

  private static String section(List<Figures> suite) {
    StringBuilder text =
        new StringBuilder(
            "\n### `%s`\n\n%s.\n".formatted(suite.getFirst().suite(), suite.getFirst().machine()));
    for (Figures table : suite) {
      text.append(
          "\n| %s | %s | %s | Runs | Ratio | Target | Uncached, ms | Its ratio |\n|---|--:|--:|--:|--:|--:|--:|--:|\n"
              .formatted(
                  table.title(),
                  Figures.withUnit(table.first()),
                  Figures.withUnit(table.second())));
      for (Figure row : table.rows()) {
        text.append(
            "| %s | %s | %s | %d | %s | %s | %s | %s |\n"
                .formatted(
                    row.work().replaceFirst("^ +", "&emsp;"),
                    row.first().text(),
                    row.second().text(),
                    row.first().runs(),
                    Figures.ratioText(row.ratio()),
                    Double.isNaN(row.target())
                        ? ""
                        : row.target() + (row.missed() ? ", **missed**" : ""),
                    row.uncached() == null ? "" : row.uncached().text(),
                    row.uncached() == null ? "" : Figures.ratioText(row.uncachedRatio())));
      }
    }
    return text.toString();
  }
}
