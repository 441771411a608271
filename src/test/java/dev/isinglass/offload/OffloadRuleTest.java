package dev.isinglass.offload;

import static dev.isinglass.report.OffloadDecision.Operator.AGGREGATE;
import static dev.isinglass.report.OffloadDecision.Operator.FILTER;
import static dev.isinglass.report.OffloadDecision.Operator.JOIN;
import static dev.isinglass.report.OffloadDecision.Operator.SORT;
import static dev.isinglass.report.OffloadDecision.Operator.TOP_K;
import static dev.isinglass.report.OffloadDecision.Outcome.FALLBACK;
import static dev.isinglass.report.OffloadDecision.Outcome.HANDBACK;
import static dev.isinglass.report.OffloadDecision.Outcome.LEFT;
import static dev.isinglass.report.OffloadDecision.Outcome.TAKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.offload.calibration.Calibration;
import dev.isinglass.offload.calibration.CalibrationStore;
import dev.isinglass.offload.calibration.Measurement;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.device.DeviceStatus;
import dev.isinglass.offload.device.EmulatedMetal;
import dev.isinglass.offload.device.TestDevices;
import dev.isinglass.report.OffloadDecision;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OffloadRuleTest {
  private static final QueryOptions ALL = QueryOptions.DEFAULT.withOffload(OffloadMode.ALL);
  private static final String SORTED = "SELECT id FROM obs ORDER BY lat";
  private static final String GROUPED = "SELECT id % 5, count(*) FROM obs GROUP BY 1";
  private static final String JOINED = "SELECT a.id, b.lat FROM obs a JOIN obs b ON a.id = b.id";
  private static final String FILTERED = "SELECT id FROM obs WHERE depth > 1000";

  private final List<TestEngine> engines = new ArrayList<>();

  @AfterEach
  void close() {
    engines.forEach(TestEngine::close);
  }

  private TestEngine engine(Device device, OffloadSettings settings, Measurement... measured) {
    return engine(List.of(device), settings, List.of(List.of(measured)));
  }

  private TestEngine engine(
      List<Device> devices, OffloadSettings settings, List<List<Measurement>> tables) {
    TestEngine engine =
        new TestEngine(
            (builder, state) -> {
              for (Device device : devices) {
                if (device.status() instanceof DeviceStatus.Available status) {
                  save(
                      state,
                      new Calibration(
                          Calibration.VERSION,
                          device.name(),
                          status.hardware(),
                          "2026-01-01",
                          tables.get(devices.indexOf(device))));
                }
              }
              return builder.devices(devices).offload(settings);
            });
    engines.add(engine);
    return engine.withSampleTables();
  }

  private static void save(Path state, Calibration table) {
    try {
      new CalibrationStore(state).save(table);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static OffloadSettings from(long minRows) {
    return new OffloadSettings(
        minRows,
        EnumSet.allOf(OffloadDecision.Operator.class),
        true,
        false,
        OffloadSettings.Choice.MEASURED,
        OffloadSettings.Choice.MEASURED,
        false);
  }

  private static Measurement measured(
      OffloadDecision.Operator operator,
      Shape.Keys keys,
      long rows,
      long groups,
      double deviceShare) {
    return new Measurement(new Shape(operator, keys, rows, groups), 100, 100 * deviceShare);
  }

  @Test
  void theAllPresetTakesWhatAutoLeaves() {
    OffloadSettings usual = OffloadSettings.DEFAULT;
    OffloadSettings all =
        new OffloadSettings(
            usual.minRows(), usual.operators(), true, false, usual.aggregate(), usual.join(), true);
    String sql = "SELECT id FROM obs ORDER BY id DESC";

    expect(engine(TestDevices.cpu(), usual), sql, SORT, LEFT, "min-rows");
    expect(engine(TestDevices.cpu(), all), sql, SORT, TAKEN, "all");
  }

  @Test
  void aSumOfFloatsIsJudgedByTheMeasurementsOfFloats() {
    TestEngine engine =
        engine(
            TestDevices.cpu(),
            from(1000),
            measured(AGGREGATE, Shape.Keys.INTEGER, 3000, 3000, 2),
            measured(AGGREGATE, Shape.Keys.FLOAT, 3000, 3000, 0.5));

    expect(engine, "SELECT id, sum(lat) FROM obs GROUP BY id", AGGREGATE, TAKEN, "float");
    expect(
        engine, "SELECT id, sum(id) FROM obs GROUP BY id", AGGREGATE, LEFT, "not measured to win");
  }

  /// Checks the answer too.
  private static OffloadDecision expect(
      TestEngine engine,
      String sql,
      QueryOptions options,
      OffloadDecision.Operator operator,
      OffloadDecision.Outcome outcome,
      String reason) {
    QueryResult result = engine.query(sql, options);
    Answers.assertSame(
        sql, result.rows(), engine.query(sql, QueryOptions.PLAIN).rows(), operator == SORT);
    OffloadDecision decision =
        result.report().offload().stream()
            .filter(node -> node.operator() == operator)
            .findFirst()
            .orElseThrow();
    assertThat(decision.outcome()).as("%s", decision).isEqualTo(outcome);
    assertThat(decision.reason()).contains(reason);
    return decision;
  }

  private static OffloadDecision expect(
      TestEngine engine,
      String sql,
      OffloadDecision.Operator operator,
      OffloadDecision.Outcome outcome,
      String reason) {
    return expect(engine, sql, QueryOptions.DEFAULT, operator, outcome, reason);
  }

  @Test
  void unmeasuredItTakesOnlyFullSortsOfEnoughRows() {
    TestEngine engine = engine(TestDevices.cpu(), from(1000));
    assertThat(expect(engine, SORTED, SORT, TAKEN, "3200 rows").millis().kernel()).isPositive();
    expect(engine, "SELECT id FROM mixed ORDER BY k", SORT, LEFT, "400 rows, under min-rows 1000");
    expect(engine, SORTED + " LIMIT 5", TOP_K, LEFT, "only full sorts");
    expect(engine, GROUPED, AGGREGATE, LEFT, "not measured to win");
    expect(engine, JOINED, JOIN, LEFT, "only full sorts");
    expect(engine, FILTERED, FILTER, LEFT, "only full sorts");
    expect(engine, SORTED, QueryOptions.PLAIN, SORT, LEFT, "offload is off");
  }

  @Test
  void aSortOverAnEstimateIsDecidedByTheRealCount() {
    TestEngine engine = engine(TestDevices.cpu(), from(1000));
    expect(engine, "SELECT id FROM obs WHERE id % 2 = 0 ORDER BY lat", SORT, TAKEN, "1600 rows");
    expect(
        engine,
        "SELECT id FROM obs WHERE id % 4 = 0 ORDER BY lat",
        SORT,
        HANDBACK,
        "800 rows, under min-rows 1000");
  }

  @Test
  void theTableOverridesTheDefaultsOnlyWithAClearMargin() {
    TestEngine engine =
        engine(
            TestDevices.cpu(),
            from(1000),
            measured(SORT, Shape.Keys.FLOAT, 3000, 1, 1.5),
            measured(SORT, Shape.Keys.INTEGER, 3000, 1, 1.03),
            measured(TOP_K, Shape.Keys.FLOAT, 3000, 1, 0.5),
            measured(FILTER, Shape.Keys.INTEGER, 3000, 1, 0.97),
            measured(JOIN, Shape.Keys.INTEGER, 3000, 3000, 0.5),
            measured(JOIN, Shape.Keys.INTEGER, 3000, 10, 2));
    expect(engine, SORTED, SORT, LEFT, "takes 1.50");
    expect(engine, "SELECT id FROM obs ORDER BY depth", SORT, TAKEN, "takes 1.03");
    expect(engine, SORTED + " LIMIT 5", TOP_K, TAKEN, "takes 0.50");
    expect(engine, FILTERED, FILTER, LEFT, "takes 0.97");
    expect(engine, JOINED, JOIN, TAKEN, "takes 0.50");
    expect(engine, "SELECT lat FROM obs JOIN ints USING (id)", JOIN, LEFT, "takes 2.00");
    expect(engine, JOINED + " WHERE b.lat > 50", JOIN, LEFT, "exact row counts");
  }

  @Test
  void anAggregateIsDecidedByItsGroups() {
    TestEngine engine =
        engine(
            TestDevices.cpu(),
            from(1000),
            measured(AGGREGATE, Shape.Keys.INTEGER, 3000, 10, 2),
            measured(AGGREGATE, Shape.Keys.INTEGER, 3000, 3000, 0.5));
    assertThat(expect(engine, GROUPED, AGGREGATE, HANDBACK, "5 groups").groups())
        .isEqualTo(new OffloadDecision.Groups(5, 5, 5, 3200));
    expect(engine, "SELECT id, max(depth) FROM obs GROUP BY id", AGGREGATE, TAKEN, "3200 groups");
    expect(
        engine,
        "SELECT id * (id % 2), max(depth) FROM obs GROUP BY 1",
        AGGREGATE,
        HANDBACK,
        "groups, so uneven as to count as 4;");
  }

  @Test
  void theGroupsOfTooFewRowsAreNotEstimated() {
    TestEngine engine =
        engine(
            TestDevices.cpu(),
            from(1000),
            measured(AGGREGATE, Shape.Keys.INTEGER, 3000, 3000, 0.5));
    String sql = "SELECT id, count(*) FROM obs WHERE id % 10 = 0 GROUP BY id";
    assertThat(expect(engine, sql, AGGREGATE, HANDBACK, "under min-rows").groups()).isNull();
  }

  @Test
  void eachOperatorGoesToTheDeviceThatMeasuredFaster() {
    TestEngine engine =
        engine(
            List.of(TestDevices.metal(), TestDevices.cpu()),
            from(1000),
            List.of(
                List.of(
                    measured(SORT, Shape.Keys.FLOAT, 3000, 1, 0.8),
                    measured(SORT, Shape.Keys.INTEGER, 3000, 1, 0.2),
                    measured(AGGREGATE, Shape.Keys.INTEGER, 3000, 10, 0.7),
                    measured(AGGREGATE, Shape.Keys.INTEGER, 3000, 3000, 0.3),
                    measured(FILTER, Shape.Keys.INTEGER, 3000, 1, 3)),
                List.of(
                    measured(SORT, Shape.Keys.FLOAT, 3000, 1, 0.5),
                    measured(SORT, Shape.Keys.INTEGER, 3000, 1, 0.5),
                    measured(SORT, Shape.Keys.STRING, 3000, 1, 0.5),
                    measured(AGGREGATE, Shape.Keys.INTEGER, 3000, 10, 0.5),
                    measured(JOIN, Shape.Keys.INTEGER, 3000, 3000, 0.5),
                    measured(FILTER, Shape.Keys.INTEGER, 3000, 1, 2))));
    String byDepth = "SELECT id FROM obs ORDER BY depth";
    String byId = "SELECT id, count(*) FROM obs GROUP BY id";
    String unmeasuredOnMetal = "SELECT id FROM obs ORDER BY platform";
    QueryOptions metal = QueryOptions.DEFAULT.withDevice("metal");

    assertThat(expect(engine, SORTED, SORT, TAKEN, "0.50").device()).isEqualTo("cpu");
    assertThat(expect(engine, byDepth, SORT, TAKEN, "0.20").device()).isEqualTo("metal");
    assertThat(expect(engine, JOINED, JOIN, TAKEN, "0.50").device()).isEqualTo("cpu");
    assertThat(expect(engine, FILTERED, FILTER, LEFT, "2.00").device()).isEqualTo("cpu");
    assertThat(expect(engine, byId, AGGREGATE, TAKEN, "0.30").device()).isEqualTo("metal");
    // The planner expects many groups, and so the GPU; the rows show five.
    assertThat(expect(engine, GROUPED, AGGREGATE, TAKEN, "0.50").device()).isEqualTo("cpu");
    assertThat(expect(engine, unmeasuredOnMetal, SORT, TAKEN, "unmeasured").device())
        .isEqualTo("metal");
    assertThat(expect(engine, SORTED, metal, SORT, TAKEN, "0.80").device()).isEqualTo("metal");
    assertThat(expect(engine, SORTED, ALL, SORT, TAKEN, "all").device()).isEqualTo("cpu");
  }

  @Test
  void aSortUnderAWindowIsTaken() {
    TestEngine engine = engine(TestDevices.cpu(), from(1000));
    for (String window :
        List.of(
            ", sum(depth) OVER (PARTITION BY platform ORDER BY id ROWS 5 PRECEDING) FROM obs",
            ", rank() OVER (ORDER BY lat), lag(id) OVER (ORDER BY lon, id) FROM obs LIMIT 9")) {
      expect(engine, "SELECT id" + window, SORT, TAKEN, "3200 rows");
    }
  }

  @Test
  void aSortOfLongTextIsJudgedByItsOwnMeasurements() {
    TestEngine engine =
        engine(
            TestDevices.cpu(),
            from(1000),
            measured(SORT, Shape.Keys.STRING, 3000, 1, 0.9),
            measured(SORT, Shape.Keys.LONG_STRING, 3000, 1, 0.4));
    String sql = "SELECT id FROM obs ORDER BY repeat(CAST(id AS VARCHAR), %d)";
    expect(engine, sql.formatted(7), SORT, TAKEN, "with string values, the device takes 0.90");
    expect(engine, sql.formatted(8), SORT, TAKEN, "with long string values, the device takes 0.40");
  }

  @Test
  void anAggregateByLongTextIsNotJudgedByShortText() {
    TestEngine engine =
        engine(
            TestDevices.cpu(), from(1000), measured(AGGREGATE, Shape.Keys.STRING, 3000, 3000, 0.5));
    String sql = "SELECT count(*) FROM obs GROUP BY repeat(CAST(id AS VARCHAR), %d)";
    expect(engine, sql.formatted(7), AGGREGATE, TAKEN, "0.50");
    expect(engine, sql.formatted(8), AGGREGATE, HANDBACK, "nothing like it was measured");
  }

  @Test
  void aLargeAggregateIsHandedBackFromASample() {
    TestEngine engine =
        engine(
            TestDevices.cpu(),
            from(1000),
            measured(AGGREGATE, Shape.Keys.INTEGER, 400_000, 10, 0.5),
            measured(AGGREGATE, Shape.Keys.INTEGER, 400_000, 50_000, 2));
    try (DuckDb duck = new DuckDb(engine)) {
      duck.store(
          "many", 20_000, "SELECT (hash(i) % 60000)::BIGINT AS k, i FROM range(600000) t(i)");
    }
    OffloadDecision.Groups groups =
        expect(engine, "SELECT k, sum(i) FROM many GROUP BY k", AGGREGATE, HANDBACK, "takes 2.00")
            .groups();
    assertThat(groups.estimate()).isBetween(54_000L, 66_000L);
    assertThat(60_000L).isBetween(groups.low(), groups.high());
    assertThat(groups.sample()).isLessThan(40_000);
  }

  @Test
  void settingsSwitchOperatorsAndChoices() {
    TestEngine engine =
        engine(
            TestDevices.cpu(),
            new OffloadSettings(
                1000,
                EnumSet.of(SORT, AGGREGATE, JOIN),
                false,
                false,
                OffloadSettings.Choice.DEVICE,
                OffloadSettings.Choice.ENGINE,
                false));
    expect(engine, GROUPED, AGGREGATE, TAKEN, "the settings give");
    expect(engine, JOINED, JOIN, LEFT, "the settings keep");
    expect(engine, FILTERED, ALL, FILTER, LEFT, "switched off");
    expect(engine, FILTERED + " ORDER BY lat", SORT, LEFT, "no estimated count");
  }

  @Test
  void whatTheDeviceCannotRunIsLeftWithTheReason() {
    TestEngine engine = TestEngine.shared();
    expect(
        engine,
        "SELECT platform, median(temp) FROM obs GROUP BY 1",
        ALL,
        AGGREGATE,
        LEFT,
        "runs no percentile_cont");
    expect(
        engine,
        "SELECT id FROM obs WHERE platform LIKE '%g%'",
        ALL,
        FILTER,
        LEFT,
        "cannot evaluate");
    expect(engine, JOINED + " AND a.lat > b.lon", ALL, JOIN, LEFT, "equal keys alone");
    expect(engine, FILTERED + " LIMIT 3", ALL, FILTER, LEFT, "LIMIT above");
    expect(engine, SORTED, ALL.withDevice("metal"), SORT, LEFT, "no such device");
  }

  @Test
  void aReplacedJoinLeavesNoDynamicFilter() {
    String sql = "SELECT lat FROM obs JOIN ints USING (id)";
    assertThat(TestEngine.shared().query(sql).report().scans())
        .allMatch(scan -> scan.rowGroups().read() < 5);
    assertThat(TestEngine.shared().query(sql, ALL).report().scans())
        .anyMatch(scan -> scan.rowGroups().read() == 80);
  }

  @Test
  void aJoinThatBlowsUpIsHandedBack() {
    TestEngine engine =
        new TestEngine(builder -> builder.memoryLimit(16L << 20)).withSampleTables();
    engines.add(engine);
    expect(
        engine,
        "SELECT count(*) FROM obs a JOIN obs b ON a.id / 4000 = b.id / 4000",
        ALL,
        JOIN,
        HANDBACK,
        "memory");
  }

  @ParameterizedTest
  @EnumSource
  void aFailingDeviceIsFallenBackFrom(EmulatedMetal.Fault fault) {
    String cause =
        switch (fault) {
          case ALLOCATION_REFUSED -> "allocation refused";
          case COMMAND_BUFFER_ERROR -> "command buffer error";
          case TIME_OUT -> "timed out";
        };
    Map.of(SORT, SORTED, AGGREGATE, GROUPED, JOIN, JOINED, FILTER, FILTERED)
        .forEach(
            (operator, sql) -> {
              EmulatedMetal metal = new EmulatedMetal();
              TestEngine engine = engine(metal.device(), from(0));
              metal.inject(fault);
              expect(engine, sql, ALL, operator, FALLBACK, cause);
              metal.heal();
              assertThat(metal.violations()).isEmpty();
            });
  }

  @Test
  void withoutTheLibraryEverythingIsLeft() {
    TestEngine engine = engine(TestDevices.withoutLibrary(), from(0));
    expect(engine, SORTED, ALL, SORT, LEFT, "cpu is unavailable");
    assertThat(engine.engine().devices())
        .singleElement()
        .matches(device -> !device.available() && !device.reason().isBlank());
  }

  @Test
  void concurrentQueriesShareADevice() {
    TestEngine engine = engine(TestDevices.cpu(), from(0));
    IntStream.range(0, 48)
        .parallel()
        .forEach(
            run -> {
              String sql = List.of(SORTED, GROUPED, JOINED, FILTERED).get(run % 4);
              QueryResult result = engine.engine().query(QueryRequest.of(sql, ALL));
              Answers.assertSame(
                  sql,
                  result.rows(),
                  engine.engine().query(QueryRequest.of(sql, QueryOptions.PLAIN)).rows(),
                  false);
              assertThat(result.report().offload()).anyMatch(node -> node.outcome() == TAKEN);
            });
  }

  @Test
  void aDamagedOrForeignTableIsPassedOver(@TempDir Path state) throws IOException {
    CalibrationStore store = new CalibrationStore(state);
    Calibration table =
        new Calibration(
            Calibration.VERSION,
            "metal",
            "one GPU",
            "2026-01-01",
            List.of(measured(SORT, Shape.Keys.FLOAT, 10, 1, 0.5)));
    Path file = store.save(table);
    assertThat(store.load("metal", "one GPU"))
        .isEqualTo(new CalibrationStore.InUse("local", table, null));
    assertThat(store.load("metal", "another GPU").problem()).contains("measured on one GPU");
    for (String text :
        List.of(
            "",
            "{\"version\": 1",
            "{\"version\": 2}",
            "{\"version\": 1, \"measurements\": [{}]}")) {
      Files.writeString(file, text);
      assertThat(store.load("metal", "one GPU"))
          .matches(inUse -> inUse.table() == null && inUse.problem().contains("cannot be read"));
    }
  }
}
