package dev.isinglass.expr.number;

import static dev.isinglass.expr.TypeRule.arity;
import static dev.isinglass.expr.function.BuiltinFunction.function;
import static dev.isinglass.expr.function.Implementation.fast;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.expr.ArithmeticRules;
import dev.isinglass.expr.Cost;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Implementation;
import dev.isinglass.expr.function.RowFunction;
import dev.isinglass.expr.function.VectorKernel;
import dev.isinglass.expr.range.NumberRanges;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// Signs and rounding, for every numeric type.
public final class RoundingFunctions {
  /// Past this many digits, on either side of the point, rounding has nothing left to change.
  private static final int FARTHEST_DIGIT = 400;

  private static final TypeRule SIGNED = arity(1, ArithmeticRules::signed);
  private static final TypeRule WHOLE = arity(1, ArithmeticRules::rounding);
  private static final TypeRule ROUNDING = arity(1, 2, ArithmeticRules::rounding);

  public static final BuiltinFunction ABS =
      function("abs(x)", "The absolute value.", SIGNED)
          .propagatesNull()
          .cost(Cost.CHEAP)
          .failsIf(call -> Traits.isLopsided(call.type()))
          .boundsFor(NumberRanges::abs)
          .runs(RoundingFunctions::abs);

  /// Halves go away from zero, but to even for a float without `digits`. A float with `digits` is
  /// scaled by a power of ten, rounded and scaled back.
  public static final BuiltinFunction ROUND =
      function("round(x [, digits])", "Rounds to the nearest.", ROUNDING)
          .propagatesNull()
          .cost(Cost.MODERATE)
          .failsIf(call -> Traits.mayOverflow(call.type()))
          .boundsFor(NumberRanges::round)
          .runs(RoundingFunctions::round);

  public static final List<BuiltinFunction> ALL =
      List.of(
          ABS,
          ROUND,
          function("trunc|truncate(x [, digits])", "Rounds to zero.", ROUNDING)
              .cost(Cost.MODERATE)
              .failsIf(call -> Traits.mayOverflow(call.type()))
              .boundsFor(call -> NumberRanges.rounding(call, RoundingMode.DOWN))
              .runs(RoundingFunctions::truncate),
          function("floor(x)", "Rounds down.", WHOLE)
              .neverFails()
              .cost(Cost.CHEAP)
              .boundsFor(call -> NumberRanges.rounding(call, RoundingMode.FLOOR))
              .runs(RoundingFunctions::floor),
          function("ceil|ceiling(x)", "Rounds up.", WHOLE)
              .neverFails()
              .cost(Cost.CHEAP)
              .boundsFor(call -> NumberRanges.rounding(call, RoundingMode.CEILING))
              .runs(RoundingFunctions::ceiling),
          function("sign(x)", "-1, 0 or 1.", arity(1, ArithmeticRules::sign))
              .neverFails()
              .cost(Cost.CHEAP)
              .boundsFor(NumberRanges::sign)
              .runs(RoundingFunctions::sign));

  private RoundingFunctions() {}

  private static Implementation abs(Expr.Call call) {
    Kind kind = call.type().kind();
    if (kind.isFloat()) {
      return fast(kind == Kind.REAL ? Floats.map(Math::abs) : VectorKernel.unary(Floats::abs));
    }
    VectorKernel words = Integers.map(Math::absExact);
    return kind.isNumeric()
        ? Implementation.of(fitsWords(call) ? words : null, args -> args.decimal(0).abs())
        : fast(words);
  }

  private static Implementation sign(Expr.Call call) {
    return call.type().kind().isFloat()
        ? fast(Floats.map(x -> Math.signum(x) + 0.0))
        : Implementation.of(
            fitsWords(call) ? Integers.map(Long::signum) : null,
            args -> BigDecimal.valueOf(args.decimal(0).signum()));
  }

  private static Implementation floor(Expr.Call call) {
    return switch (call.type().kind()) {
      case REAL -> fast(Floats.map(Math::floor));
      case DOUBLE -> fast(VectorKernel.unary(Floats::floor));
      default ->
          exact(
              call,
              unit -> Integers.map(unscaled -> Math.floorDiv(unscaled, unit)),
              RoundingMode.FLOOR);
    };
  }

  private static Implementation ceiling(Expr.Call call) {
    return call.type().kind().isFloat()
        ? fast(Floats.map(Math::ceil))
        : exact(
            call,
            unit -> Integers.map(unscaled -> Math.ceilDiv(unscaled, unit)),
            RoundingMode.CEILING);
  }

  private static Implementation truncate(Expr.Call call) {
    if (call.type().kind().isFloat()) {
      return fast(call.args().size() == 1 ? Floats.map(x -> toWhole(x, 1)) : toDigits(1));
    }
    return exact(call, unit -> Integers.map(unscaled -> unscaled / unit), RoundingMode.DOWN);
  }

  private static Implementation round(Expr.Call call) {
    List<Expr> args = call.args();
    DataType type = call.type();
    if (type.kind().isFloat()) {
      return fast(args.size() == 1 ? Floats.map(Math::rint) : toDigits(0.5));
    }
    boolean rescales =
        type.kind() == Kind.DECIMAL
            && (args.size() == 1
                || (args.get(1) instanceof Expr.Literal(Long digits, DataType _)
                    && digits == type.scale()));
    return rescales
        ? Implementation.of(
            Decimals.rescale(args.getFirst().type(), type), byDigits(RoundingMode.HALF_UP))
        : exact(call, _ -> null, RoundingMode.HALF_UP);
  }

  /// Rounds an integer or a decimal.
  ///
  /// @param toWhole the kernel for decimals of one word, given how many of their units make 1
  private static Implementation exact(
      Expr.Call call, LongFunction<@Nullable VectorKernel> toWhole, RoundingMode mode) {
    DataType from = call.args().getFirst().type();
    if (call.args().size() > 1 || !fitsWords(call)) {
      return Implementation.boxed(byDigits(mode));
    }
    return Implementation.of(
        from.kind().isInteger()
            ? Integers.map(x -> x)
            : toWhole.apply(Int128.powerOfTen(from.scale())),
        byDigits(mode));
  }

  private static RowFunction byDigits(RoundingMode mode) {
    return args ->
        args.decimal(0)
            .setScale(Math.clamp(args.integer(1, 0), -FARTHEST_DIGIT, FARTHEST_DIGIT), mode);
  }

  private static boolean fitsWords(Expr.Call call) {
    return call.args().getFirst().type().layout() != Layout.INT128
        && call.type().layout() != Layout.INT128;
  }

  /// @param threshold the fraction from which a value goes away from zero
  private static double toWhole(double value, double threshold) {
    double size = Math.abs(value);
    double below = Math.floor(size);
    return Math.copySign(size - below >= threshold ? below + 1 : below, value);
  }

  private static VectorKernel toDigits(double threshold) {
    return (args, out, size) -> {
      long digits = 0;
      double power = 1;
      for (int row = 0; row < size; row++) {
        if (digits != args[1].values().getLong(row)) {
          digits = args[1].values().getLong(row);
          power = Math.pow(10, Math.abs((double) digits));
        }
        double value = Floats.get(args[0], row);
        double scaled = digits < 0 ? value / power : value * power;
        double whole = toWhole(scaled, threshold);
        double rounded = digits >= 0 ? whole / power : whole == 0 ? whole : whole * power;
        // From 2^52 on nothing is left to round, and scaling back would only add an error.
        Floats.set(out, row, Math.abs(scaled) < 0x1p52 ? rounded : value);
      }
      return true;
    };
  }
}
