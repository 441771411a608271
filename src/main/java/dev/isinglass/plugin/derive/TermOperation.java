package dev.isinglass.plugin.derive;

/// What a [Term] computes. A *real* is a double, or a float widened to one; a *whole* is a long,
/// or anything narrower widened to one; a truth value is the whole 0 or 1.
enum TermOperation {
  // Leaves. The tag is the value's bits, the argument's position, or a serial number.
  CONSTANT,
  ARGUMENT,
  ARGUMENT_IS_NULL,
  ANY_VALUE,
  ANY_TRUTH,

  /// The second operand if the first is true, else the third. The one left out may be undefined.
  SELECT,
  NOT,

  // Of two reals or two wholes.
  LESS,
  AT_MOST,
  EQUAL,
  /// The first operand, on a path where it is known to lie under the second. See the tags below.
  BELOW,
  ABOVE,
  MINIMUM,
  MAXIMUM,
  ABSOLUTE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER,

  // Of reals.
  NEGATE,
  IS_NAN,
  /// The tag names a [Curve].
  CURVE,
  SINE,
  COSINE,
  TANGENT,
  POWER,
  ARCTANGENT,
  HYPOTENUSE,
  FUSED_MULTIPLY_ADD,
  /// The first operand, which is known to differ from the second by no more than the third.
  NEAR,
  TRUNCATE,
  ROUND,

  // Of wholes.
  FLOOR_DIVIDE,
  FLOOR_MODULO,
  /// Keeps as many low bits as the tag says, with their sign.
  NARROW,
  POWER_OF_TWO,
  SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  TO_DOUBLE,
  TO_FLOAT;

  /// For BELOW and ABOVE: the operands are not equal.
  static final long STRICTLY = 1;

  /// For BELOW and ABOVE: or else one of the operands is NaN, as after a comparison that failed.
  static final long UNLESS_NAN = 2;

  /// For ADD, SUBTRACT and MULTIPLY of wholes, which otherwise wrap: undefined on overflow.
  static final long EXACT = 1;

  /// For the same three: the truth of "it overflows".
  static final long OVERFLOWS = 2;
}
