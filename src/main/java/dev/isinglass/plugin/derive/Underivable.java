package dev.isinglass.plugin.derive;

/// The body does something that cannot be followed.
final class Underivable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String construct;
  private final String place;

  /// @param construct completes "the body …"
  Underivable(String construct) {
    this(construct, "");
  }

  private Underivable(String construct, String place) {
    super(null, null, false, false);
    this.construct = construct;
    this.place = place;
  }

  /// The innermost place is kept.
  Underivable at(String where) {
    return place.isEmpty() ? new Underivable(construct, " (" + where + ")") : this;
  }

  String reason() {
    return "the body " + construct + place;
  }
}
