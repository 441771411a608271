package dev.isinglass.sdk;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Rows of arguments near the samples, and near those for which a hook has made a claim. A hook that
 * answers only for plausible seawater meets few random boxes; from one that it answers, these
 * spread over its whole domain.
 */
final class Neighbourhoods {
  private static final int REMEMBERED = 64;
  private static final int ROWS_INSIDE = 4;

  private final ScalarFunction function;
  private final Random random;
  private final RandomValues values;
  private final List<List<@Nullable Object>> samples = new ArrayList<>();
  private final List<List<@Nullable Object>> answered = new ArrayList<>();

  /** By position, the finite numbers from the least to the greatest that were answered. */
  private final Map<Integer, Interval> extents = new HashMap<>();

  Neighbourhoods(ScalarFunction function, long seed) {
    this.function = function;
    random = new Random(~seed);
    values = new RandomValues(random);
    for (List<@Nullable Object> sample : function.definition().samples) {
      samples.add(function.boxed(sample));
    }
  }

  boolean isEmpty() {
    return samples.isEmpty() && answered.isEmpty();
  }

  /** Notes a row for which the hook has made a claim. */
  void remember(List<@Nullable Object> row) {
    for (int index = 0; index < row.size(); index++) {
      if (row.get(index) instanceof Number number && Double.isFinite(number.doubleValue())) {
        extents.merge(index, Interval.point(function.argumentType(index), number), Interval::hull);
      }
    }
    if (answered.size() < REMEMBERED) {
      answered.add(row);
    } else {
      answered.set(random.nextInt(REMEMBERED), row);
    }
  }

  /** A row some way from a known one. */
  List<@Nullable Object> row() {
    boolean fromSample = answered.isEmpty() || (!samples.isEmpty() && random.nextInt(4) == 0);
    List<List<@Nullable Object>> known = fromSample ? samples : answered;
    return moved(known.get(random.nextInt(known.size())));
  }

  /**
   * Two opposite corners of a box, then rows in it. Many of those lie on a face or an edge, where
   * the extreme is if the function is monotonic in only some of its arguments.
   */
  List<List<@Nullable Object>> box() {
    List<@Nullable Object> corner = row();
    List<@Nullable Object> opposite = moved(corner);
    List<List<@Nullable Object>> rows = new ArrayList<>(List.of(corner, opposite));
    for (int count = 0; count < ROWS_INSIDE && !corner.equals(opposite); count++) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int index = 0; index < corner.size(); index++) {
        SqlType type = function.argumentType(index);
        Interval side =
            Interval.point(type, corner.get(index)).hull(Interval.point(type, opposite.get(index)));
        boolean inside = type.isNumeric() && side.hasValues() && !side.isPoint();
        row.add(
            inside && random.nextInt(3) > 0
                ? values.within(type, side)
                : (random.nextBoolean() ? corner : opposite).get(index));
      }
      rows.add(row);
    }
    return rows;
  }

  private List<@Nullable Object> moved(List<@Nullable Object> row) {
    List<@Nullable Object> moved = new ArrayList<>(row);
    for (int index = 0; index < row.size(); index++) {
      Object value = row.get(index);
      if (value != null && random.nextBoolean()) {
        SqlType type = function.argumentType(index);
        Interval extent = extents.get(index);
        moved.set(
            index,
            extent != null && random.nextInt(3) == 0
                ? values.within(type, extent)
                : values.around(type, value));
      }
    }
    return moved;
  }
}
