package dev.isinglass.plugin.derive;

import java.util.List;

/// A number that depends on the arguments. [Terms] makes each distinct one once, so identity is
/// equality. A term may be undefined for arguments that never reach the code that made it.
final class Term implements Symbol {
  private final int number;
  private final TermOperation operation;
  private final boolean real;
  private final long tag;
  private final List<Term> operands;
  private final Term base;
  private final boolean truth;

  Term(int number, TermOperation operation, boolean real, long tag, List<Term> operands) {
    this.number = number;
    this.operation = operation;
    this.real = real;
    this.tag = tag;
    this.operands = operands;
    base = is(TermOperation.BELOW) || is(TermOperation.ABOVE) ? operand(0).base : this;
    truth =
        switch (operation) {
          case ARGUMENT_IS_NULL, ANY_TRUTH, NOT, LESS, AT_MOST, EQUAL, IS_NAN -> true;
          case CONSTANT -> !real && (tag == 0 || tag == 1);
          case SELECT -> operand(1).truth && operand(2).truth;
          case ADD, SUBTRACT, MULTIPLY -> tag == TermOperation.OVERFLOWS;
          default -> false;
        };
  }

  /// Above the numbers of its operands.
  int number() {
    return number;
  }

  TermOperation operation() {
    return operation;
  }

  boolean is(TermOperation kind) {
    return operation == kind;
  }

  boolean isReal() {
    return real;
  }

  /// Whether it is known to be 0 or 1.
  boolean isTruth() {
    return truth;
  }

  boolean isConstant() {
    return is(TermOperation.CONSTANT);
  }

  boolean isWhole(long value) {
    return isConstant() && !real && tag == value;
  }

  long tag() {
    return tag;
  }

  /// The value of a real constant.
  double realValue() {
    return Double.longBitsToDouble(tag);
  }

  List<Term> operands() {
    return operands;
  }

  Term operand(int index) {
    return operands.get(index);
  }

  /// The same value, without what some path knows of it.
  Term base() {
    return base;
  }
}
