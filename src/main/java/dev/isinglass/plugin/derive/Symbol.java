package dev.isinglass.plugin.derive;

import java.lang.constant.MethodTypeDesc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a variable, a field or a place on the stack holds while a body runs on symbols.
sealed interface Symbol
    permits Term,
        Symbol.Marker,
        Symbol.Compared,
        Symbol.Boxed,
        Symbol.Existing,
        Symbol.Created,
        Symbol.Closure,
        Symbol.Either,
        Symbol.Sequence,
        Symbol.OptionalOf,
        Symbol.ArgumentView {
  enum Marker implements Symbol {
    NULL,
    /// The second half of a long or a double, a variable out of scope, or the result of `void`.
    NOTHING,
    /// The SDK's `ColumnWriter`.
    WRITER,
    /// The SDK's `Constants`.
    CONSTANTS
  }

  /// What `lcmp`, `dcmpl` and their kin give to the jump that follows them.
  record Compared(Term left, Term right, boolean nanIsGreater) implements Symbol {}

  /// A `Double`, `Long`, `Boolean` and so on.
  record Boxed(Class<?> type, Term value) implements Symbol {}

  /// An object that was there before the call. It is only ever read.
  @SuppressWarnings("ReferenceEquality") // The body tells equal objects apart, and so must this.
  record Existing(Object object) implements Symbol {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Existing(Object that) && that == object;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(object);
    }
  }

  /// An object or array that the call made. Its contents are in each [Branch].
  ///
  /// @param length of an array
  record Created(int serial, Class<?> type, int length) implements Symbol {}

  /// A lambda or a method reference.
  record Closure(Site site, List<Symbol> captured) implements Symbol {
    /// @param type the functional interface, with the name and the erased type of its method
    record Site(Class<?> type, String name, MethodTypeDesc descriptor, MethodReference target) {}
  }

  /// One of two references.
  @SuppressWarnings("ReferenceEquality")
  record Either(Term condition, Symbol ifTrue, Symbol ifFalse) implements Symbol {
    // Choices share their parts, so comparing them by structure could take exponential time.
    @Override
    public boolean equals(@Nullable Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(this);
    }
  }

  /// A `List` that does not change.
  record Sequence(List<Symbol> elements) implements Symbol {}

  /// An `Optional`, which is empty if it holds [Marker#NULL].
  record OptionalOf(Symbol value) implements Symbol {}

  /// The SDK's `ColumnView` of one argument.
  record ArgumentView(int position) implements Symbol {}
}
