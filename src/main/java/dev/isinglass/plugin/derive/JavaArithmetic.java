package dev.isinglass.plugin.derive;

import static dev.isinglass.plugin.derive.TermOperation.ADD;
import static dev.isinglass.plugin.derive.TermOperation.AT_MOST;
import static dev.isinglass.plugin.derive.TermOperation.BIT_AND;
import static dev.isinglass.plugin.derive.TermOperation.BIT_OR;
import static dev.isinglass.plugin.derive.TermOperation.BIT_XOR;
import static dev.isinglass.plugin.derive.TermOperation.DIVIDE;
import static dev.isinglass.plugin.derive.TermOperation.FLOOR_MODULO;
import static dev.isinglass.plugin.derive.TermOperation.MAXIMUM;
import static dev.isinglass.plugin.derive.TermOperation.MINIMUM;
import static dev.isinglass.plugin.derive.TermOperation.MULTIPLY;
import static dev.isinglass.plugin.derive.TermOperation.NARROW;
import static dev.isinglass.plugin.derive.TermOperation.NEGATE;
import static dev.isinglass.plugin.derive.TermOperation.POWER_OF_TWO;
import static dev.isinglass.plugin.derive.TermOperation.REMAINDER;
import static dev.isinglass.plugin.derive.TermOperation.SHIFT_RIGHT;
import static dev.isinglass.plugin.derive.TermOperation.SHIFT_RIGHT_UNSIGNED;
import static dev.isinglass.plugin.derive.TermOperation.SUBTRACT;
import static dev.isinglass.plugin.derive.TermOperation.TO_DOUBLE;
import static dev.isinglass.plugin.derive.TermOperation.TO_FLOAT;
import static dev.isinglass.plugin.derive.TermOperation.TRUNCATE;

import dev.isinglass.plugin.derive.Symbol.Compared;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;

/// Java's operators and conversions as terms. An int is computed as a long and then narrowed. A
/// float is computed as a double and then rounded, which for these operators gives the same bits.
final class JavaArithmetic {
  private final Terms terms;
  private final Identities identities;

  JavaArithmetic(Terms terms) {
    this.terms = terms;
    identities = new Identities(terms);
  }

  void execute(Branch branch, Opcode opcode, TypeKind kind) {
    switch (opcode) {
      case INEG, LNEG ->
          branch.push(kind, fit(kind, terms.of(SUBTRACT, terms.whole(0), branch.popNumber(kind))));
      case FNEG, DNEG -> branch.push(kind, terms.of(NEGATE, branch.popNumber(kind)));
      case ISHL, LSHL, ISHR, LSHR, IUSHR, LUSHR -> {
        Term places = and(branch.popNumber(TypeKind.INT), terms.whole(32L * kind.slotSize() - 1));
        branch.push(kind, fit(kind, shift(opcode, branch.popNumber(kind), places)));
      }
      case LCMP, FCMPL, FCMPG, DCMPL, DCMPG -> {
        Term right = branch.popNumber(kind);
        boolean nanIsGreater = opcode == Opcode.FCMPG || opcode == Opcode.DCMPG;
        branch.push(TypeKind.INT, new Compared(branch.popNumber(kind), right, nanIsGreater));
      }
      default -> {
        Term right = branch.popNumber(kind);
        Term result = binary(branch, opcode, branch.popNumber(kind), right);
        branch.push(kind, result.isTruth() ? result : fit(kind, result));
      }
    }
  }

  /// A cast.
  Term convert(Term value, TypeKind to) {
    return switch (to) {
      case DOUBLE -> value.isReal() ? value : terms.of(TO_DOUBLE, value);
      case FLOAT -> terms.of(TO_FLOAT, value);
      case LONG -> value.isReal() ? terms.of(TRUNCATE, value) : value;
      case INT -> value.isReal() ? clampToInt(terms.of(TRUNCATE, value)) : fit(to, value);
      case SHORT -> terms.tagged(NARROW, Short.SIZE, convert(value, TypeKind.INT));
      case BYTE -> terms.tagged(NARROW, Byte.SIZE, convert(value, TypeKind.INT));
      case CHAR -> and(convert(value, TypeKind.INT), terms.whole(Character.MAX_VALUE));
      case BOOLEAN, REFERENCE, VOID -> value;
    };
  }

  /// A result computed in the wider type, as the narrower one holds it.
  Term fit(TypeKind kind, Term wide) {
    return switch (kind) {
      case INT -> terms.tagged(NARROW, Integer.SIZE, wide);
      case FLOAT -> terms.of(TO_FLOAT, wide);
      default -> wide;
    };
  }

  Term clampToInt(Term whole) {
    Term atLeast = terms.of(MAXIMUM, whole, terms.whole(Integer.MIN_VALUE));
    return terms.of(MINIMUM, atLeast, terms.whole(Integer.MAX_VALUE));
  }

  /// The whole, on a branch that throws unless it is in the range.
  Term requireBetween(Branch branch, Term whole, long least, long greatest) {
    branch.require(terms.of(AT_MOST, terms.whole(least), whole));
    branch.require(terms.of(AT_MOST, branch.refine(whole), terms.whole(greatest)));
    return branch.refine(whole);
  }

  private Term binary(Branch branch, Opcode opcode, Term left, Term right) {
    boolean truths = left.isTruth() && right.isTruth();
    return switch (opcode) {
      case IADD, LADD -> terms.of(ADD, left, right);
      case FADD, DADD -> identities.sum(left, right);
      case ISUB, LSUB, FSUB, DSUB -> terms.of(SUBTRACT, left, right);
      case IMUL, LMUL -> {
        // Wrapping keeps x * x equal to |x| * |x|.
        Term magnitude = terms.of(TermOperation.ABSOLUTE, left);
        yield left.equals(right)
            ? terms.of(MULTIPLY, magnitude, magnitude)
            : terms.of(MULTIPLY, left, right);
      }
      case FMUL, DMUL -> identities.product(left, right);
      case FDIV, DDIV -> terms.of(DIVIDE, left, right);
      case FREM, DREM -> terms.of(REMAINDER, left, right);
      case IDIV, LDIV -> divide(branch, DIVIDE, left, right);
      case IREM, LREM -> divide(branch, REMAINDER, left, right);
      case IAND, LAND -> truths ? terms.and(left, right) : and(left, right);
      case IOR, LOR -> truths ? terms.or(left, right) : terms.of(BIT_OR, left, right);
      case IXOR, LXOR -> terms.of(BIT_XOR, left, right);
      default -> throw new Underivable("uses the instruction " + opcode);
    };
  }

  /// A division of wholes, on a branch that throws if the divisor is zero.
  Term divide(Branch branch, TermOperation operation, Term left, Term right) {
    branch.require(terms.isNotZero(right));
    return terms.of(operation, left, right);
  }

  /// Keeping the low bits is a modulo, which keeps order within each period.
  private Term and(Term value, Term mask) {
    long period = mask.tag() + 1;
    return mask.isConstant() && period > 0 && Long.bitCount(period) == 1
        ? terms.of(FLOOR_MODULO, value, terms.whole(period))
        : terms.of(BIT_AND, value, mask);
  }

  private Term shift(Opcode opcode, Term value, Term places) {
    return switch (opcode) {
      case ISHL, LSHL -> terms.of(MULTIPLY, value, terms.of(POWER_OF_TWO, places));
      case IUSHR -> terms.of(SHIFT_RIGHT, and(value, terms.whole(0xFFFF_FFFFL)), places);
      case LUSHR -> terms.of(SHIFT_RIGHT_UNSIGNED, value, places);
      default -> terms.of(SHIFT_RIGHT, value, places);
    };
  }
}
