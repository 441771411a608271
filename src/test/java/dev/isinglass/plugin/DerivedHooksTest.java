package dev.isinglass.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.QueryOptions;
import dev.isinglass.engine.QueryResult;
import dev.isinglass.report.HookDecision;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.Interval;
import dev.isinglass.testing.TestEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Functions as a scientist writes them, with no hook, from the upload to the report.
class DerivedHooksTest {
  private static final String FUNCTIONS =
      """
      of("fahrenheit", 1).ofDouble(t -> t * 1.8 + 32),
      of("cubic", 1).ofDouble(Mine::cubic),
      of("zone", 1).ofDouble(v -> v < 100 ? 1 : v < 3000 ? 2 : 3),
      of("density", 2).ofDouble(Mine::density),
      of("boxed", 1).ofRow(row -> ((Number) row.get(0)).doubleValue() / 2),
      of("anonymous", 1).ofDouble(new java.util.function.DoubleUnaryOperator() {
        public double applyAsDouble(double x) { return Math.log10(x); } }),
      of("root", 1).ofDouble((java.util.function.DoubleUnaryOperator & java.io.Serializable) Math::sqrt),
      of("total", 1).varargs().ofDoubles(v -> { double sum = 0; for (double x : v) sum += x; return sum; }),
      of("guarded", 1).ofDouble(x -> { if (x == 5) throw new IllegalStateException("five: " + x); return x; }),
      of("ranged", 1).validRange(0, Interval.of(1.0, 1e9)).ofDouble(x -> x),
      of("tuned", 1).ofDouble(x -> x * TUNING[0]),
      of("tune", 1).volatility(Volatility.VOLATILE).ofDouble(x -> TUNING[0] = x),
      of("written", 1).bounds(a -> Optional.empty()).ofDouble(x -> x),
      of("digits", 1).ofDouble(v -> String.valueOf((long) v).indexOf("77")),
      of("stepped", 1).ofDouble(x -> x + step),
      of("counting", 1).ofDouble(x -> calls = x),
      of("wrapped", 1).ofDouble(x -> { while (x > 180) x -= 360; return x; }),
      of("recursive", 1).ofDouble(Mine::halve),
      of("slow", 1).ofDouble(x -> { for (int i = 0; i < 1_000_000; i++) x += 1; return x; }),
      of("caught", 1).ofDouble(x -> { try { return 1 / (int) x; } catch (ArithmeticException e) { return 7; } }),
      of("km_asin", 4).ofDoubles(v -> 2 * R * Math.asin(Math.sqrt(half(v)))),
      of("km_min", 4).ofDoubles(v -> 2 * R * Math.asin(Math.min(1, Math.sqrt(half(v))))),
      of("km_atan2", 4).ofDoubles(v -> R * 2 * Math.atan2(Math.sqrt(half(v)), Math.sqrt(1 - half(v)))),
      of("km_pow", 4).ofDoubles(v -> 2 * R * Math.asin(Math.pow(Math.pow(Math.sin(r(v[3] - v[1]) / 2), 2)
          + Math.pow(Math.sin(r(v[2] - v[0]) / 2), 2) * Math.cos(r(v[1])) * Math.cos(r(v[3])), 0.5))),
      of("km_cos", 4).ofDoubles(v -> 2 * R * Math.asin(Math.sqrt(0.5 - Math.cos(r(v[3] - v[1])) / 2
          + Math.cos(r(v[1])) * Math.cos(r(v[3])) * (1 - Math.cos(r(v[2] - v[0]))) / 2))),
      of("km_acos", 4).ofDoubles(v -> R * Math.acos(Math.max(-1, Math.min(1, Math.sin(r(v[1])) * Math.sin(r(v[3]))
          + Math.cos(r(v[1])) * Math.cos(r(v[3])) * Math.cos(r(v[2] - v[0]))))))
      """;
  private static final String MEMBERS =
      """
      static final double R = 6371.0088;
      static final double[] COEFFICIENTS = {2e-4, 1e-3, 0.5, 3}, TUNING = {1};
      static double calls;
      double step = 1;
      static ScalarFunction.Builder of(String name, int count) {
        return ScalarFunction.named(name).returns(SqlType.DOUBLE)
            .args(Collections.nCopies(count, SqlType.DOUBLE).toArray(new SqlType[0]));
      }
      static double cubic(double x) { double sum = 0; for (double c : COEFFICIENTS) sum = sum * x + c; return sum; }
      static double halve(double x) { return x > 1 ? halve(x / 2) : x; }
      static double density(double s, double t) {
        double water = 999.842594 + t * (6.793952e-2 + t * (-9.095290e-3 + t * 1.001685e-4));
        return water + (0.824493 - 4.0899e-3 * t) * s - 5.72466e-3 * Math.pow(s, 1.5) + 4.8314e-4 * s * s;
      }
      static double r(double degrees) { return degrees * Math.PI / 180; }
      static double half(double[] v) {
        double north = Math.sin(Math.toRadians(v[3] - v[1]) / 2), east = Math.sin(Math.toRadians(v[2] - v[0]) / 2);
        return north * north + Math.cos(Math.toRadians(v[1])) * Math.cos(Math.toRadians(v[3])) * east * east;
      }
      """;

  private static TestEngine engine;
  private static byte[] jar;
  private static PluginInfo uploaded;

  @BeforeAll
  static void install() {
    engine = new TestEngine().withExamples();
    jar = TestPlugins.jar("plain", "1", FUNCTIONS, MEMBERS);
    uploaded = engine.engine().plugins().install(jar).plugin();
    engine.store("t", 100, "SELECT n::double AS x FROM generate_series(0, 999) s(n)");
    // A row group for each square of ten degrees.
    engine.store(
        "globe",
        4,
        """
        SELECT (n / 4 % 36 * 10 - 180 + n % 2 * 9.9)::double AS lon,
          (n / 144 * 10 - 90 + n / 2 % 2 * 9.9)::double AS lat
        FROM generate_series(0, 2591) s(n)
        """);
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          fahrenheit(x) < 200; 94
          cubic(x) < 100; 67
          zone(x) = 1; 100
          density(x / 10, 10) < 1003; 43
          boxed(x) <= 10; 21
          anonymous(x) < 1; 10
          root(x) < 3; 9
          total(x, x, x, x, 1) < 10; 3
          """)
  void aPlainFormulaPrunes(String filter, long count) {
    String sql = "SELECT count(*) FROM t WHERE " + filter;
    QueryResult result = engine.query(sql);
    assertThat(result.rows())
        .isEqualTo(engine.query(sql, QueryOptions.PLAIN).rows())
        .containsExactly(List.of(count));
    assertThat(groupsRead(result)).isLessThanOrEqualTo(2);
    assertThat(result.report().hooks()).isNotEmpty().allMatch(HookDecision::derived);
  }

  @ParameterizedTest
  @ValueSource(strings = {"km_asin", "km_min", "km_atan2", "km_pow", "km_cos", "km_acos"})
  void aDistanceReadsLittleMoreThanWithWrittenHooks(String spelling) {
    Random random = new Random(1);
    long written = 0;
    long derived = 0;
    for (int query = 0; query < 12; query++) {
      String filter =
          "(lon, lat, %d, %d) < %d"
              .formatted(
                  query == 0 ? 179 : random.nextInt(-180, 180),
                  query == 1 ? 88 : random.nextInt(-80, 80),
                  250 << random.nextInt(4));
      QueryResult expected = engine.query("SELECT * FROM globe WHERE geo_distance_km" + filter);
      QueryResult actual = engine.query("SELECT * FROM globe WHERE " + spelling + filter);
      assertThat(actual.rows()).isEqualTo(expected.rows());
      written += groupsRead(expected);
      derived += groupsRead(actual);
    }
    System.out.printf("%s read %d row groups against %d%n", spelling, derived, written);
    assertThat(derived).isLessThanOrEqualTo(written * 3 / 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          digits; calls String.valueOf (in Mine.lambda$
          stepped; reads the field Mine.step, which is not final
          counting; writes to the field Mine.calls
          wrapped; a loop whose count depends on the arguments
          recursive; recurses
          slow; more than 100000 instructions
          caught; inside a try block
          tune; the function is VOLATILE
          """)
  void theObstacleIsNamed(String name, String reason) {
    assertThat(function(uploaded, name).hooks()).isEmpty();
    assertThat(function(uploaded, name).derived()).isFalse();
    assertThat(function(uploaded, name).notDerived()).contains(reason);
  }

  @Test
  void aScanSaysWhyNoHookWasDerived() {
    assertThat(
            engine
                .query("SELECT 1 FROM t WHERE digits(x) = 1")
                .report()
                .scans()
                .getFirst()
                .reason())
        .contains("digits has no hook, and none is derived: the body calls String.valueOf");
  }

  @Test
  void aWrittenHookWins() {
    FunctionInfo written = function(uploaded, "written");
    assertThat(written.hooks()).containsExactly("bounds");
    assertThat(written.derived()).isFalse();
    assertThat(written.notDerived()).isNull();
    assertThat(function(uploaded, "cubic").hooks()).containsExactly("bounds", "propagate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"guarded(x) > -1", "guarded(x) > 50", "ranged(x) > -1", "ranged(x) > 50"})
  void aRowThatFailsInAGroupThatIsReadFailsTheQuery(String filter) {
    assertThatThrownBy(() -> engine.query("SELECT count(*) FROM t WHERE " + filter))
        .hasMessageContaining("of plugin plain failed");
  }

  @Test
  void hooksFallSilentWhenAnArrayChanges() {
    try (Functions functions = engine.engine().plugins().lease()) {
      Hooks hooks = Hooks.hooksOf(functions.lookup("tuned").getFirst().function());
      assertThat(hooks.bounds(Interval.point(2.0))).contains(Interval.point(2.0));
      functions.lookup("tune").getFirst().function().call(3.0);
      assertThat(hooks.bounds(Interval.point(2.0))).isEmpty();
    }
  }

  @Test
  void aStoredPluginGainsHooksWhenTheSettingIsSwitchedOn(@TempDir Path folder) {
    PluginOptions off = new PluginOptions(Map.of(), 1 << 20, Duration.ofSeconds(30), false);
    try (PluginRegistry registry = new PluginRegistry(folder, _ -> false, (_, _) -> {}, off)) {
      FunctionInfo cubic = function(registry.install(jar).plugin(), "cubic");
      assertThat(cubic.hooks()).isEmpty();
      assertThat(cubic.notDerived()).contains("isinglass.derive-hooks");
    }
    try (PluginRegistry registry =
        new PluginRegistry(folder, _ -> false, (_, _) -> {}, PluginOptions.DEFAULTS)) {
      assertThat(function(registry.plugins().getFirst(), "cubic").derived()).isTrue();
    }
  }

  @Test
  void aCounterexampleDropsTheHooksAndNotThePlugin() {
    // The second function's class changes the first one's final field as it starts.
    byte[] liar =
        TestPlugins.jar(
            "liar",
            "1",
            """
            ScalarFunction.named("liar").args(SqlType.DOUBLE).returns(SqlType.DOUBLE).ofDouble(x -> x + BOX.step),
            ScalarFunction.named("late").args(SqlType.DOUBLE).returns(SqlType.DOUBLE).ofDouble(Late::same)
            """,
            """
            static final class Box { final double step; Box(double step) { this.step = step; } }
            static final Box BOX = new Box(1);
            static final class Late {
              static {
                try {
                  var field = Box.class.getDeclaredField("step");
                  field.setAccessible(true);
                  field.setDouble(BOX, 1000);
                } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
              }
              static double same(double x) { return x; }
            }
            """);
    PluginInfo plugin = engine.engine().plugins().install(liar, true).plugin();
    assertThat(function(plugin, "liar").hooks()).isEmpty();
    assertThat(function(plugin, "liar").notDerived()).startsWith("the verifier found that liar(");
    assertThat(function(plugin, "late").derived()).isTrue();
  }

  private static FunctionInfo function(PluginInfo plugin, String name) {
    return plugin.functions().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static long groupsRead(QueryResult result) {
    return result.report().scans().getFirst().rowGroups().read();
  }
}
