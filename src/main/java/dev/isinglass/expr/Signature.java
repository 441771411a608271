package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import java.util.List;
import java.util.stream.IntStream;

/// The types to which a call's arguments are converted, and the type of its result.
public record Signature(List<DataType> arguments, DataType result) {
  public Signature {
    arguments = List.copyOf(arguments);
  }

  public static Signature of(DataType result, DataType... arguments) {
    return new Signature(List.of(arguments), result);
  }

  /// The arguments in this signature's types.
  public List<Expr> coerce(List<Expr> uncoerced) {
    return IntStream.range(0, uncoerced.size())
        .mapToObj(i -> Coercion.cast(uncoerced.get(i), arguments.get(i)))
        .toList();
  }
}
