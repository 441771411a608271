package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.Symbol.ArgumentView;
import dev.isinglass.plugin.derive.Symbol.Boxed;
import dev.isinglass.plugin.derive.Symbol.Closure;
import dev.isinglass.plugin.derive.Symbol.Created;
import dev.isinglass.plugin.derive.Symbol.Either;
import dev.isinglass.plugin.derive.Symbol.Existing;
import dev.isinglass.plugin.derive.Symbol.Marker;
import dev.isinglass.plugin.derive.Symbol.OptionalOf;
import dev.isinglass.plugin.derive.Symbol.Sequence;
import dev.isinglass.sdk.ColumnView;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Objects, fields and arrays. A body may change what it has made itself. Of what was there before
/// it may only read, and only final fields and arrays.
final class SymbolicObjects {
  private final SymbolicRun run;
  private final Terms terms;
  private final JavaArithmetic arithmetic;

  SymbolicObjects(SymbolicRun run) {
    this.run = run;
    terms = run.terms();
    arithmetic = new JavaArithmetic(terms);
  }

  /// @param declared if primitive, the value is taken out of its box
  Symbol symbolOf(@Nullable Object value, Class<?> declared) {
    if (value == null) {
      return Marker.NULL;
    }
    if (!isBox(value.getClass())) {
      return new Existing(value);
    }
    Term number =
        switch (value) {
          case Double _, Float _ -> terms.real(((Number) value).doubleValue());
          case Boolean truth -> terms.truth(truth);
          case Character letter -> terms.whole(letter);
          default -> terms.whole(((Number) value).longValue());
        };
    return declared.isPrimitive() ? number : new Boxed(value.getClass(), number);
  }

  static boolean isBox(Class<?> type) {
    return MethodType.methodType(type).hasWrappers();
  }

  Created newObject(Branch branch, Class<?> type) {
    if (!run.code().owns(type)) {
      throw new Underivable("makes a new " + type.getSimpleName());
    }
    Created object = run.create(type, 0);
    for (Class<?> part = type; part != null && run.code().owns(part); part = part.getSuperclass()) {
      for (Field field : part.getDeclaredFields()) {
        branch.write(object, field, zero(field.getType()));
      }
    }
    return object;
  }

  Created newArray(Branch branch, Class<?> type, List<Term> lengths) {
    if (!lengths.getFirst().isConstant()) {
      throw new Underivable("makes an array whose length depends on the arguments");
    }
    if (lengths.stream().anyMatch(length -> length.isConstant() && length.tag() < 0)) {
      throw branch.thrown();
    }
    Class<?> element = type.componentType();
    List<Term> inner = lengths.subList(1, lengths.size());
    return arrayOf(
        branch,
        type,
        (int) lengths.getFirst().tag(),
        _ -> inner.isEmpty() ? zero(element) : newArray(branch, element, inner));
  }

  Created arrayOf(Branch branch, Class<?> type, int length, IntFunction<Symbol> elements) {
    Created array = run.create(type, length);
    for (int index = 0; index < length; index++) {
      branch.write(array, index, elements.apply(index));
    }
    return array;
  }

  Created copyOfArray(Branch branch, Symbol array) {
    return arrayOf(branch, typeOf(array), lengthOf(array), index -> at(branch, array, index));
  }

  Symbol length(Branch branch, Symbol reference) {
    return branch.dereference(reference, (_, array) -> terms.whole(lengthOf(array)));
  }

  Symbol element(Branch branch, Symbol reference, Term index) {
    return branch.dereference(
        reference,
        (part, array) -> lookUp(part, index, lengthOf(array), place -> at(part, array, place)));
  }

  /// The element at an index that may depend on the arguments, on a branch that throws if there is
  /// none.
  Symbol lookUp(Branch branch, Term index, int length, IntFunction<Symbol> elements) {
    if (length == 0) {
      throw branch.thrown();
    }
    Term valid = arithmetic.requireBetween(branch, index, 0, length - 1);
    return valid.isConstant()
        ? elements.apply((int) valid.tag())
        : bisect(branch, valid, 0, length, elements);
  }

  void setElement(Branch branch, Symbol reference, Term index, Symbol value) {
    branch.dereference(
        reference,
        (part, target) -> {
          if (!(target instanceof Created array)) {
            throw new Underivable("writes to an array that outlives the call");
          }
          Term valid = arithmetic.requireBetween(part, index, 0, array.length() - 1);
          if (!array.type().componentType().isPrimitive()) {
            requireType(part, value, array.type().componentType());
          }
          if (valid.isConstant()) {
            part.write(array, (int) valid.tag(), value);
          } else {
            for (int place = 0; place < array.length(); place++) {
              Term here = terms.equal(valid, terms.whole(place));
              part.write(array, place, part.choose(here, value, part.read(array, place)));
            }
          }
          return Marker.NOTHING;
        });
  }

  Symbol field(Branch branch, Symbol reference, Field field) {
    return branch.dereference(
        reference,
        (part, owner) ->
            owner instanceof Existing(Object object)
                ? finalField(object, field)
                : part.read(owner, field));
  }

  /// @param owner null for a static field
  Symbol finalField(@Nullable Object owner, Field field) {
    if (!Modifier.isFinal(field.getModifiers())) {
      throw new Underivable("reads the field " + nameOf(field) + ", which is not final");
    }
    try {
      field.trySetAccessible();
      return symbolOf(field.get(owner), field.getType());
    } catch (IllegalAccessException closed) {
      throw new Underivable("reads the field " + nameOf(field) + ", which is not the plugin's");
    }
  }

  void setField(Branch branch, Symbol reference, Field field, Symbol value) {
    branch.dereference(
        reference,
        (part, owner) -> {
          if (!(owner instanceof Created)) {
            throw writes(field);
          }
          part.write(owner, field, value);
          return Marker.NOTHING;
        });
  }

  static Underivable writes(Field field) {
    return new Underivable("writes to the field " + nameOf(field));
  }

  /// Whether two references are one.
  Term same(Symbol left, Symbol right) {
    return test(
        left,
        first ->
            test(
                right,
                second ->
                    hasIdentity(first) || hasIdentity(second)
                        ? terms.truth(first.equals(second))
                        : terms.anyTruth()));
  }

  Term isInstance(Symbol reference, Class<?> type) {
    return test(
        reference,
        object -> {
          if (object == Marker.NULL || type.isAssignableFrom(typeOf(object))) {
            return terms.truth(object != Marker.NULL);
          }
          // Of the others, only an interface is known.
          return hasIdentity(object) || object instanceof Boxed
              ? terms.truth(false)
              : terms.anyTruth();
        });
  }

  /// A cast.
  void requireType(Branch branch, Symbol reference, Class<?> type) {
    branch.require(
        test(
            reference,
            object -> object == Marker.NULL ? terms.truth(true) : isInstance(object, type)));
  }

  static Class<?> typeOf(Symbol object) {
    return switch (object) {
      case Existing existing -> existing.object().getClass();
      case Created created -> created.type();
      case Boxed boxed -> boxed.type();
      case Closure closure -> closure.site().type();
      case Sequence _ -> List.class;
      case OptionalOf _ -> Optional.class;
      case ArgumentView _ -> ColumnView.class;
      default -> Object.class;
    };
  }

  /// Two equal boxes may or may not be one object, and so for whatever else is kept by its value.
  private static boolean hasIdentity(Symbol object) {
    return object == Marker.NULL || object instanceof Existing || object instanceof Created;
  }

  private Term test(Symbol reference, Function<Symbol, Term> question) {
    run.spend(1);
    return reference instanceof Either(Term condition, Symbol ifTrue, Symbol ifFalse)
        ? terms.select(condition, test(ifTrue, question), test(ifFalse, question))
        : question.apply(reference);
  }

  private Symbol bisect(Branch branch, Term index, int from, int to, IntFunction<Symbol> elements) {
    run.spend(1);
    int middle = (from + to) >>> 1;
    return middle == from
        ? elements.apply(from)
        : branch.choose(
            terms.of(TermOperation.LESS, index, terms.whole(middle)),
            bisect(branch, index, from, middle, elements),
            bisect(branch, index, middle, to, elements));
  }

  private Symbol at(Branch branch, Symbol array, int index) {
    return array instanceof Existing(Object object)
        ? symbolOf(Array.get(run.arrays().copyOf(object), index), typeOf(array).componentType())
        : branch.read(array, index);
  }

  private static int lengthOf(Symbol array) {
    return array instanceof Existing(Object object)
        ? Array.getLength(object)
        : ((Created) array).length();
  }

  private Symbol zero(Class<?> type) {
    if (type == double.class || type == float.class) {
      return terms.real(0);
    }
    return type.isPrimitive() ? terms.whole(0) : Marker.NULL;
  }

  private static String nameOf(Field field) {
    return field.getDeclaringClass().getSimpleName() + "." + field.getName();
  }
}
