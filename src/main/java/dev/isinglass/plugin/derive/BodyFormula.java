package dev.isinglass.plugin.derive;

import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// What a body gives, for calls with one number of arguments, asked and answered in [Interval]s.
final class BodyFormula {
  /// Steps in the flat program, each some nanoseconds of every question.
  private static final int LARGEST = 10_000;

  private final Formula formula;
  private final SqlType type;
  private final ArraySnapshots arrays;
  private final int count;
  private final int result;
  private final int resultIsNull;
  private final int throwing;

  BodyFormula(
      ScalarFunction function,
      Term result,
      Term resultIsNull,
      Term throwing,
      List<Term> arguments,
      List<Term> argumentsAreNull,
      ArraySnapshots arrays) {
    List<Term> roots = new ArrayList<>(arguments);
    roots.addAll(argumentsAreNull);
    roots.addAll(List.of(result, resultIsNull, throwing));
    formula = new Formula(roots);
    if (formula.size() > LARGEST) {
      throw new Underivable("is a formula of more than " + LARGEST + " operations");
    }
    type = function.returnType();
    count = arguments.size();
    this.arrays = arrays;
    this.result = formula.register(2 * count);
    this.resultIsNull = formula.register(2 * count + 1);
    this.throwing = formula.register(2 * count + 2);
  }

  int size() {
    return formula.size();
  }

  /// Whether the body still computes what it did when it was read.
  boolean isCurrent() {
    return arrays.unchanged();
  }

  /// A call that throws counts as giving NULL. If every call does there is no answer, so that the
  /// rows are read and the query fails.
  Optional<Interval> bounds(List<Interval> arguments) {
    RangeRegisters ranges = load(arguments);
    formula.run(ranges);
    if (!ranges.mayBeFalse(throwing)) {
      return Optional.empty();
    }
    boolean nulls = ranges.mayBeTrue(resultIsNull);
    Interval values = results(ranges);
    return values.isEmpty() && !nulls
        ? Optional.empty()
        : Optional.of(values.withNull(nulls || ranges.mayBeTrue(throwing)));
  }

  RangeRegisters load(List<Interval> arguments) {
    RangeRegisters ranges = formula.newRegisters();
    for (int position = 0; position < count; position++) {
      set(ranges, position, arguments.get(position));
    }
    return ranges;
  }

  void set(RangeRegisters ranges, int position, Interval argument) {
    int register = formula.register(position);
    if (argument.type() == SqlType.DOUBLE) {
      if (argument.hasValues()) {
        ranges.setReals(register, argument.lowDouble(), argument.highDouble(), argument.mayBeNaN());
      } else {
        ranges.setNoReals(register, argument.mayBeNaN());
      }
    } else if (argument.type() == SqlType.BOOLEAN) {
      ranges.setTruth(register, argument.mayBeTrue(), argument.mayBeFalse());
    } else if (argument.hasValues()) {
      ranges.setWholes(register, argument.lowLong(), argument.highLong());
    } else {
      ranges.setNoWholes(register);
    }
    ranges.setTruth(
        formula.register(count + position),
        argument.mayBeNull(),
        argument.hasValues() || argument.mayBeNaN());
  }

  /// Whether no such call throws or gives one of the wanted values.
  boolean excludes(RangeRegisters ranges, Interval wanted) {
    formula.run(ranges);
    return !ranges.mayBeTrue(throwing) && results(ranges).intersect(wanted).isEmpty();
  }

  private Interval results(RangeRegisters ranges) {
    if (type.isFloat()) {
      return ranges.hasReals(result)
          ? Interval.of(ranges.low(result), ranges.high(result), false, ranges.mayBeNaN(result))
          : Interval.empty(type).withNaN(ranges.mayBeNaN(result));
    }
    if (type == SqlType.BOOLEAN) {
      return Interval.ofBoolean(ranges.mayBeTrue(result), ranges.mayBeFalse(result), false);
    }
    return ranges.hasWholes(result)
        ? Interval.of(ranges.least(result), ranges.greatest(result), false)
        : Interval.empty(type);
  }
}
