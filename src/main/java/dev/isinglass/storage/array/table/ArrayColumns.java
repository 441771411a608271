package dev.isinglass.storage.array.table;

import dev.isinglass.column.DataType;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.array.model.Variable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Lists the columns of a group under a layout of rows: an index for each dimension that has no
/// coordinate, the variables, and then what is hidden.
final class ArrayColumns {
  private static final Element INDEX = new Element(Element.Family.SIGNED, 8, false);

  final List<ArrayColumn> columns = new ArrayList<>();

  /// By the column's position.
  final Map<Integer, ColumnSource> sources = new HashMap<>();

  /// The columns that say where or when a row is.
  final BitSet locating = new BitSet();

  private final Variables variables;
  private final CfDecoders decoders;
  private final Set<String> names;

  ArrayColumns(
      Dataset.Group group,
      Variables variables,
      CfDecoders decoders,
      RowLayouts layouts,
      RowLayout layout) {
    this.variables = variables;
    this.decoders = decoders;
    names = variables.all().stream().map(Variable::name).collect(Collectors.toSet());
    for (Dimension dimension : layout.dimensions()) {
      if (!names.contains(dimension.name())) {
        ValueDecoder numbers = NumberDecoder.raw(dimension.name(), INDEX);
        locating.set(columns.size());
        add(
            dimension.name(),
            ColumnNotes.NONE,
            new ColumnSource(List.of(dimension), -1, ArrayStorage.INDEX, numbers, null));
      }
    }
    List<Variable> elsewhere = new ArrayList<>();
    for (Variable variable : variables.all()) {
      List<Dimension> dimensions = variables.dimensions(variable);
      if (layout.covers(dimensions)) {
        addVariable(variable, null);
      } else {
        layouts
            .indexInto(dimensions, layout)
            .ifPresentOrElse(index -> addVariable(variable, index), () -> elsewhere.add(variable));
      }
    }
    for (Variable variable : elsewhere) {
      String reason =
          "is not on the table's grid %s; read it with dimensions => %s"
              .formatted(text(layout.dimensions()), text(variables.dimensions(variable)));
      String refusal = "The variable " + variable.name() + " is no column: it " + reason;
      refuse(variable, new ColumnNotes(Map.of(), true, refusal), reason);
    }
    variables.all().forEach(variable -> addAttributes(variable.name(), variable.attributes()));
    addAttributes("", group.attributes());
  }

  /// As SQL writes a list of their names.
  static String text(List<Dimension> dimensions) {
    return dimensions.stream()
        .map(dimension -> "'" + dimension.name().replace("'", "''") + "'")
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private void addVariable(Variable variable, @Nullable ColumnSource index) {
    Map<String, String> described = new LinkedHashMap<>();
    for (String name : ColumnNotes.DESCRIBING) {
      variable.text(name).filter(it -> !it.isEmpty()).ifPresent(it -> described.put(name, it));
    }
    List<Dimension> dimensions = variables.dimensions(variable);
    long characters =
        dimensions.size() < variable.dimensions().size()
            ? variable.dimensions().getLast().length()
            : -1;
    try {
      if (variable.storage() instanceof ArrayStorage.Unreadable(String reason)) {
        throw new UnsupportedFeature(reason);
      }
      if (characters > Integer.MAX_VALUE) {
        throw new UnsupportedFeature("has strings of 2 GiB or more");
      }
      int first = columns.size();
      decoders(variable, (int) characters)
          .forEach(
              (suffix, decoder) -> {
                Map<String, String> own =
                    new LinkedHashMap<>(suffix.isEmpty() ? described : Map.of());
                // A timestamp no longer counts those units.
                if (decoder.type().equals(DataType.TIMESTAMP)) {
                  own.remove("units");
                }
                add(
                    suffix.isEmpty() ? variable.name() : unused(variable.name() + suffix),
                    ColumnNotes.of(own),
                    new ColumnSource(
                        dimensions, (int) characters, variable.storage(), decoder, index));
              });
      locating.set(first, columns.size(), variables.locates(variable));
    } catch (UnsupportedFeature feature) {
      refuse(variable, ColumnNotes.of(described), feature.reason());
    }
  }

  /// The file's own variables keep their names.
  private String unused(String name) {
    String chosen = name;
    for (int repeat = 1; names.contains(chosen); repeat++) {
      chosen = name + "_" + repeat;
    }
    return chosen;
  }

  /// By what each column adds to the variable's name.
  private Map<String, ValueDecoder> decoders(Variable variable, int characters) {
    if (!variable.element().isNumber() && variable.element().family() != Element.Family.BOOLEAN) {
      return Map.of("", decoders.text(variable, characters < 0 ? 1 : characters));
    }
    NumberDecoder numbers = decoders.numbers(variable);
    TimeAxis time = decoders.time(variables.describer(variable)).orElse(null);
    if (time == null || time.calendar().isReal()) {
      return Map.of("", time == null ? numbers : numbers.asTime(time, null));
    }
    Map<String, ValueDecoder> parts = new LinkedHashMap<>(Map.of("", numbers));
    for (Calendar.Part part : Calendar.Part.values()) {
      parts.put("_" + part.name().toLowerCase(Locale.ROOT), numbers.asTime(time, part));
    }
    return parts;
  }

  private void add(String name, ColumnNotes notes, ColumnSource source) {
    ArrayColumn column =
        ArrayColumn.of(
            name, source.decoder().type(), notes, new ArrayColumn.Decoded(source.decoder()));
    ValueDecoder shared = ((ArrayColumn.Decoded) column.content()).decoder();
    sources.put(
        columns.size(),
        new ColumnSource(
            source.dimensions(), source.characters(), source.storage(), shared, source.index()));
    columns.add(column);
  }

  private void refuse(Variable variable, ColumnNotes notes, String reason) {
    columns.add(
        ArrayColumn.of(variable.name(), DataType.NULL, notes, new ArrayColumn.Refused(reason)));
  }

  private void addAttributes(String owner, Map<String, Attribute> attributes) {
    attributes.forEach(
        (name, attribute) -> columns.add(ArrayColumn.ofAttribute(owner + "." + name, attribute)));
  }
}
