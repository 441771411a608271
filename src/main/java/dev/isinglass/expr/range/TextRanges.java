package dev.isinglass.expr.range;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Interval rules for the prefixes of strings.
public final class TextRanges {
  private TextRanges() {}

  /// Half of a surrogate pair has no UTF-8 bytes, and so no place in the engine's order.
  public static boolean isWellFormed(String text) {
    return StandardCharsets.UTF_8.newEncoder().canEncode(text);
  }

  /// `LIKE` with a constant pattern can match only strings that start as the pattern does.
  public static @Nullable BoundsRule like(Expr.Call call) {
    List<Expr> operands = call.args();
    if (operands.getFirst().type().kind() != Kind.VARCHAR
        || !(operands.get(1) instanceof Expr.Literal(String pattern, _))) {
      return null;
    }
    String special = "%_\\";
    if (operands.size() > 2) {
      if (!(operands.get(2) instanceof Expr.Literal(String escape, _)) || escape.contains("%")) {
        return null;
      }
      special += escape;
    }
    int length = 0;
    while (length < pattern.length() && special.indexOf(pattern.charAt(length)) < 0) {
      length++;
    }
    String prefix = pattern.substring(0, length);
    Interval start = Interval.point(SqlType.VARCHAR, prefix);
    if (length == pattern.length()) {
      return args -> args[0].equalTo(start);
    }
    boolean anyRest = pattern.equals(prefix + "%");
    return prefix.isEmpty() ? null : args -> startsWith(args[0], prefix, start, anyRest);
  }

  public static @Nullable BoundsRule startsWith(Expr.Call call) {
    if (!(call.args().get(1) instanceof Expr.Literal(String prefix, _))) {
      return null;
    }
    Interval start = Interval.point(SqlType.VARCHAR, prefix);
    return args -> startsWith(args[0], prefix, start, true);
  }

  /// `substring(x, 1, n)` is a [#prefix].
  public static @Nullable BoundsRule substring(Expr.Call call) {
    return call.args().size() == 3
            && call.args().get(1) instanceof Expr.Literal(Long from, _)
            && from == 1
        ? prefix(call)
        : null;
  }

  /// `left(x, n)` keeps the order of its argument.
  public static @Nullable BoundsRule prefix(Expr.Call call) {
    List<Expr> operands = call.args();
    if (call.type().kind() != Kind.VARCHAR
        || !(operands.getLast() instanceof Expr.Literal(Long length, _) && length >= 0)) {
      return null;
    }
    return args -> {
      Interval x = args[0];
      return x.hasValues()
          ? Interval.of(SqlType.VARCHAR, first(x.low(), length), first(x.high(), length))
              .withNull(x.mayBeNull())
          : x;
    };
  }

  private static Interval startsWith(Interval x, String prefix, Interval start, boolean anyRest) {
    if (!x.hasValues()) {
      return Interval.ofBoolean(false, false, x.mayBeNull());
    }
    boolean lowMatches = x.low() instanceof String low && low.startsWith(prefix);
    boolean highMatches = x.high() instanceof String high && high.startsWith(prefix);
    return Interval.ofBoolean(
        lowMatches || x.equalTo(start).mayBeTrue(),
        !(anyRest && lowMatches && highMatches),
        x.mayBeNull());
  }

  private static @Nullable String first(@Nullable Object end, long characters) {
    if (!(end instanceof String text)) {
      return null;
    }
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, (int) characters));
  }
}
