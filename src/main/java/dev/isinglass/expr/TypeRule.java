package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the signature for some arguments, or null if they do not fit.
@FunctionalInterface
public interface TypeRule {
  @Nullable Signature match(List<Expr> args);

  /// Exactly these parameters.
  static TypeRule fixed(DataType result, DataType... parameters) {
    return optional(parameters.length, result, parameters);
  }

  /// These parameters, of which all but the first `required` may be left out.
  static TypeRule optional(int required, DataType result, DataType... parameters) {
    return args ->
        args.size() < required || args.size() > parameters.length
            ? null
            : accepting(args, result, Arrays.copyOf(parameters, args.size()));
  }

  /// The signature, if each argument converts implicitly.
  static @Nullable Signature accepting(List<Expr> args, DataType result, DataType... parameters) {
    for (int i = 0; i < parameters.length; i++) {
      if (!Coercion.accepts(parameters[i], args.get(i))) {
        return null;
      }
    }
    return Signature.of(result, parameters);
  }

  static Signature uniform(List<Expr> args, DataType each, DataType result) {
    return new Signature(Collections.nCopies(args.size(), each), result);
  }

  /// The arguments as they are.
  static Signature unchanged(List<Expr> args, DataType result) {
    return new Signature(args.stream().map(Expr::type).toList(), result);
  }

  default TypeRule or(TypeRule other) {
    return args -> {
      Signature first = match(args);
      return first != null ? first : other.match(args);
    };
  }

  static TypeRule arity(int count, TypeRule rule) {
    return arity(count, count, rule);
  }

  static TypeRule arity(int least, int most, TypeRule rule) {
    return args -> args.size() < least || args.size() > most ? null : rule.match(args);
  }

  static TypeRule atLeast(int least, TypeRule rule) {
    return arity(least, Integer.MAX_VALUE, rule);
  }
}
