package dev.isinglass.sdk;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A SQL expression, as an implies hook sees and builds it: {@code lon.between(west, east)}.
 *
 * <p>Expressions mean what they mean in SQL: three-valued logic, IEEE float comparison, and the
 * usual widening between numbers. As in a body, every integer is a BIGINT and every float a DOUBLE.
 * Constants and bound parameters arrive as {@link Literal}s.
 *
 * <p>Later versions may add kinds of expression, so a switch over them needs a default.
 */
public sealed interface Expr {
  /**
   * A column, or an argument whose inside this model cannot show. A hook can only pass on the ones
   * it was given.
   *
   * @param id tells the opaque parts of one call apart
   * @param name for messages only
   * @param type the type of its values
   */
  record Column(int id, String name, SqlType type) implements Expr {
    @Override
    public String toString() {
      return name;
    }
  }

  /**
   * A constant.
   *
   * @param type its type
   * @param value in the type's Java class; null for NULL
   */
  record Literal(SqlType type, @Nullable Object value) implements Expr {
    /** Checks the value against the type. */
    public Literal {
      Objects.requireNonNull(type);
      value = value == null ? null : type.box(value);
    }

    @Override
    public String toString() {
      return Text.ofValue(value);
    }
  }

  /** A comparison of two values. */
  record Comparison(Comparison.Operator operator, Expr left, Expr right) implements Expr {
    /** The six comparisons. */
    public enum Operator {
      EQUAL("="),
      NOT_EQUAL("<>"),
      LESS("<"),
      LESS_OR_EQUAL("<="),
      GREATER(">"),
      GREATER_OR_EQUAL(">=");

      private final String symbol;

      Operator(String symbol) {
        this.symbol = symbol;
      }

      /** How SQL spells it. */
      public String symbol() {
        return symbol;
      }
    }

    /** Rejects a missing operator. */
    public Comparison {
      Objects.requireNonNull(operator);
    }

    @Override
    public String toString() {
      return left + " " + operator.symbol + " " + right;
    }
  }

  /** Arithmetic on two numbers. */
  record Arithmetic(Arithmetic.Operator operator, Expr left, Expr right) implements Expr {
    /** The four operations. */
    public enum Operator {
      ADD("+"),
      SUBTRACT("-"),
      MULTIPLY("*"),
      DIVIDE("/");

      private final String symbol;

      Operator(String symbol) {
        this.symbol = symbol;
      }

      /** How SQL spells it. */
      public String symbol() {
        return symbol;
      }
    }

    /** Rejects a missing operator. */
    public Arithmetic {
      Objects.requireNonNull(operator);
    }

    @Override
    public String toString() {
      return "(" + left + " " + operator.symbol + " " + right + ")";
    }
  }

  /** The AND of any number of conditions; true if there are none. */
  record And(List<Expr> operands) implements Expr {
    /** Copies the list. */
    public And {
      operands = List.copyOf(operands);
    }

    @Override
    public String toString() {
      return Text.list(operands, " AND ");
    }
  }

  /** The OR of any number of conditions; false if there are none. */
  record Or(List<Expr> operands) implements Expr {
    /** Copies the list. */
    public Or {
      operands = List.copyOf(operands);
    }

    @Override
    public String toString() {
      return Text.list(operands, " OR ");
    }
  }

  /** NOT. */
  record Not(Expr operand) implements Expr {
    @Override
    public String toString() {
      return "NOT (" + operand + ")";
    }
  }

  /** IS NULL. */
  record IsNull(Expr operand) implements Expr {
    @Override
    public String toString() {
      return "(" + operand + ") IS NULL";
    }
  }

  /** A call of a function by name. Build and recognise calls through {@link ImpliesContext}. */
  record Call(String name, List<Expr> arguments) implements Expr {
    /** Copies the list. */
    public Call {
      Objects.requireNonNull(name);
      arguments = List.copyOf(arguments);
    }

    @Override
    public String toString() {
      return name + Text.list(arguments, ", ");
    }
  }

  /** A column to hand to a hook in a test. */
  static Expr column(String name, SqlType type) {
    return new Column(name.hashCode(), name, type);
  }

  /** A DOUBLE constant. */
  static Expr literal(double value) {
    return new Literal(SqlType.DOUBLE, value);
  }

  /** A BIGINT constant. */
  static Expr literal(long value) {
    return new Literal(SqlType.BIGINT, value);
  }

  /** A BOOLEAN constant. */
  static Expr literal(boolean value) {
    return new Literal(SqlType.BOOLEAN, value);
  }

  /** A VARCHAR constant. */
  static Expr literal(String value) {
    return new Literal(SqlType.VARCHAR, value);
  }

  /** A constant of any type; null for NULL. */
  static Expr literal(SqlType type, @Nullable Object value) {
    return new Literal(type, value);
  }

  /** The AND of the conditions. */
  static Expr allOf(Expr... conditions) {
    return new And(List.of(conditions));
  }

  /** The OR of the conditions. */
  static Expr anyOf(Expr... conditions) {
    return new Or(List.of(conditions));
  }

  /** The direct parts of this expression. */
  @SuppressWarnings("IfChainToSwitch") // Java 17 cannot switch on types.
  default List<Expr> children() {
    if (this instanceof Comparison comparison) {
      return List.of(comparison.left(), comparison.right());
    } else if (this instanceof Arithmetic arithmetic) {
      return List.of(arithmetic.left(), arithmetic.right());
    } else if (this instanceof And and) {
      return and.operands();
    } else if (this instanceof Or or) {
      return or.operands();
    } else if (this instanceof Not not) {
      return List.of(not.operand());
    } else if (this instanceof IsNull test) {
      return List.of(test.operand());
    }
    return this instanceof Call call ? call.arguments() : List.of();
  }

  /** The value, if this is a constant of that Java class and not NULL. */
  default <T> Optional<T> constant(Class<T> javaClass) {
    return this instanceof Literal literal && javaClass.isInstance(literal.value())
        ? Optional.ofNullable(javaClass.cast(literal.value()))
        : Optional.empty();
  }

  /** The value, if this is a numeric constant and not NULL. */
  default OptionalDouble asDouble() {
    return constant(Number.class).stream().mapToDouble(Number::doubleValue).findAny();
  }

  /** {@code this = other}. */
  default Expr equalTo(Expr other) {
    return new Comparison(Comparison.Operator.EQUAL, this, other);
  }

  /** {@code this <> other}. */
  default Expr notEqualTo(Expr other) {
    return new Comparison(Comparison.Operator.NOT_EQUAL, this, other);
  }

  /** {@code this < other}. */
  default Expr lessThan(Expr other) {
    return new Comparison(Comparison.Operator.LESS, this, other);
  }

  /** {@code this <= other}. */
  default Expr atMost(Expr other) {
    return new Comparison(Comparison.Operator.LESS_OR_EQUAL, this, other);
  }

  /** {@code this > other}. */
  default Expr greaterThan(Expr other) {
    return new Comparison(Comparison.Operator.GREATER, this, other);
  }

  /** {@code this >= other}. */
  default Expr atLeast(Expr other) {
    return new Comparison(Comparison.Operator.GREATER_OR_EQUAL, this, other);
  }

  /** {@code this >= low AND this <= high}. */
  default Expr between(Expr low, Expr high) {
    return allOf(atLeast(low), atMost(high));
  }

  /** {@code this AND other}. */
  default Expr and(Expr other) {
    return allOf(this, other);
  }

  /** {@code this OR other}. */
  default Expr or(Expr other) {
    return anyOf(this, other);
  }

  /** {@code NOT this}. */
  default Expr not() {
    return new Not(this);
  }

  /** {@code this IS NULL}. */
  default Expr isNull() {
    return new IsNull(this);
  }

  /** {@code this + other}. */
  default Expr add(Expr other) {
    return new Arithmetic(Arithmetic.Operator.ADD, this, other);
  }

  /** {@code this - other}. */
  default Expr subtract(Expr other) {
    return new Arithmetic(Arithmetic.Operator.SUBTRACT, this, other);
  }

  /** {@code this * other}. */
  default Expr multiply(Expr other) {
    return new Arithmetic(Arithmetic.Operator.MULTIPLY, this, other);
  }

  /** {@code this / other}. */
  default Expr divide(Expr other) {
    return new Arithmetic(Arithmetic.Operator.DIVIDE, this, other);
  }
}
