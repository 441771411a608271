package dev.isinglass.exec.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Values;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Callee;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.expr.number.MathFunctions;
import dev.isinglass.expr.number.RoundingFunctions;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.expr.time.TimeFunctions;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.sdk.Interval;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// The bounds of every operator and function hold what its kernel computes.
class DeclaredBoundsTest {
  /// The built-ins of numbers and times that never have bounds.
  private static final Map<String, String> WITHOUT_BOUNDS =
      Map.of(
          "bitand", "its pieces are too short: it falls as often as it rises",
          "bitor", "as bitand",
          "bitxor", "as bitand",
          "gcd", "it is not monotonic anywhere",
          "lcm", "it is not monotonic anywhere",
          "random", "nothing is derived from a volatile call",
          "age_part", "the borrowing between fields makes it jump within any month");

  private static final List<DataType> TIMES =
      List.of(
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP,
          DataType.TIMESTAMP_TZ,
          DataType.TIMESTAMP_TZ_NANOS,
          DataType.INTERVAL,
          DataType.INTERVAL_MONTHS);
  private static final List<DataType> COMMON =
      List.of(
          DataType.DOUBLE,
          DataType.DOUBLE,
          DataType.BIGINT,
          DataType.INTEGER,
          DataType.VARCHAR,
          DataType.BOOLEAN);

  /// Where the functions turn, jump or end.
  private static final List<Double> LANDMARKS =
      List.of(
          0.0,
          0.5,
          1.0,
          2.0,
          Math.PI / 2,
          Math.PI,
          3 * Math.PI / 2,
          30.0,
          60.0,
          90.0,
          180.0,
          270.0,
          360.0,
          0x1p28,
          710.0,
          1e9);

  private static final int ROWS = 6;
  private static final int CALLS = Integer.getInteger("calls", 25);

  @RegisterExtension final Rig rig = new Rig();
  private final Samples samples = new Samples(Long.getLong("seed", 11));

  @Test
  void everyResultLiesWithinItsBounds() {
    Set<String> bounded = new TreeSet<>();
    Set<String> ofNumbersAndTimes = new TreeSet<>();
    for (DeclaredCallee function : FunctionCatalog.functions()) {
      int checked = 0;
      for (int attempt = 0; attempt < 60 * CALLS && checked < CALLS; attempt++) {
        List<DataType> types = new ArrayList<>(List.of(DataType.INTEGER));
        if (callOrNull(function, types) instanceof Expr.Call call && Exprs.isCall(call, function)) {
          if (takesAndGivesNumbersOrTimes(call)) {
            ofNumbersAndTimes.add(function.key());
          }
          if (Bounds.understands(call)) {
            bounded.add(function.key());
            check(call, types);
            checked++;
          }
        }
      }
    }
    assertThat(bounded).contains("make_timestamp", "width_bucket", "date_bin", "timezone", "TRY");
    ofNumbersAndTimes.removeAll(bounded);
    assertThat(ofNumbersAndTimes).containsExactlyInAnyOrderElementsOf(WITHOUT_BOUNDS.keySet());
  }

  @Test
  void everyCastLiesWithinItsBounds() {
    List<DataType> flat =
        Stream.concat(Samples.NUMBERS.stream(), TIMES.stream()).distinct().toList();
    for (DataType from : flat) {
      for (DataType to : flat) {
        if (Casts.isAllowed(from, to)) {
          check(Coercion.cast(new Expr.Column(0, from), to), List.of(from));
        }
      }
    }
  }

  @Test
  void squaresAndDifferencesOfTimesLieWithinTheirBounds() {
    for (int round = 0; round < 4 * CALLS; round++) {
      List<DataType> numbers = Collections.nCopies(2, samples.oneOf(Samples.NUMBERS));
      List<Expr> pair = Exprs.columnsOf(numbers);
      Expr x = pair.getLast();
      check(Builtin.MULTIPLY.call(x, x), numbers);
      check(Builtin.MULTIPLY.call(Builtin.MULTIPLY.call(pair.getFirst(), x), x), numbers);

      List<DataType> times =
          Collections.nCopies(
              2, samples.oneOf(List.of(DataType.TIMESTAMP, DataType.TIMESTAMP_TZ_NANOS)));
      Expr length = Builtin.SUBTRACT.call(Exprs.columnsOf(times));
      length = samples.below(2) == 0 ? length : RoundingFunctions.ABS.call(length);
      check(TimeFunctions.EXTRACT.call(Rig.text("epoch"), length), times);
      check(
          samples
              .oneOf(List.of(Builtin.LESS, Builtin.EQUAL, Builtin.GREATER_OR_EQUAL))
              .call(length, Rig.literal(samples.value(length.type()), length.type())),
          times);
    }
  }

  @Test
  void aSquareIsNeverNegativeAndAStrayRangeStillBounds() {
    Expr x = new Expr.Column(0, DataType.DOUBLE);
    Interval around = Interval.of(-2.0, 0.25).values();
    assertThat(over(Builtin.MULTIPLY.call(x, x), around).lowDouble()).isZero();
    assertThat(over(MathFunctions.POWER.call(x, Rig.integer(2)), around).lowDouble()).isZero();
    assertThat(over(Rig.function("sqrt").call(x), around).highDouble()).isBetween(0.5, 0.5001);
    Interval angles = over(Rig.function("asind").call(x), around);
    assertThat(angles.highDouble()).isBetween(14.47, 14.48);
    assertThat(angles.mayBeNull()).isTrue();
    assertThat(angles.mayBeNaN()).isFalse();
  }

  private static Interval over(Expr expr, Interval x) {
    return Bounds.of(expr).over(_ -> x, PluginBounds.NONE);
  }

  private static boolean takesAndGivesNumbersOrTimes(Expr.Call call) {
    return Stream.concat(
            Stream.of(call), call.args().stream().skip(takesField(call.function()) ? 1 : 0))
        .map(Expr::type)
        .allMatch(type -> type.kind().isNumeric() || TIMES.contains(type));
  }

  private static boolean takesField(Callee function) {
    return Set.of("date_part", "date_trunc", "age_part").contains(function.key());
  }

  private @Nullable Expr callOrNull(DeclaredCallee function, List<DataType> types) {
    List<Expr> args = new ArrayList<>();
    if (takesField(function)) {
      args.add(Rig.text(samples.oneOf(List.of(TimeField.values())).sqlName()));
    } else if (function.key().equals("timezone")) {
      args.add(Rig.text(samples.oneOf(List.of("UTC", "Pacific/Kiritimati", "-11:00"))));
    }
    boolean many = Set.of("make_timestamp", "width_bucket").contains(function.key());
    List<DataType> choices =
        many ? List.of(DataType.INTEGER) : samples.oneOf(List.of(Samples.NUMBERS, TIMES, COMMON));
    for (int count = many ? 4 + 2 * samples.below(2) : samples.below(4); count > 0; count--) {
      DataType type = samples.oneOf(choices);
      types.add(type);
      args.add(
          samples.below(many ? 2 : 3) == 0
              ? Rig.literal(samples.value(type), type)
              : new Expr.Column(types.size() - 1, type));
    }
    try {
      return function.call(args);
    } catch (IsinglassException refused) {
      return null;
    }
  }

  /// A few rows give each column its range. A row that fails must be allowed for as NULL.
  private void check(Expr expr, List<DataType> types) {
    Bounds bounds = Bounds.of(expr);
    for (int box = 0; box < 8; box++) {
      List<List<@Nullable Object>> columns = types.stream().map(this::column).toList();
      List<Interval> ranges =
          IntStream.range(0, types.size())
              .mapToObj(i -> hull(columns.get(i), types.get(i)))
              .toList();
      Interval claimed = bounds.over(column -> ranges.get(column.index()), PluginBounds.NONE);
      List<@Nullable Object> results = rig.rowByRow(expr, rig.batch(types, columns, false));
      for (Object result : results) {
        Object value = result instanceof ErrorCode ? null : result;
        boolean held =
            (Intervals.isOrdered(expr.type()) && expr.type().kind() != Kind.VARBINARY)
                ? claimed.contains(value)
                : value == null ? claimed.mayBeNull() : claimed.hasValues();
        assertThat(held)
            .as(
                () ->
                    "%s of %s on %s gives %s, outside %s"
                        .formatted(SqlText.of(expr, i -> "c" + i), types, columns, result, claimed))
            .isTrue();
      }
    }
    rig.clear();
  }

  private static Interval hull(List<@Nullable Object> values, DataType type) {
    return values.stream()
        .map(value -> Intervals.point(new Expr.Literal(value, type)))
        .reduce(Interval::hull)
        .orElseThrow();
  }

  /// Edge values, or values that lie close together, which is where bounds say most.
  private List<@Nullable Object> column(DataType type) {
    Kind kind = type.kind();
    if (samples.below(4) == 0) {
      return samples.column(type, ROWS);
    }
    Supplier<Object> near;
    if (kind.isFloat()) {
      double centre =
          samples.below(3) == 0
              ? (double) samples.value(type)
              : samples.oneOf(LANDMARKS) * (1 - 2 * samples.below(2));
      double step = samples.oneOf(List.of(Math.ulp(centre), 1e-9, 1e-3, 0.1, 9.0));
      int below = samples.below(3) * 4;
      near =
          () -> {
            double value = centre + step * (samples.below(9) - below);
            return kind == Kind.REAL ? (double) (float) value : value;
          };
    } else if (kind == Kind.BIGINT || kind == Kind.INTEGER) {
      long centre = samples.oneOf(List.of(-9L, -2L, 1L, 11L, 28L, 2019L));
      int width = 1 + samples.below(5);
      near = () -> centre + samples.below(width);
    } else if (kind.isTimestamp() || kind == Kind.DATE) {
      long day = kind == Kind.DATE ? 1 : 86_400 * type.unitsPerSecond();
      long centre = day * samples.oneOf(List.of(0L, -25_567L, 10_957L, 11_323L, 18_321L, 18_628L));
      long step =
          Math.max(1, day * 40 / samples.oneOf(List.of(1L, 40L, 1000L, 1_000_000L, day * 40)));
      int below = samples.below(3) * 4;
      near = () -> Values.box(type, centre + step * (samples.below(9) - below));
    } else {
      List<Object> two = List.of(samples.value(type), samples.value(type));
      near = () -> samples.oneOf(two);
    }
    return Stream.<@Nullable Object>generate(near).limit(ROWS).toList();
  }
}
