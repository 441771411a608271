package dev.isinglass.storage.array.model;

import com.google.common.primitives.Doubles;
import dev.isinglass.column.Schema;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// A named array.
///
/// @param attributes in the file's order
public record Variable(
    String name,
    List<Dimension> dimensions,
    Element element,
    Map<String, Attribute> attributes,
    ArrayStorage storage) {
  /// More than HDF5 allows.
  public static final int MOST_DIMENSIONS = 32;

  /// A dimension that stands twice, as in a covariance matrix, is `NAME_1` the second time.
  public Variable {
    if (dimensions.size() > MOST_DIMENSIONS) {
      throw new MalformedFileException(
          "its variable " + name + " has over " + MOST_DIMENSIONS + " dimensions");
    }
    if (dimensions.size() > 1) {
      List<Dimension> stated = dimensions;
      List<String> names = Schema.distinct(stated.stream().map(Dimension::name).toList(), Set.of());
      dimensions =
          IntStream.range(0, names.size())
              .mapToObj(axis -> new Dimension(names.get(axis), stated.get(axis).length()))
              .toList();
    }
  }

  /// One that fails the queries that read it.
  public static Variable unreadable(
      String name, List<Dimension> dimensions, Map<String, Attribute> attributes, String reason) {
    return new Variable(
        name, dimensions, Element.OTHER, attributes, new ArrayStorage.Unreadable(reason));
  }

  /// An attribute as text, without blanks around it.
  public Optional<String> text(String attribute) {
    return Optional.ofNullable(attributes.get(attribute)).map(found -> found.toString().strip());
  }

  /// The numbers in an attribute, also where they were written as text.
  public List<Number> numbers(String attribute) {
    List<Number> numbers = new ArrayList<>();
    for (Object value : attributes.getOrDefault(attribute, new Attribute(List.of())).values()) {
      Number number =
          value instanceof Number stated ? stated : Doubles.tryParse(value.toString().strip());
      if (number != null) {
        numbers.add(number);
      }
    }
    return numbers;
  }
}
