package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ValueText;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.report.QueryReport;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/// Runs the files of `src/test/resources/sql`, whose README gives the format.
public class SqlFilesTest {
  protected TestEngine engine() {
    return TestEngine.shared();
  }

  protected List<QueryOptions> modes() {
    return TestEngine.MODES;
  }

  protected QueryResult query(String sql, QueryOptions mode) {
    return engine().query(sql, mode);
  }

  @TestFactory
  protected Stream<DynamicTest> records() throws IOException {
    String only = System.getProperty("slt", "");
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/sql"))) {
      for (Path file :
          files.filter(path -> path.toString().endsWith(only + ".slt")).sorted().toList()) {
        List<String> lines = Files.readAllLines(file);
        for (int start = 0, end = 0; end <= lines.size(); end++) {
          if (end == lines.size() || lines.get(end).isBlank()) {
            List<String> record =
                lines.subList(start, end).stream().filter(line -> !line.startsWith("#")).toList();
            if (!record.isEmpty()) {
              tests.add(
                  DynamicTest.dynamicTest(
                      file.getFileName() + ":" + (start + 1), () -> run(record)));
            }
            start = end + 1;
          }
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests.stream();
  }

  private void run(List<String> record) {
    List<String> head = List.of(record.getFirst().split(" ", 3));
    List<String> body = record.subList(1, record.size());
    switch (head.getFirst()) {
      case "table" ->
          engine()
              .store(
                  head.get(1),
                  head.size() > 2 ? Integer.parseInt(head.get(2)) : 1 << 16,
                  String.join("\n", body));
      case "error" ->
          expectError(
              String.join("\n", body),
              ErrorCode.valueOf(head.get(1)),
              head.size() > 2 ? head.get(2) : "");
      case "query" -> expectRows(body, head.contains("ordered"));
      default -> throw new IllegalArgumentException("Unknown record: " + record.getFirst());
    }
  }

  private void expectError(String sql, ErrorCode code, String detail) {
    for (QueryOptions mode : modes()) {
      assertThatThrownBy(() -> query(sql, mode), "%s with %s", sql, mode)
          .isInstanceOfSatisfying(
              IsinglassException.class, e -> assertThat(e.code()).as(e.detail()).isEqualTo(code))
          .hasMessageContaining(detail);
    }
  }

  private void expectRows(List<String> body, boolean ordered) {
    List<String> checks = body.stream().takeWhile(line -> line.startsWith("expect ")).toList();
    String sql = String.join("\n", body.subList(checks.size(), body.indexOf("----")));
    List<String> lines = body.subList(body.indexOf("----") + 1, body.size());
    for (QueryOptions mode : modes()) {
      QueryResult result = query(sql, mode);
      List<DataType> types = result.schema().types();
      List<List<Object>> expected =
          lines.stream().map(line -> cells(List.of(line.split(" \\| ", -1)), types)).toList();
      List<List<Object>> actual =
          result.rows().stream().map(row -> cells(texts(row, types), types)).toList();
      Answers.assertSame(sql + " with " + mode, actual, expected, ordered);
      checks.forEach(check -> check(List.of(check.split(" ", 3)), mode, result));
    }
  }

  private static void check(List<String> words, QueryOptions mode, QueryResult result) {
    QueryReport report = result.report();
    String value = words.get(2);
    boolean usual = mode.equals(QueryOptions.DEFAULT);
    switch (words.get(1)) {
      case "types" ->
          assertThat(
                  result.schema().types().stream()
                      .map(DataType::toString)
                      .collect(Collectors.joining(", ")))
              .isEqualTo(value);
      case "row-groups" -> {
        long read = report.scans().stream().mapToLong(scan -> scan.rowGroups().read()).sum();
        assertThat(usual ? read : 0)
            .as("%s", report.scans())
            .isLessThanOrEqualTo(Long.parseLong(value.replace("<= ", "")));
      }
      case "hook" -> {
        if (usual) {
          assertThat(report.hooks()).anyMatch(hook -> hook.outcome().name().equals(value));
        }
      }
      case "offload" -> {
        if (mode.offload() == OffloadMode.ALL) {
          assertThat(report.offload())
              .anyMatch(
                  node ->
                      node.operator().name().equals(value)
                          && node.outcome() == OffloadDecision.Outcome.TAKEN);
        }
      }
      default -> throw new IllegalArgumentException("Unknown check: " + words);
    }
  }

  private static List<String> texts(List<Object> row, List<DataType> types) {
    return IntStream.range(0, row.size())
        .mapToObj(
            i ->
                row.get(i) == null
                    ? "NULL"
                    : row.get(i).equals("") ? "(empty)" : ValueText.of(row.get(i), types.get(i)))
        .toList();
  }

  private static List<Object> cells(List<String> texts, List<DataType> types) {
    return IntStream.range(0, texts.size())
        .<Object>mapToObj(
            i ->
                i < types.size() && types.get(i).kind().isFloat() && !texts.get(i).equals("NULL")
                    ? Double.valueOf(texts.get(i))
                    : texts.get(i))
        .toList();
  }
}
