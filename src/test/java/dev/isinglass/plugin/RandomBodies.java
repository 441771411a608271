package dev.isinglass.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// The Java source of seeded random functions, in every form of body that the SDK offers.
final class RandomBodies {
  private static final String HELPERS =
      """
      static final double[] TABLE = {0.5, -3, 1e-9, 7, -0.0, 100};
      static final List<Double> LIST = List.of(2.0, -1.5, 0.25);
      record Pair(double x, double y) { double dot(Pair o) { return x * o.x + y * o.y; } }
      interface Shape { double at(double x); default double twice(double x) { return at(at(x)); } }
      static final class Line implements Shape {
        final double slope;
        Line(double slope) { this.slope = slope; }
        public double at(double x) { return slope * x + 1; }
      }
      static final Shape LINE = new Line(-2), CUBE = x -> x * x * x, ROOT = Math::sqrt;
      enum Unit { ONE, TEN }
      static double scaled(Unit unit, double x) { return switch (unit) { case ONE -> x; case TEN -> 10 * x; }; }
      static boolean inside(double x, double low, double high) { return x >= low && x <= high; }
      static double checked(double x) {
        if (x < -50) throw new IllegalArgumentException("too low: " + x);
        return x;
      }
      static double power(double x, int n) { return n == 0 ? 1 : x * power(x, n - 1); }
      static double horner(double x) { double sum = 0; for (double c : LIST) sum = sum * x + c; return sum; }
      static double cosines(double p, double q, double r) {
        return Math.sin(p) * Math.sin(q) + Math.cos(p) * Math.cos(q) * Math.cos(r);
      }
      static ScalarFunction.Builder of(int n, SqlType result, SqlType... types) {
        return ScalarFunction.named("f" + n).args(types).returns(result);
      }
      """;

  // In a template, #D is a double expression, #L a long one, #I an int one and #B a boolean one.
  private static final List<String> DOUBLES =
      split(
          """
          #D + #D; #D - #D; #D * #D; #D / #D; #D % #D; #D + #D; #D * #D; -#D; #B ? #D : #D; #B ? #D : #D
          (double) #L; (double) #I; (double) (float) #L; (double) ((float) #D * (float) #D)
          (double) ((float) #D / (float) #D + 0.1f); (double) ((float) #D % 0.3f); a * #D * a; b * b
          Math.abs(#D); Math.min(#D, #D); Math.max(#D, #D); Math.sqrt(#D); Math.floor(#D); Math.ceil(#D)
          Math.rint(#D); Math.signum(#D); Math.toRadians(#D); Math.toDegrees(#D); Math.cbrt(#D)
          Math.exp(#D); Math.expm1(#D); Math.log(#D); Math.log10(#D); Math.log1p(#D); Math.asin(#D)
          Math.acos(#D); Math.atan(#D); Math.sinh(#D); Math.cosh(#D); Math.tanh(#D); Math.sin(#D)
          Math.cos(#D); Math.tan(#D); StrictMath.sin(#D); StrictMath.exp(#D); StrictMath.pow(#D, #D)
          Math.pow(#D, #D); Math.pow(#D, 2); Math.pow(#D, -3); Math.pow(#D, 0.5); Math.pow(#D, -1.5)
          Math.atan2(#D, #D); Math.hypot(#D, #D); Math.fma(#D, #D, #D); Math.copySign(#D, #D)
          TABLE[#I]; TABLE[#I & 3]; new Pair(#D, #D).dot(new Pair(a, #D)); (#B ? LINE : CUBE).at(#D)
          ROOT.twice(#D); scaled(#B ? Unit.ONE : Unit.TEN, #D); checked(#D); power(#D, 3); horner(#D)
          cosines(#D, #D, #D); cosines(a, 0.7, b); ((Shape) new Line(#D)).twice(#D); Double.valueOf(#D).doubleValue()
          """);
  private static final List<String> LONGS =
      split(
          """
          #L + #L; #L - #L; #L * #L; #L / #L; #L % #L; -#L; ~#L; #L & #L; #L | #L; #L ^ #L; #L << #I
          #L >> #I; #L >>> #I; (long) #D; (long) #I; Math.round(#D); Math.abs(#L); Math.min(#L, #L)
          Math.max(#L, #L); Math.floorDiv(#L, #L); Math.floorMod(#L, #L); Math.addExact(#L, #L); m * m
          Math.subtractExact(#L, #L); Math.multiplyExact(#L, #L); Math.absExact(#L); #B ? #L : #L
          """);
  private static final List<String> INTS =
      split(
          """
          #I + #I; #I - #I; #I * #I; #I / #I; #I % #I; -#I; #I & #I; #I | #I; #I ^ #I; #I << #I; #I >> #I
          #I >>> #I; (int) #D; (int) #L; (int) (short) #I; (int) (byte) #D; (int) (char) #L; Math.abs(#I)
          Math.round((float) #D); Math.toIntExact(#L); Math.addExact(#I, #I); Math.floorDiv(#I, #I)
          Double.compare(#D, #D); Long.compare(#L, #L); Long.signum(#L); #B ? #I : #I; i * i
          switch (#I) { case 0, 1 -> #I@ case 2 -> #I@ case 100 -> 5@ default -> #I@ }
          """);
  private static final List<String> BOOLEANS =
      split(
          """
          #D < #D; #D <= #D; #D > #D; #D >= #D; #D == #D; #D != #D; a < #D; b >= #D; #L < #L; #L >= #L
          #L == #L; #I > #I; #I != #I; m <= #L; (float) #D > (float) #D; !#B; #B && #B; #B || #B; #B & #B
          #B | #B; #B ^ #B; #B == #B; Double.isNaN(#D); Double.isFinite(#D); Double.isInfinite(#D)
          inside(#D, #D, #D); inside(a, -1, 7)
          """);
  private static final List<String> STATEMENTS =
      split(
          """
          a = #D@; b += #D@; m = #L@; i++@; i = #I@; if (#B) a = #D@; if (#B) { #S } else { #S }
          if (#B) return #R@; if (#B && #B) { #S }; if (#B) throw new ArithmeticException()@
          for (int k#N = 0@ k#N < 3@ k#N++) { if (#B) continue@ b = b * k#N + #D@ }
          for (int k#N = 0@ k#N < 4@ k#N++) { #S if (#B) break@ }
          { int k#N = 3@ while (k#N-- > 0) { if (#B) { a += k#N@ } else { #S } } }
          { double[] t#N = {#D, b, 1}@ t#N[#I & 1] += #D@ if (#B) t#N[2] = #D@ a = t#N[0] - t#N[1] * t#N[2]@ }
          switch (#I) { case 0: a = #D@ case 1: b = #D@ break@ case 3: m = #L@ default: i = #I@ }
          """);
  private static final List<String> DOUBLE_LEAVES =
      split(
          """
          a; a; a; a; a; a; b; b; b; b; b; b; 0.0; -0.0; 1.0; -1.0; 2.0; 0.1; 3.5; 90.0; 1e-17; 1e300
          Double.NaN; Double.POSITIVE_INFINITY
          """);
  private static final List<String> LONG_LEAVES =
      split("m; m; m; m; m; m; 0L; 1L; -1L; 7L; 255L; -10L; Long.MAX_VALUE; Long.MIN_VALUE");
  private static final List<String> INT_LEAVES =
      split("i; i; i; i; i; 0; 1; -1; 2; 5; 31; 63; Integer.MAX_VALUE; Integer.MIN_VALUE");

  /// The kind of result, then the function around the statements, which see `a`, `b` and `m`.
  private static final List<String> FORMS =
      List.of(
          "D DOUBLE, DOUBLE).ofDouble(a -> { double b = a; long m = (long) a; %s })",
          "D DOUBLE, DOUBLE, DOUBLE).ofDouble((a, b) -> { long m = (long) b; %s })",
          "D REAL, REAL, DOUBLE).ofDouble((a, b) -> { long m = 3; %s })",
          "D DOUBLE, DOUBLE).varargs().ofDoubles(v -> { double a = v[0], b = v[v.length - 1]; long m = v.length; %s })",
          "B BOOLEAN, DOUBLE, DOUBLE).ofDoublesPredicate(v -> { double a = v[0], b = v[1]; long m = (long) a; %s })",
          "B BOOLEAN, DOUBLE).ofDoublePredicate(a -> { double b = -a; long m = (long) a; %s })",
          "L BIGINT, BIGINT, BIGINT).ofLong((m, n) -> { double a = m, b = n; m ^= n >> 62; %s })",
          "L INTEGER, BIGINT).ofLong(m -> { double a = m, b = 2; %s })",
          "B BOOLEAN, BIGINT).ofLongPredicate(m -> { double a = m, b = 0; %s })",
          "D DOUBLE, DOUBLE, DOUBLE).validRange(0, Interval.of(-5.0, 90.0)).ofDouble((a, b) -> { long m = 1; %s })",
          "N DOUBLE, DOUBLE, BIGINT).calledOnNull().ofRow(r -> { double a = r.get(0) == null ? 4 : (Double) r.get(0), b = a; long m = (Long) r.get(1); %s })",
          "D DOUBLE, DOUBLE, BOOLEAN).ofBatch((v, out, from, to) -> { for (int r = from; r < to; r++) { double x = v.get(0).getDouble(r); boolean on = v.get(1).getBoolean(r); out.setDouble(r, ((Shape) a -> { double b = on ? x : 1; long m = 2; %s }).at(x)); } })",
          "D DOUBLE, DOUBLE, DOUBLE).ofPrepared(c -> { Optional<Double> k = c.get(1, Double.class); return (v, out, from, to) -> { for (int r = from; r < to; r++) { double y = k.isPresent() ? k.get() : v.get(1).getDouble(r); out.setDouble(r, ((Shape) a -> { double b = y; long m = 9; %s }).at(v.get(0).getDouble(r))); } }; })");

  private final Random random;
  private final List<String> functions = new ArrayList<>();
  private char result;
  private int names;

  RandomBodies(long seed, int count) {
    random = new Random(seed);
    while (functions.size() < count) {
      String form = pick(FORMS);
      result = form.charAt(0);
      String statements = expand("#S ".repeat(random.nextInt(3)), 2);
      String body = "int i = (int) m; " + statements + expand("return #R;", 1 + random.nextInt(3));
      functions.add("of(" + functions.size() + ", " + form.substring(2).formatted(body));
    }
  }

  String function(int number) {
    return functions.get(number);
  }

  /// A plugin class named `Mine`, with the functions in order.
  String source() {
    StringBuilder text = new StringBuilder();
    StringBuilder all = new StringBuilder();
    for (int start = 0; start < functions.size(); start += 20) {
      List<String> part = functions.subList(start, Math.min(start + 20, functions.size()));
      text.append("static class Part" + start + " { static List<ScalarFunction> all() {\n");
      text.append("return List.of(" + String.join(",\n", part) + "); } }\n");
      all.append("all.addAll(Part" + start + ".all());\n");
    }
    return """
        import static dev.isinglass.sdk.SqlType.*;
        import dev.isinglass.sdk.*;
        import java.util.*;
        public final class Mine implements Plugin {
          public String name() { return "random"; }
          public String version() { return "1"; }
          public List<ScalarFunction> functions() { List<ScalarFunction> all = new ArrayList<>(); %s return all; }
          %s %s
        }
        """
        .formatted(all, HELPERS, text);
  }

  private String expand(String template, int depth) {
    String[] parts = template.replace('@', ';').replace("#N", "" + names++).split("#", -1);
    StringBuilder text = new StringBuilder(parts[0]);
    for (int index = 1; index < parts.length; index++) {
      text.append(part(parts[index].charAt(0), depth)).append(parts[index].substring(1));
    }
    return text.toString();
  }

  private String part(char kind, int depth) {
    boolean leaf = depth <= 0 || (depth == 1 && random.nextInt(4) == 0);
    return switch (kind) {
      case 'S' -> depth <= 0 ? "a += b;" : expand(pick(STATEMENTS), depth - 1);
      case 'R' -> result == 'N' ? expand("#B ? null : (Object) #D", depth) : part(result, depth);
      case 'D' -> "(" + expand(pick(leaf ? DOUBLE_LEAVES : DOUBLES), depth - 1) + ")";
      case 'L' -> "(" + expand(pick(leaf ? LONG_LEAVES : LONGS), depth - 1) + ")";
      case 'I' -> "(" + expand(pick(leaf ? INT_LEAVES : INTS), depth - 1) + ")";
      default -> "(" + expand(pick(BOOLEANS), depth - 1) + ")";
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /// A template writes Java's semicolon as `@`.
  private static List<String> split(String templates) {
    return List.of(templates.strip().split(";\\s*|\n"));
  }
}
