package dev.isinglass.sql.logic;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.testing.TestEngine;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.JarURLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/// Runs SQLite's logic tests against one engine, and counts what became of each query.
///
/// `main` runs select1 to select5 whole and a seeded sample of the other files' queries. Its
/// optional arguments are the share to sample and a regular expression for the files.
public final class LogicTests {
  static final String PASSED = "passed";
  static final String FAILED = "FAILED";

  private static final long SEED = 20_240_229;
  private static final double DEFAULT_SHARE = 0.0135;

  private static final String NULLIF_WIDENS =
      "differs as PostgreSQL does: NULLIF of an integer and a float is a float";

  /// Queries of the default sample that have SQLite's answer on record, where ours must be another.
  private static final Map<String, String> EXPLAINED =
      Map.of(
          "test/random/expr/slt_good_23.test:22298",
          "differs as PostgreSQL does: division by zero is an error",
          "test/random/expr/slt_good_33.test:17402",
          NULLIF_WIDENS,
          "test/random/expr/slt_good_51.test:30880",
          NULLIF_WIDENS);

  private final TestEngine engine;
  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<String> failures = new ArrayList<>();

  LogicTests(TestEngine engine) {
    this.engine = engine;
  }

  public static void main(String[] args) throws IOException {
    double share = args.length > 0 ? Double.parseDouble(args[0]) : DEFAULT_SHARE;
    boolean failed = false;
    try (TestEngine engine = new TestEngine(builder -> builder.threads(1))) {
      Map<String, LogicTests> suites = new TreeMap<>();
      for (String file : files(args.length > 1 ? args[1] : ".*")) {
        String suite = file.split("/", -1)[1];
        LogicTests tests = suites.computeIfAbsent(suite, _ -> new LogicTests(engine));
        int known = tests.failures.size();
        tests.run(file, suite.equals("index") || suite.equals("random") ? share : 1);
        tests.failures.stream().skip(known).forEach(System.out::println);
        failed |= tests.failures.size() > known;
      }
      suites.forEach(
          (suite, tests) ->
              tests.counts.forEach(
                  (outcome, count) -> System.out.printf("%-14s %7d  %s%n", suite, count, outcome)));
    }
    System.exit(failed ? 1 : 0);
  }

  Map<String, Integer> counts() {
    return counts;
  }

  List<String> failures() {
    return failures;
  }

  /// Runs about this share of a file's queries; the same ones each time.
  void run(String file, double share) throws IOException {
    Random sample = new Random(SEED ^ file.hashCode());
    try (LogicTables tables = new LogicTables(engine)) {
      for (LogicRecord record : LogicRecord.parse(lines(file))) {
        if (!record.isQuery()) {
          if (record.exclusion().isEmpty() && record.header().get(1).equals("ok")) {
            tables.apply(record.sql());
          }
        } else if (sample.nextDouble() < share) {
          String outcome =
              record.exclusion().isEmpty()
                  ? check(file, record, tables)
                  : "excluded: " + record.exclusion();
          counts.merge(outcome, 1, Integer::sum);
        }
      }
    }
  }

  private String check(String file, LogicRecord query, LogicTables tables) {
    String sql = tables.prepare(query.sql());
    String problem;
    try {
      List<String> answer = LogicAnswer.of(query, engine.query(sql).rows());
      if (answer.equals(query.expected())) {
        return PASSED;
      }
      problem =
          "gave "
              + answer.stream().limit(8).toList()
              + ", not "
              + query.expected().stream().limit(8).toList();
    } catch (IsinglassException refusal) {
      problem = refusal.code() + ": " + refusal.detail();
    }
    String place = file + ":" + query.line();
    if (EXPLAINED.containsKey(place)) {
      return EXPLAINED.get(place);
    }
    failures.add(place + " " + problem + "\n    " + sql.replace('\n', ' '));
    return FAILED;
  }

  /// The `evidence` files are left out: they test triggers, writes and SQLite's own `IN ()`.
  private static List<String> files(String pattern) throws IOException {
    var resource = Objects.requireNonNull(LogicTests.class.getResource("/test/select1.test"));
    JarFile jar = ((JarURLConnection) resource.openConnection()).getJarFile();
    return jar.stream()
        .map(ZipEntry::getName)
        .filter(
            name -> name.endsWith(".test") && !name.contains("/evidence/") && name.matches(pattern))
        .sorted()
        .toList();
  }

  private static List<String> lines(String file) throws IOException {
    var stream = Objects.requireNonNull(LogicTests.class.getResourceAsStream("/" + file), file);
    try (BufferedReader reader =
        new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))) {
      return reader.lines().toList();
    }
  }
}
