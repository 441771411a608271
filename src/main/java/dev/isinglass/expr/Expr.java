package dev.isinglass.expr;

import dev.isinglass.column.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A scalar expression after coercion: every conversion is an explicit [Builtin#CAST].
public sealed interface Expr {
  Literal TRUE = new Literal(true, DataType.BOOLEAN);
  Literal FALSE = new Literal(false, DataType.BOOLEAN);

  DataType type();

  // No method has a default: that would make initialising a record wait for this interface, which
  // waits for Literal, and two threads could deadlock.
  List<Expr> args();

  /// The same call on other arguments.
  Expr withArgs(List<Expr> args);

  /// A column of the input, by position.
  record Column(int index, DataType type) implements Expr {
    @Override
    public List<Expr> args() {
      return List.of();
    }

    @Override
    public Expr withArgs(List<Expr> args) {
      return this;
    }
  }

  /// A column of a logical plan, by a number that is unique in its query. No operator meets one:
  /// lowering puts a [Column] in its place.
  record Variable(int number, DataType type) implements Expr {
    @Override
    public List<Expr> args() {
      return List.of();
    }

    @Override
    public Expr withArgs(List<Expr> args) {
      return this;
    }
  }

  /// A constant, boxed as [dev.isinglass.column.Kind] says; a decimal has its type's scale.
  record Literal(@Nullable Object value, DataType type) implements Expr {
    @Override
    public List<Expr> args() {
      return List.of();
    }

    @Override
    public Expr withArgs(List<Expr> args) {
      return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Literal that
          && type.equals(that.type)
          && Objects.deepEquals(value, that.value);
    }

    @Override
    public int hashCode() {
      return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
    }
  }

  /// A call of an operator, a built-in function or a plugin's.
  record Call(Callee function, List<Expr> args, DataType type) implements Expr {
    public Call {
      args = List.copyOf(args);
    }

    @Override
    public Expr withArgs(List<Expr> args) {
      return new Call(function, args, type);
    }
  }
}
