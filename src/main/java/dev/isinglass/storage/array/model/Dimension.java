package dev.isinglass.storage.array.model;

import com.google.common.math.LongMath;
import dev.isinglass.storage.file.MalformedFileException;
import java.util.List;

/// An axis that variables share.
public record Dimension(String name, long length) {
  public Dimension {
    if (length < 0) {
      throw new MalformedFileException("its dimension " + name + " has a negative length");
    }
  }

  /// The cells that dimensions span, or `Long.MAX_VALUE` if there are more.
  public static long cells(List<Dimension> dimensions) {
    return dimensions.stream().mapToLong(Dimension::length).reduce(1, LongMath::saturatedMultiply);
  }

  public static long[] lengths(List<Dimension> dimensions) {
    return dimensions.stream().mapToLong(Dimension::length).toArray();
  }
}
