package dev.isinglass.storage.array.table;

import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.Variable;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The variables of one group, and the parts that they play.
final class Variables {
  private static final List<String> NAMING =
      List.of("bounds", "climatology", "coordinates", "grid_mapping");
  private static final Pattern BLANKS = Pattern.compile("[\\s:]+");

  /// Comparing every list of dimensions with every other must stay quick.
  private static final int MOST_GRIDS = 2_000;

  private final List<Variable> all;
  private final Set<Dimension> stringLengths = new HashSet<>();
  private final Set<String> named = new HashSet<>();
  private final Map<String, Variable> boundsOf = new HashMap<>();

  /// A group also has the coordinates that the groups around it hold for its dimensions.
  Variables(Dataset dataset, Dataset.Group group) {
    all = new ArrayList<>(group.variables());
    Set<Dimension> used = new HashSet<>();
    Set<String> names = new HashSet<>();
    for (Variable variable : all) {
      used.addAll(variable.dimensions());
      names.add(variable.name());
    }
    dataset.groups().reversed().stream()
        .filter(outer -> outer.encloses(group))
        .flatMap(outer -> outer.variables().stream())
        .filter(outer -> isCoordinate(outer) && used.containsAll(outer.dimensions()))
        .filter(outer -> names.add(outer.name()))
        .forEachOrdered(all::addFirst);

    Set<Dimension> axes = new HashSet<>();
    for (Variable variable : all) {
      List<Dimension> dimensions = variable.dimensions();
      int last = dimensions.size() - (variable.element().equals(Element.CHAR) ? 1 : 0);
      if (!dimensions.isEmpty()) {
        axes.addAll(dimensions.subList(0, last));
        stringLengths.add(dimensions.getLast());
      }
      for (String attribute : NAMING) {
        variable.text(attribute).ifPresent(text -> BLANKS.splitAsStream(text).forEach(named::add));
      }
      variable
          .text("bounds")
          .or(() -> variable.text("climatology"))
          .ifPresent(bounds -> boundsOf.put(bounds, variable));
    }
    stringLengths.removeAll(axes);
  }

  List<Variable> all() {
    return all;
  }

  /// Without the one that is a string's length.
  List<Dimension> dimensions(Variable variable) {
    List<Dimension> all = variable.dimensions();
    return !all.isEmpty() && stringLengths.contains(all.getLast())
        ? all.subList(0, all.size() - 1)
        : all;
  }

  /// Whether it says where or when other values are.
  boolean locates(Variable variable) {
    return isCoordinate(variable) || named.contains(variable.name());
  }

  private static boolean isCoordinate(Variable variable) {
    return variable.dimensions().size() == 1
        && variable.dimensions().getFirst().name().equals(variable.name());
  }

  /// The variable whose units apply: bounds have their coordinate's.
  Variable describer(Variable variable) {
    return variable.attributes().containsKey("units")
        ? variable
        : boundsOf.getOrDefault(variable.name(), variable);
  }

  Optional<Dimension> dimension(String name) {
    List<Dimension> similar =
        everyDimension().filter(dimension -> dimension.name().equalsIgnoreCase(name)).toList();
    return similar.stream()
        .filter(dimension -> similar.size() == 1 || dimension.name().equals(name))
        .findFirst();
  }

  Stream<Dimension> everyDimension() {
    return all.stream().flatMap(variable -> dimensions(variable).stream()).distinct();
  }

  /// The dimensions that most of the data has: those of numeric variables that locate nothing, or
  /// failing that of any variables.
  ///
  /// @param instances dimensions that cannot be the grid by themselves
  List<Dimension> mainGrid(Set<Dimension> instances) {
    List<Variable> possible =
        all.stream().filter(variable -> !instances.containsAll(dimensions(variable))).toList();
    List<Variable> data =
        possible.stream().filter(one -> one.element().isNumber() && !locates(one)).toList();
    Map<List<Dimension>, List<Variable>> grids = new LinkedHashMap<>();
    for (Variable variable : data.isEmpty() ? possible : data) {
      grids.computeIfAbsent(dimensions(variable), _ -> new ArrayList<>()).add(variable);
    }
    if (grids.size() > MOST_GRIDS) {
      throw new MalformedFileException(
          "it has over " + MOST_GRIDS + " grids; choose one with dimensions => […]");
    }
    Comparator<Map.Entry<List<Dimension>, List<Variable>>> worth =
        Comparator.<Map.Entry<List<Dimension>, List<Variable>>, Boolean>comparing(
                grid -> grid.getValue().stream().anyMatch(v -> v.text("standard_name").isPresent()))
            .thenComparingDouble(
                grid -> (double) grid.getValue().size() * (double) Dimension.cells(grid.getKey()));
    return grids.entrySet().stream()
        .filter(grid -> grids.keySet().stream().noneMatch(other -> within(grid.getKey(), other)))
        .reduce((best, next) -> worth.compare(next, best) > 0 ? next : best)
        .map(Map.Entry::getKey)
        .orElse(List.of());
  }

  private static boolean within(List<Dimension> inner, List<Dimension> outer) {
    return inner.size() < outer.size() && outer.containsAll(inner);
  }
}
