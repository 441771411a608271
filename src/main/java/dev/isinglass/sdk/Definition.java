package dev.isinglass.sdk;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an author has declared of a function, and the checks that it agrees with itself. A builder
 * fills one in; a function holds a copy that never changes.
 */
final class Definition {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");

  String name;
  List<String> aliases = List.of();
  String description = "";
  List<SqlType> argumentTypes = List.of();
  List<String> argumentNames = List.of();
  boolean varargs;
  @Nullable SqlType returnType;
  int precision = 38;
  int scale = 9;
  Volatility volatility = Volatility.IMMUTABLE;
  boolean calledOnNull;
  double absoluteTolerance;
  double relativeTolerance;
  final Map<Integer, Interval> validRanges = new HashMap<>();
  final List<List<@Nullable Object>> samples = new ArrayList<>();

  /** 1 for an increasing function, -1 for a decreasing one, and 0 for any other. */
  int direction;

  @Nullable ImpliesHook implies;
  @Nullable BoundsHook bounds;
  @Nullable PropagateHook propagate;
  @Nullable Function<Constants, BatchBody> preparation;
  @Nullable WrittenBody written;
  boolean bodyMayReturnNull;

  Definition(String name) {
    this.name = checkName(name);
  }

  Definition(Definition other) {
    name = other.name;
    aliases = other.aliases;
    description = other.description;
    argumentTypes = other.argumentTypes;
    argumentNames = other.argumentNames;
    varargs = other.varargs;
    returnType = other.returnType;
    precision = other.precision;
    scale = other.scale;
    volatility = other.volatility;
    calledOnNull = other.calledOnNull;
    absoluteTolerance = other.absoluteTolerance;
    relativeTolerance = other.relativeTolerance;
    validRanges.putAll(other.validRanges);
    samples.addAll(other.samples);
    direction = other.direction;
    implies = other.implies;
    bounds = other.bounds;
    propagate = other.propagate;
    preparation = other.preparation;
    written = other.written;
    bodyMayReturnNull = other.bodyMayReturnNull;
  }

  static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a name: use up to 128 letters, digits and underscores");
    }
    return name;
  }

  /** A checked copy, whose valid ranges have the types of their arguments. */
  Definition completed() {
    int count = argumentTypes.size();
    SqlType result = declaredReturnType();
    check(preparation != null, "it has no body");
    check(!varargs || count > 0, "varargs needs an argument to repeat");
    check(
        argumentNames.isEmpty() || argumentNames.size() == count,
        "it needs one name for each argument type");
    check(
        direction == 0 || (count == 1 && !varargs),
        "only a function of one argument can be increasing or decreasing");
    check(result.isFloat() || !hasTolerance(), "only a REAL or DOUBLE result has a tolerance");
    Definition copy = new Definition(this);
    copy.validRanges.replaceAll(
        (index, range) -> {
          check(index >= 0 && index < count, "a valid range is for no argument");
          return IntervalCasts.align(range, argumentTypes.get(index).widest());
        });
    return copy;
  }

  /**
   * Takes a body over primitive values.
   *
   * @param count how many arguments it takes; negative for any number
   */
  void setPrimitiveBody(int count, SqlType argument, SqlType result, BatchBody body) {
    check(!calledOnNull, "a primitive body cannot see NULL; use ofRow or ofBatch");
    check(
        count < 0 || (argumentTypes.size() == count && !varargs),
        "the body takes " + count + " argument(s), but args() declares " + argumentTypes);
    check(
        argumentTypes.stream().allMatch(type -> type.widest() == argument),
        "the body takes " + argument + ", but args() declares " + argumentTypes);
    check(
        declaredReturnType().widest() == result,
        "the body gives " + result + ", but returns() declares " + returnType);
    preparation = constants -> body;
    bodyMayReturnNull = false;
  }

  SqlType declaredReturnType() {
    check(returnType != null, "it has no return type; call returns()");
    return Objects.requireNonNull(returnType);
  }

  void check(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException("Function " + name + ": " + problem);
    }
  }

  /** Which declaration a call's argument has, counting through repeats. */
  int declaredIndex(int index) {
    return varargs ? Math.min(index, argumentTypes.size() - 1) : index;
  }

  /** Null if the argument has none. NULL is always valid. */
  @Nullable Interval validRange(int index) {
    Interval range = validRanges.get(declaredIndex(index));
    return range == null ? null : range.withNull(true);
  }

  boolean hasTolerance() {
    return absoluteTolerance > 0 || relativeTolerance > 0;
  }

  Interval tolerate(Interval floats) {
    return floats.widen(absoluteTolerance, relativeTolerance);
  }
}
