package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.Symbol.Boxed;
import dev.isinglass.plugin.derive.Symbol.Either;
import dev.isinglass.plugin.derive.Symbol.Existing;
import dev.isinglass.plugin.derive.Symbol.Marker;
import dev.isinglass.plugin.derive.Symbol.OptionalOf;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One row of unknown arguments, as the SDK shows it to a body. A batch body is run on a batch of
/// this row alone, since an immutable function's result does not depend on the other rows.
final class SymbolicRow {
  private static final String RESULT = "result";

  private final Terms terms;
  private final SymbolicObjects objects;
  private final ScalarFunction function;
  private final int count;

  /// For each argument, whether the query gives it as a constant.
  private final Map<Integer, Term> constant = new HashMap<>();

  SymbolicRow(Terms terms, SymbolicObjects objects, ScalarFunction function, int count) {
    this.terms = terms;
    this.objects = objects;
    this.function = function;
    this.count = count;
  }

  /// Whether a type's values are terms.
  static boolean isPrimitive(SqlType type) {
    return type.isFloat() || type.isInteger() || type == SqlType.BOOLEAN;
  }

  /// Undefined where the argument is NULL.
  Term value(int position) {
    return terms.leaf(TermOperation.ARGUMENT, function.argumentType(position).isFloat(), position);
  }

  /// The leaf that says whether the argument is NULL.
  Term nullness(int position) {
    return terms.leaf(TermOperation.ARGUMENT_IS_NULL, false, position);
  }

  /// The argument in its Java class, or null.
  Symbol boxed(int position) {
    SqlType type = function.argumentType(position);
    Boxed box = new Boxed(type.javaClass(), value(position));
    return function.isCalledOnNull() ? new Either(nullness(position), Marker.NULL, box) : box;
  }

  void clearResult(Branch branch) {
    branch.write(Marker.WRITER, RESULT, Marker.NOTHING);
  }

  /// [Marker#NOTHING] where no result was written.
  Symbol result(Branch branch) {
    return branch.read(Marker.WRITER, RESULT);
  }

  /// A method of `ColumnView`.
  @Nullable Symbol read(Branch branch, String method, int position, List<Symbol> arguments) {
    Term isNull =
        function.isCalledOnNull() ? branch.refine(nullness(position)) : terms.truth(false);
    if (method.equals("mayHaveNulls")) {
      return terms.or(isNull, terms.anyTruth());
    }
    requireThisRow(branch, arguments);
    if (method.equals("isNull")) {
      return isNull;
    }
    if (method.equals("get")) {
      return boxed(position);
    }
    SqlType type = function.argumentType(position);
    if (!method.equals("get" + type.javaClass().getSimpleName())) {
      return null;
    }
    // Under a NULL there may be anything.
    return terms.select(isNull, terms.anyValue(type.isFloat()), value(position));
  }

  /// A method of `ColumnWriter`.
  @Nullable Symbol write(Branch branch, String method, List<Symbol> arguments) {
    requireThisRow(branch, arguments);
    Class<?> box = function.returnType().javaClass();
    Symbol value = arguments.getLast();
    if (method.equals("setNull")) {
      value = Marker.NULL;
    } else if (method.equals("set" + box.getSimpleName())) {
      value = new Boxed(box, branch.number(value));
    } else if (!method.equals("set")) {
      return null;
    }
    // Writing a row twice fails the query.
    branch.overChoices(
        result(branch),
        (part, earlier) -> {
          if (earlier != Marker.NOTHING) {
            throw part.thrown();
          }
          return earlier;
        });
    branch.write(Marker.WRITER, RESULT, value);
    return Marker.NOTHING;
  }

  /// A method of `Constants`. The formula covers both answers to whether an argument is constant.
  @Nullable Symbol constant(Branch branch, String method, List<Symbol> arguments) {
    if (method.equals("size")) {
      return terms.whole(count);
    }
    if (!method.equals("get") || !(arguments.getLast() instanceof Existing(Class<?> type))) {
      return null;
    }
    Symbol value =
        objects.lookUp(
            branch,
            branch.number(arguments.getFirst()),
            count,
            position ->
                new Either(
                    constant.computeIfAbsent(position, _ -> terms.anyTruth()),
                    boxed(position),
                    Marker.NULL));
    objects.requireType(branch, value, type);
    return new OptionalOf(value);
  }

  private static void requireThisRow(Branch branch, List<Symbol> arguments) {
    if (arguments.isEmpty() || !branch.number(arguments.getFirst()).isWhole(0)) {
      throw new Underivable("uses another row than the one at hand");
    }
  }
}
