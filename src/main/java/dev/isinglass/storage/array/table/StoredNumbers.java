package dev.isinglass.storage.array.table;

import dev.isinglass.column.Buffer;
import dev.isinglass.storage.array.model.Element;

/// Widens stored numbers of any size and byte order to 64 bits.
final class StoredNumbers {
  private StoredNumbers() {}

  static void integers(Element element, Buffer raw, long from, int count, long[] target) {
    int size = element.size();
    int unused = 64 - 8 * size;
    // Each value goes to the top of its word, and one shift then extends it.
    if (element.bigEndian()) {
      for (int i = 0; i < count; i++) {
        target[i] = Long.reverseBytes(raw.getLongAt((from + i) * size)) >> unused;
      }
    } else {
      for (int i = 0; i < count; i++) {
        target[i] = raw.getLongAt((from + i) * size) << unused >> unused;
      }
    }
    if (element.family() == Element.Family.UNSIGNED) {
      for (int i = 0; i < count; i++) {
        target[i] &= -1L >>> unused;
      }
    }
  }

  static void floats(Element element, Buffer raw, long from, int count, double[] target) {
    boolean swap = element.bigEndian();
    switch (element.size()) {
      case 2 -> {
        for (int i = 0; i < count; i++) {
          short bits = (short) raw.getIntAt(2 * (from + i));
          target[i] = Float.float16ToFloat(swap ? Short.reverseBytes(bits) : bits);
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          int bits = raw.getInt(from + i);
          target[i] = Float.intBitsToFloat(swap ? Integer.reverseBytes(bits) : bits);
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          long bits = raw.getLong(from + i);
          target[i] = Double.longBitsToDouble(swap ? Long.reverseBytes(bits) : bits);
        }
      }
    }
  }

  static void widen(Element element, long[] integers, int count, double[] target) {
    double wrap = element.family() == Element.Family.UNSIGNED ? 0x1p64 : 0;
    for (int i = 0; i < count; i++) {
      target[i] = (double) integers[i] + (integers[i] < 0 ? wrap : 0);
    }
  }
}
