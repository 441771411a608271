package dev.isinglass.storage.hdf5;

import dev.isinglass.storage.array.model.Element;

/// The type of a dataset's or an attribute's values.
sealed interface Hdf5Type {
  /// A number, or text of a fixed length.
  record Fixed(Element element) implements Hdf5Type {}

  /// Text that lies in the global heap.
  record VariableText() implements Hdf5Type {}

  /// A list of references to objects, which is how a variable names its dimensions.
  record References() implements Hdf5Type {}

  /// A type that cannot be read.
  ///
  /// @param name with its article
  record Other(String name) implements Hdf5Type {}

  static Hdf5Type read(Hdf5Fields fields) {
    int type = fields.oneByte() & 15;
    int bits = (int) fields.number(3);
    int size = (int) fields.number(4);
    return switch (type) {
      case 0 -> integer(fields, bits, size);
      case 1 -> floating(fields, bits, size);
      case 3 -> new Fixed(size == 1 ? Element.CHAR : new Element(Element.Family.TEXT, size, false));
      case 5 -> new Other("an opaque type");
      case 6 -> new Other("a compound type");
      // An enumeration is read as its numbers.
      case 8 -> (fields.copy().oneByte() & 15) == 0 ? read(fields) : new Other("an enumeration");
      case 9 -> {
        if ((bits & 15) == 1) {
          yield new VariableText();
        }
        yield (fields.oneByte() & 15) == 7 ? new References() : new Other("a variable-length type");
      }
      case 10 -> new Other("an array type");
      default -> new Other("HDF5's type of class " + type);
    };
  }

  private static Hdf5Type integer(Hdf5Fields fields, int bits, int size) {
    if (fields.twoBytes() != 0 || fields.twoBytes() != 8L * size || !isUsual(size)) {
      return new Other("integers of an unusual width");
    }
    Element.Family family = (bits & 8) == 0 ? Element.Family.UNSIGNED : Element.Family.SIGNED;
    return new Fixed(new Element(family, size, (bits & 1) != 0));
  }

  private static Hdf5Type floating(Hdf5Fields fields, int bits, int size) {
    int exponentBits = fields.skip(5).oneByte();
    int fractionBits = fields.skip(1).oneByte();
    boolean standard =
        (bits & 64) == 0
            && 1 + exponentBits + fractionBits == 8L * size
            && exponentBits == (size == 2 ? 5 : size == 4 ? 8 : 11);
    return standard && isUsual(size)
        ? new Fixed(new Element(Element.Family.FLOAT, size, (bits & 1) != 0))
        : new Other("floats of an unusual layout");
  }

  private static boolean isUsual(int size) {
    return size <= 8 && Integer.bitCount(size) == 1;
  }
}
