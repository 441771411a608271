package dev.isinglass.storage.csv;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What the cells of a [Sample] look like.
final class Shapes {
  private final NumberParser numbers = new NumberParser();
  private final DateParser dates = new DateParser(false);
  private final NullMarkers nulls;

  enum Shape {
    MISSING,
    WORD,
    NUMBER,
    YEAR,
    MOMENT,
    TRUTH
  }

  Shapes(NullMarkers nulls) {
    this.nulls = nulls;
  }

  Shape of(String text) {
    CsvCell cell = CsvCell.of(text);
    if (nulls.isMissingValue(cell)) {
      return Shape.MISSING;
    }
    if (numbers.parse(cell, Notation.DECIMAL_POINT)
        || numbers.parse(cell, Notation.DECIMAL_COMMA)) {
      boolean year = numbers.fitsLong() && numbers.toLong() >= 1900 && numbers.toLong() <= 2100;
      return year ? Shape.YEAR : Shape.NUMBER;
    }
    if (Stream.of(Notation.DAY_FIRST, Notation.MONTH_FIRST, Notation.CLOCK)
        .anyMatch(notation -> dates.parse(cell, notation))) {
      return Shape.MOMENT;
    }
    return cell.truth(false) >= 0 ? Shape.TRUTH : Shape.WORD;
  }

  Optional<Double> number(String text) {
    Shape shape = of(text);
    return shape == Shape.NUMBER || shape == Shape.YEAR
        ? Optional.of(numbers.toDouble())
        : Optional.empty();
  }

  /// Those of a column's cells that are not missing.
  EnumSet<Shape> ofColumn(List<List<String>> rows, int column) {
    EnumSet<Shape> shapes = EnumSet.noneOf(Shape.class);
    rows.stream()
        .filter(row -> column < row.size())
        .forEach(row -> shapes.add(of(row.get(column))));
    shapes.remove(Shape.MISSING);
    return shapes;
  }

  /// Whether a cell is a number, a date, a time or a truth value.
  boolean isValue(String text) {
    Shape shape = of(text);
    return shape != Shape.MISSING && shape != Shape.WORD;
  }

  /// The words of a row that stand above nothing but values.
  List<String> labels(List<String> row, List<List<String>> below) {
    return IntStream.range(0, row.size())
        .filter(column -> of(row.get(column)) == Shape.WORD)
        .filter(
            column -> {
              EnumSet<Shape> others = ofColumn(below, column);
              return !others.isEmpty() && !others.contains(Shape.WORD);
            })
        .mapToObj(row::get)
        .toList();
  }
}
