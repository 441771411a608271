package dev.isinglass.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.isinglass.plugin.derive.Derivation;
import dev.isinglass.plugin.derive.HookDeriver;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The results of random, compiled bodies lie within their derived bounds, and their arguments
/// within what propagate keeps. The verifier has no part in it: it would drop a wrong hook.
class DerivedBoundsPropertyTest {
  private static final int BODIES = Integer.getInteger("isinglass.bodies", 300);
  private static final long SEED = Long.getLong("isinglass.seed", 1);
  private static final int BODIES_PER_JAR = 1_000;
  private static final int BOXES = 60;
  private static final double[] FLOATS = {
    0,
    0,
    1,
    1,
    0.1,
    0.5,
    2,
    3.5,
    90,
    1e-17,
    Math.PI / 2,
    Math.PI,
    0x1p31,
    0x1p63,
    1e300,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };
  private static final long[] INTEGERS = {0, 1, 2, 63, 255, 1L << 31, 1L << 32, Long.MAX_VALUE};

  /// Stands for the result of a call that threw.
  private static final Object THREW = "an exception";

  @TempDir Path folder;

  private final Random random = new Random(SEED);
  private long derived;
  private long bounded;
  private long narrowed;

  @Test
  void resultsLieWithinDerivedHooks() throws IOException {
    for (int start = 0; start < BODIES; start += BODIES_PER_JAR) {
      RandomBodies bodies =
          new RandomBodies(random.nextLong(), Math.min(BODIES_PER_JAR, BODIES - start));
      Path jar =
          Files.write(folder.resolve(start + ".jar"), TestPlugins.compile("Mine", bodies.source()));
      try (PluginClassLoader loader = new PluginClassLoader(jar, true)) {
        List<ScalarFunction> functions =
            ServiceLoader.load(Plugin.class, loader).findFirst().orElseThrow().functions();
        for (int number = 0; number < functions.size(); number++) {
          check(new HookDeriver(loader).derive(functions.get(number)), bodies.function(number));
        }
      }
    }
    System.out.printf(
        "%d bodies, %d derived, %d finite bounds and %d narrowings tried%n",
        BODIES, derived, bounded, narrowed);
    // Hooks that say nothing would pass the rest.
    assertThat(derived).isGreaterThan(BODIES * 9L / 10);
    assertThat(bounded).isGreaterThan(derived * BOXES / 2);
    assertThat(narrowed).isGreaterThan(derived * BOXES / 40);
  }

  private void check(Derivation derivation, String source) {
    if (!derivation.derived()) {
      assertThat(derivation.obstacle()).as(source).isEqualTo("the body always throws");
      return;
    }
    derived++;
    ScalarFunction function = derivation.function();
    for (int trial = 0; trial < BOXES; trial++) {
      int count = function.argumentTypes().size() + (function.isVarargs() ? random.nextInt(3) : 0);
      List<List<Object>> sides = new ArrayList<>();
      List<Interval> box = new ArrayList<>();
      for (int index = 0; index < count; index++) {
        SqlType type = function.argumentType(index);
        sides.add(side(type, function.isCalledOnNull()));
        box.add(
            sides.getLast().stream()
                .map(value -> Interval.point(type, value))
                .reduce(Interval.empty(type), Interval::hull));
      }
      List<Object[]> rows = new ArrayList<>();
      while (rows.size() < 8) {
        rows.add(sides.stream().map(side -> side.get(random.nextInt(side.size()))).toArray());
      }
      checkBounds(function, box, rows, source);
      if (trial % 4 == 0) {
        checkPropagate(function, box, rows, source);
      }
    }
  }

  private void checkBounds(
      ScalarFunction function, List<Interval> box, List<Object[]> rows, String source) {
    Optional<Interval> answer = Hooks.hooksOf(function).bounds(box);
    if (answer.isEmpty()) {
      return;
    }
    bounded += answer.get().encloses(Interval.all(function.returnType()).values()) ? 0 : 1;
    for (Object[] row : rows) {
      Object result = call(function, row);
      if (!answer.get().contains(THREW.equals(result) ? null : result)) {
        fail(
            "%s\ngives %s for %s, but claims %s over %s",
            source, result, text(row), answer.get(), box);
      }
    }
  }

  private void checkPropagate(
      ScalarFunction function, List<Interval> box, List<Object[]> rows, String source) {
    SqlType type = function.returnType();
    Object pivot = call(function, rows.getFirst());
    if (pivot == null || THREW.equals(pivot) || pivot.equals(Double.NaN)) {
      return;
    }
    Interval wanted =
        Interval.of(
                type, random.nextInt(3) > 0 ? pivot : null, random.nextInt(3) > 0 ? pivot : null)
            .values();
    List<Interval> kept = Hooks.hooksOf(function).propagate(wanted, box).orElse(box);
    narrowed += kept.equals(box) ? 0 : 1;
    for (Object[] row : rows) {
      Object result = call(function, row);
      for (int index = 0; index < row.length; index++) {
        if ((THREW.equals(result) || wanted.contains(result))
            && !kept.get(index).contains(row[index])) {
          fail(
              "%s\ngives %s for %s, but for %s keeps %s of %s",
              source, result, text(row), wanted, kept, box);
        }
      }
    }
  }

  private static Object call(ScalarFunction function, Object[] row) {
    try {
      return function.call(row);
    } catch (RuntimeException thrown) {
      return THREW;
    }
  }

  private static String text(Object[] row) {
    return Arrays.toString(row);
  }

  /// One value, or two with values between them. A zero may have either sign.
  private List<Object> side(SqlType type, boolean nullable) {
    List<Object> values = new ArrayList<>();
    if (type == SqlType.BOOLEAN) {
      values.addAll(List.of(random.nextBoolean(), random.nextBoolean()));
    } else if (type.isInteger()) {
      long one = integer();
      long other = random.nextBoolean() ? integer() : one + random.nextInt(4);
      values.addAll(List.of(one, other, (one & other) + ((one ^ other) >> 1)));
      for (long special : new long[] {-1, 0, 1}) {
        values.add(Math.clamp(special, Math.min(one, other), Math.max(one, other)));
      }
    } else {
      double one = number();
      double other =
          random.nextBoolean() ? number() : one + random.nextInt(3) * random.nextDouble();
      double part = random.nextDouble();
      List<Double> inner = new ArrayList<>(List.of(one, other, one * part + other * (1 - part)));
      for (double special : new double[] {0, -0.0, 1, -1, Math.rint(inner.getLast())}) {
        if (special >= Math.min(one, other) && special <= Math.max(one, other)) {
          inner.add(special);
        }
      }
      inner.forEach(
          value -> values.add(type == SqlType.REAL ? (double) value.floatValue() : value));
    }
    if (type.isFloat() && random.nextInt(5) == 0) {
      values.addAll(List.of(Double.NaN, Double.NaN));
    }
    if (nullable && random.nextInt(4) == 0) {
      values.add(null);
    }
    return values;
  }

  private double number() {
    double size =
        switch (random.nextInt(4)) {
          case 0 -> FLOATS[random.nextInt(FLOATS.length)];
          case 1 -> random.nextInt(8);
          case 2 -> 2 * random.nextDouble();
          default -> Math.pow(10, 3 * random.nextGaussian());
        };
    size = random.nextInt(10) == 0 ? Math.nextDown(size) : size;
    return random.nextBoolean() ? size : -size;
  }

  private long integer() {
    return switch (random.nextInt(3)) {
      case 0 -> INTEGERS[random.nextInt(INTEGERS.length)] ^ -random.nextInt(2);
      case 1 -> random.nextInt(21) - 10;
      default -> random.nextLong() >> random.nextInt(64);
    };
  }
}
