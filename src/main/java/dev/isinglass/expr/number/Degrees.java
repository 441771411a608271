package dev.isinglass.expr.number;

/// Trigonometry in degrees. Angles are first brought into the first quadrant, which is exact, and
/// are scaled so that the familiar ones come out exactly: `sind(30)` is 0.5 and `cosd(90)` is 0.
final class Degrees {
  private Degrees() {}

  static double sin(double degrees) {
    double angle = Math.IEEEremainder(degrees, 360);
    double size = Math.abs(angle);
    return Math.copySign(sinOfAcute(size > 90 ? 180 - size : size), angle) + 0.0;
  }

  static double cos(double degrees) {
    double size = Math.abs(Math.IEEEremainder(degrees, 360));
    return size > 90 ? -sinOfAcute(size - 90) : sinOfAcute(90 - size);
  }

  static double tan(double degrees) {
    return sin(degrees) / cos(degrees) + 0.0;
  }

  static double asin(double x) {
    return Math.abs(x) <= 0.5
        ? Math.asin(x) / Math.asin(0.5) * 30
        : Math.copySign(90 - acos(Math.abs(x)), x);
  }

  static double acos(double x) {
    return Math.abs(x) <= 0.5
        ? 90 - asin(x)
        : x < 0 ? 180 - acos(-x) : Math.acos(x) / Math.acos(0.5) * 60;
  }

  static double atan2(double y, double x) {
    return Math.atan2(y, x) / Math.atan(1) * 45;
  }

  private static double sinOfAcute(double degrees) {
    return degrees <= 30
        ? Math.sin(Math.toRadians(degrees)) / Math.sin(Math.toRadians(30)) / 2
        : 1 - versine(90 - degrees) / versine(60) / 2;
  }

  private static double versine(double degrees) {
    return 1 - Math.cos(Math.toRadians(degrees));
  }
}
