package dev.isinglass.storage.array.model;

/// Something sound that cannot be read. It fails only the variable that uses it.
public final class UnsupportedFeature extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// The reason completes "The variable NAME ".
  public UnsupportedFeature(String reason) {
    super(reason);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
