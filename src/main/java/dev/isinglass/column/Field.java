package dev.isinglass.column;

/// A named column or struct member.
public record Field(String name, DataType type) {
  @Override
  public String toString() {
    return name + " " + type;
  }
}
