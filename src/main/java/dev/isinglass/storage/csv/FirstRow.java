package dev.isinglass.storage.csv;

import dev.isinglass.storage.csv.Shapes.Shape;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;

/// Tells a header from a row of data, by comparing each of its cells with the cells under it.
///
/// A row taken for a header is lost, so where the evidence is even, it is data.
///
/// @param certain false if some of its cells point the other way, or none points this way
record FirstRow(Verdict verdict, boolean certain) {
  /// Years further apart than a census's are likelier to be figures.
  private static final int LONGEST_STEP = 10;

  enum Verdict {
    /// It has words above values, so that no row of data can equal it.
    HEADER,
    DATA,
    /// It is a header only by convention.
    UNCLEAR
  }

  private enum Evidence {
    NONE,
    /// A word above values.
    NAME,
    /// A value of another sort than those under it, as a year above prices is.
    LABEL,
    /// A year that is like those under it, perhaps by chance.
    YEAR,
    NUMBER,
    /// A date, a time or a truth value like those under it.
    VALUE,
    /// A missing value above values.
    GAP
  }

  static FirstRow judge(List<String> cells, int width, List<List<String>> below, Shapes shapes) {
    List<Double> numbers = cells.stream().flatMap(cell -> shapes.number(cell).stream()).toList();
    boolean axis = isAxis(numbers, cells.stream().noneMatch(c -> shapes.of(c) == Shape.NUMBER));
    List<Evidence> all = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      String cell = column < cells.size() ? cells.get(column) : "";
      all.add(weigh(cell, column, below, axis, shapes));
    }
    long names = count(all, Evidence.NAME);
    long labels = count(all, Evidence.LABEL);
    long figures = count(all, Evidence.NUMBER);
    long values = count(all, Evidence.VALUE);
    long alike = figures + values + count(all, Evidence.YEAR);
    if (names > 0) {
      if (alike == 0) {
        return new FirstRow(Verdict.HEADER, true);
      }
      // A matrix has its corner named, and pandas numbers its columns from 0.
      boolean counted = axis && numbers.getFirst() == 0 && numbers.get(1) == 1;
      boolean keyed = all.getFirst() == Evidence.NUMBER || all.getFirst() == Evidence.YEAR;
      boolean header =
          values == 0
              && (keyed ? counted : axis || names > alike || all.getFirst() == Evidence.NAME);
      return new FirstRow(header ? Verdict.HEADER : Verdict.DATA, header && axis);
    }
    boolean lone = labels == 1 && cells.size() == 1;
    if (figures + values > 0 || (alike > 0 && alike >= labels) || lone) {
      return new FirstRow(Verdict.DATA, true);
    }
    if (labels > 0) {
      return new FirstRow(Verdict.UNCLEAR, labels > 1);
    }
    return all.contains(Evidence.GAP)
        ? new FirstRow(Verdict.DATA, false)
        : new FirstRow(Verdict.UNCLEAR, WordHeader.isPlain(cells, below));
  }

  private static Evidence weigh(
      String cell, int column, List<List<String>> below, boolean axis, Shapes shapes) {
    EnumSet<Shape> others = shapes.ofColumn(below, column);
    boolean aboveValues = !others.isEmpty() && !others.contains(Shape.WORD);
    boolean aboveNumbers = others.contains(Shape.NUMBER) || others.contains(Shape.YEAR);
    Shape own = shapes.of(cell);
    return switch (own) {
      case WORD -> aboveValues ? Evidence.NAME : Evidence.NONE;
      case MISSING -> {
        // Headers leave an index unnamed, and a column of occasional remarks.
        boolean unnamed =
            cell.isEmpty() && (column == 0 || below.stream().anyMatch(row -> row.size() <= column));
        yield aboveValues && !unnamed ? Evidence.GAP : Evidence.NONE;
      }
      case MOMENT, TRUTH -> {
        if (others.contains(own) || below.isEmpty()) {
          yield Evidence.VALUE;
        }
        yield others.isEmpty() ? Evidence.NONE : Evidence.LABEL;
      }
      case NUMBER -> axis && !others.isEmpty() && !aboveNumbers ? Evidence.LABEL : Evidence.NUMBER;
      case YEAR -> {
        if (others.equals(EnumSet.of(Shape.YEAR))) {
          yield Evidence.YEAR;
        }
        yield !axis && (others.isEmpty() || hasThousands(below, column, shapes))
            ? Evidence.YEAR
            : Evidence.LABEL;
      }
    };
  }

  /// Whether numbers run one way, as the years or depths along the top of a table do.
  private static boolean isAxis(List<Double> numbers, boolean years) {
    if (numbers.size() < 2) {
      return false;
    }
    double step = numbers.get(1) - numbers.get(0);
    if (numbers.size() == 2) {
      return step != 0 && (years ? Math.abs(step) <= LONGEST_STEP : step == Math.rint(step));
    }
    return IntStream.range(1, numbers.size())
        .allMatch(index -> (numbers.get(index) - numbers.get(index - 1)) * step > 0);
  }

  /// Whether a column has figures among which 2000 would not stand out.
  private static boolean hasThousands(List<List<String>> rows, int column, Shapes shapes) {
    return rows.stream()
        .filter(row -> column < row.size())
        .flatMap(row -> shapes.number(row.get(column)).stream())
        .anyMatch(number -> number >= 100 && number < 100_000);
  }

  private static long count(List<Evidence> all, Evidence wanted) {
    return all.stream().filter(evidence -> evidence == wanted).count();
  }
}
