package dev.isinglass.storage.array.table;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Slab;
import dev.isinglass.storage.array.model.Variable;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/// Chooses the rows of a table: a grid's cells, or a ragged array's samples.
final class RowLayouts {
  private final Variables variables;
  private final ArrayOptions options;
  private final CfDecoders plain;
  private final ArrayIo io;

  /// For each dimension of instances, a variable that says which of them something belongs to.
  private final Map<Dimension, Variable> indexes = new LinkedHashMap<>();

  /// For each dimension of samples, a variable that says how many of them each instance has.
  private final Map<Dimension, Variable> counts = new LinkedHashMap<>();

  RowLayouts(Variables variables, ArrayOptions options, boolean defaultFills, ArrayIo io) {
    this.variables = variables;
    this.options = options;
    this.plain = new CfDecoders(ArrayOptions.of(Map.of()), defaultFills);
    this.io = io;
    for (Variable variable : variables.all()) {
      if (variable.element().isNumber() && variable.dimensions().size() == 1) {
        named(variable, "sample_dimension").ifPresent(it -> counts.putIfAbsent(it, variable));
        named(variable, "instance_dimension").ifPresent(it -> indexes.putIfAbsent(it, variable));
      }
    }
  }

  private Optional<Dimension> named(Variable variable, String attribute) {
    return variable
        .text(attribute)
        .flatMap(variables::dimension)
        .filter(dimension -> !variable.dimensions().contains(dimension));
  }

  RowLayout choose() {
    List<String> wanted = options.dimensions();
    if (wanted == null) {
      return counts.keySet().stream()
          .max(Comparator.comparingLong(Dimension::length))
          .map(longest -> ragged(instancesOf(longest), counts.keySet()))
          .orElseGet(() -> grid(variables.mainGrid(indexes.keySet())));
    }
    List<Dimension> grid = wanted.stream().map(this::dimension).toList();
    return grid.size() == 1 && counts.containsKey(grid.getFirst())
        ? ragged(instancesOf(grid.getFirst()), Set.copyOf(grid))
        : grid(grid);
  }

  /// The column that leads from a row to its instance, if these are the dimensions of one.
  Optional<ColumnSource> indexInto(List<Dimension> dimensions, RowLayout layout) {
    return Optional.ofNullable(dimensions.size() == 1 ? indexes.get(dimensions.getFirst()) : null)
        .filter(index -> layout.covers(index.dimensions()))
        .map(this::source);
  }

  private Dimension dimension(String name) {
    return variables
        .dimension(name)
        .orElseThrow(
            () ->
                new MalformedFileException(
                    "it has no dimension %s, only %s"
                        .formatted(
                            name, variables.everyDimension().map(Dimension::name).toList())));
  }

  private Dimension instancesOf(Dimension samples) {
    return Objects.requireNonNull(counts.get(samples)).dimensions().getFirst();
  }

  private RowLayout grid(List<Dimension> grid) {
    Map<List<Long>, Integer> votes = new LinkedHashMap<>();
    for (Variable variable : variables.all()) {
      if (variables.dimensions(variable).equals(grid)) {
        List<Long> chunk = variable.storage().chunkShape();
        votes.merge(chunk.subList(0, Math.min(chunk.size(), grid.size())), 1, Integer::sum);
      }
    }
    return new GridLayout(
        grid,
        votes.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(List.of()));
  }

  private RowLayout ragged(Dimension instances, Set<Dimension> samples) {
    if (instances.length() > RaggedLayout.MOST_COUNTS / samples.size()) {
      throw new MalformedFileException(
          "its ragged arrays are over the limit of " + RaggedLayout.MOST_COUNTS + " counts");
    }
    Map<Dimension, long[]> runs = new LinkedHashMap<>();
    counts.forEach(
        (dimension, count) -> {
          if (samples.contains(dimension) && instancesOf(dimension).equals(instances)) {
            runs.put(dimension, read(count));
          }
        });
    return new RaggedLayout(instances, runs);
  }

  /// A missing count is none.
  private long[] read(Variable count) {
    try (Memory memory = io.memory().child()) {
      Vector values =
          new ColumnCursor(io, memory, new ValueDecoder.Lanes())
              .decoded(source(count), Slab.whole(Dimension.lengths(count.dimensions())));
      long[] runs = new long[values.size()];
      Arrays.setAll(runs, row -> values.isNull(row) ? 0 : ColumnCursor.integer(values, row));
      return runs;
    }
  }

  private ColumnSource source(Variable variable) {
    if (variable.storage() instanceof ArrayStorage.Unreadable(String reason)) {
      throw new MalformedFileException(
          "its variable " + variable.name() + ", which ties samples to instances, " + reason);
    }
    return new ColumnSource(
        variable.dimensions(), -1, variable.storage(), plain.numbers(variable), null);
  }
}
