package dev.isinglass.storage.array.table;

import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.array.model.Variable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads from a variable's attributes how its values are to be decoded.
final class CfDecoders {
  private final ArrayOptions options;
  private final boolean defaultFills;

  CfDecoders(ArrayOptions options, boolean defaultFills) {
    this.options = options;
    this.defaultFills = defaultFills;
  }

  TextDecoder text(Variable variable, int characters) {
    Element element = variable.element();
    List<String> missing = new ArrayList<>();
    if (options.decode()) {
      for (String name : List.of("_FillValue", "missing_value")) {
        Optional.ofNullable(variable.attributes().get(name))
            .ifPresent(marks -> marks.values().forEach(mark -> missing.add(mark.toString())));
      }
      if (defaultFills && !variable.attributes().containsKey("_FillValue")) {
        missing.add("");
      }
    }
    Charset encoding =
        element.family() == Element.Family.UTF32
            ? element.bigEndian() ? StandardCharsets.UTF_32BE : StandardCharsets.UTF_32LE
            : variable.text("_Encoding").flatMap(ArrayOptions::charset).orElse(options.encoding());
    return new TextDecoder(
        variable.name(), element, element.size() * characters, List.copyOf(missing), encoding);
  }

  /// Without regard to times.
  NumberDecoder numbers(Variable variable) {
    Element stored = variable.element();
    if (!options.decode() || !stored.isNumber()) {
      return NumberDecoder.raw(variable.name(), stored);
    }
    Element element = withStatedSign(variable);
    List<Number> marks = new ArrayList<>(variable.numbers("_FillValue"));
    // Read with the other sign, the default fill is an ordinary value in the middle of the range.
    if (marks.isEmpty()
        && defaultFills
        && element.equals(stored)
        && stored.size() > (stored.family() == Element.Family.FLOAT ? 2 : 1)) {
      marks.add(stored.defaultFill());
    }
    marks.addAll(variable.numbers("missing_value"));
    // xarray stores NumPy's "not a time" as it is, and names no fill value.
    if (element.family() == Element.Family.SIGNED
        && element.size() == Long.BYTES
        && variable.text("units").filter(TimeAxis::countsTime).isPresent()) {
      marks.add(Long.MIN_VALUE);
    }
    List<Number> missing =
        marks.stream().flatMap(mark -> asStored(mark, element).stream()).distinct().toList();

    NumberDecoder.Packing packing = packing(variable);
    NumberDecoder.Valid[] valid = {NumberDecoder.Valid.ALL, NumberDecoder.Valid.ALL};
    if (options.validRange()) {
      Number low = limit(variable, "valid_min", 0, Double.NEGATIVE_INFINITY);
      Number high = limit(variable, "valid_max", 1, Double.POSITIVE_INFINITY);
      // Limits of packed integers that are written as floats mean unpacked values.
      boolean ofUnpacked =
          packing != null
              && stored.family() != Element.Family.FLOAT
              && Stream.of(low, high).noneMatch(Long.class::isInstance);
      valid[ofUnpacked ? 1 : 0] =
          new NumberDecoder.Valid(
              (ofUnpacked ? low : asStored(low, element).orElse(low)).doubleValue(),
              (ofUnpacked ? high : asStored(high, element).orElse(high)).doubleValue());
    }
    return new NumberDecoder(
        variable.name(), element, missing, valid[0], packing, valid[1], null, null);
  }

  /// @param described the variable itself, or the coordinate whose bounds it holds
  Optional<TimeAxis> time(Variable described) {
    return options.decode() && described.element().isNumber()
        ? described
            .text("units")
            .flatMap(units -> TimeAxis.of(units, described.text("calendar").orElse("")))
        : Optional.empty();
  }

  private static Element withStatedSign(Variable variable) {
    Element stored = variable.element();
    String unsigned = variable.text("_Unsigned").orElse("").toLowerCase(Locale.ROOT);
    if (stored.family() == Element.Family.FLOAT || !Set.of("true", "false").contains(unsigned)) {
      return stored;
    }
    Element.Family family =
        unsigned.equals("true") ? Element.Family.UNSIGNED : Element.Family.SIGNED;
    return new Element(family, stored.size(), stored.bigEndian());
  }

  /// What a writer stores for a number: the nearest float, or an integer's bits with either sign.
  /// Empty if the type cannot hold it.
  private static Optional<Number> asStored(Number number, Element element) {
    double value = number.doubleValue();
    if (element.family() == Element.Family.FLOAT) {
      Number stored = element.number(ByteBuffer.wrap(element.bytes(number)));
      return Optional.of(stored)
          .filter(_ -> Double.isFinite(stored.doubleValue()) || !Double.isFinite(value));
    }
    double span = Math.scalb(1.0, 8 * element.size());
    return value == Math.rint(value)
            && value >= -span / 2
            && (value < span || number instanceof BigInteger)
        ? Optional.of(element.number(ByteBuffer.wrap(element.bytes(number))))
        : Optional.empty();
  }

  private static NumberDecoder.@Nullable Packing packing(Variable variable) {
    List<Number> scale = variable.numbers("scale_factor");
    List<Number> offset = variable.numbers("add_offset");
    for (String name : List.of("scale_factor", "add_offset")) {
      if (variable.attributes().containsKey(name) && variable.numbers(name).size() != 1) {
        throw new UnsupportedFeature(
            "has a " + name + " that is not one number; decode => false reads it as stored");
      }
    }
    if (scale.isEmpty() && offset.isEmpty()) {
      return null;
    }
    Element element = variable.element();
    return new NumberDecoder.Packing(
        scale.isEmpty() ? 1 : scale.getFirst().doubleValue(),
        offset.isEmpty() ? 0 : offset.getFirst().doubleValue(),
        element.size() <= (element.family() == Element.Family.FLOAT ? 4 : 2)
            && Stream.concat(scale.stream(), offset.stream()).allMatch(Float.class::isInstance));
  }

  private static Number limit(Variable variable, String name, int end, double otherwise) {
    List<Number> range = variable.numbers("valid_range");
    return range.size() == 2
        ? range.get(end)
        : variable.numbers(name).stream().findFirst().orElse(otherwise);
  }
}
