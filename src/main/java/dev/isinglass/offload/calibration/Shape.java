package dev.isinglass.offload.calibration;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.report.OffloadDecision;
import java.util.Comparator;
import java.util.List;

/// What the time of an operator mostly depends on.
///
/// @param rows of the input; of the left input, for a join
/// @param groups of an aggregate; the right input's rows, for a join; else 1
public record Shape(OffloadDecision.Operator operator, Keys keys, long rows, long groups) {
  /// The dearest kind of key that the operator has; an aggregate of floats counts as having one.
  public enum Keys {
    INTEGER,
    FLOAT,
    STRING,
    /// A key of text that is too long for a normalized key to spell out. Only the rows tell.
    LONG_STRING;

    public static Keys of(List<DataType> types) {
      return types.stream()
          .map(
              type ->
                  type.layout() == Layout.BYTES ? STRING : type.kind().isFloat() ? FLOAT : INTEGER)
          .max(Comparator.naturalOrder())
          .orElse(INTEGER);
    }
  }

  public Shape withSize(long newRows, long newGroups) {
    return new Shape(operator, keys, newRows, newGroups);
  }

  /// How far apart two sizes are, in ratios.
  double distance(Shape other) {
    return Math.abs(Math.log((rows + 1.0) / (other.rows + 1.0)))
        + Math.abs(Math.log((groups + 1.0) / (other.groups + 1.0)));
  }
}
