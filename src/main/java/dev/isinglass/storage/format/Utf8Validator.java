package dev.isinglass.storage.format;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Checks text in place. Every VARCHAR that a format delivers must be valid.
public final class Utf8Validator {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private Utf8Validator() {}

  public static boolean isAscii(Buffer text, long from, long to) {
    int words = (int) ((to - from) >>> 3);
    long seen = Bytes.head(text, from + 8L * words, (int) (to - from) & 7);
    // Through the segment, the compiler turns this loop into SIMD.
    MemorySegment segment = text.segment();
    for (int word = 0; word < words; word++) {
      seen |= segment.get(ValueLayout.JAVA_LONG_UNALIGNED, from + 8L * word);
    }
    return (seen & HIGH_BITS) == 0;
  }

  /// False for overlong forms, surrogates and anything above U+10FFFF too.
  ///
  /// It takes a word at a time. Each byte's top bit says whether it leads a character, and the
  /// leads, shifted, say which bytes must continue one.
  public static boolean isValid(Buffer text, long from, long to) {
    long faults = 0;
    long owed = 0;
    int words = (int) ((to - from + 7) >>> 3);
    for (int index = 0; index < words; index++) {
      long at = from + 8L * index;
      long word = index < words - 1 ? text.getLongAt(at) : Bytes.head(text, at, (int) (to - at));
      long high = word & HIGH_BITS;
      long leads = high & word << 1;
      long ofThree = leads & word << 2;
      long expected = owed | leads << 8;
      owed = leads >>> 56;
      if (ofThree != 0) {
        long ofFour = ofThree & word << 3;
        expected |= ofThree << 16 | ofFour << 24;
        owed |= ofThree >>> 48 | ofFour >>> 40;
        faults |= areInRange(text, at, ofThree) ? 0 : 1;
      }
      long overlong = leads & ~ofThree & ~((word & 0x1E1E_1E1E_1E1E_1E1EL) + ~HIGH_BITS);
      faults |= overlong | (expected ^ high ^ leads);
    }
    return (faults | owed) == 0;
  }

  /// The same for each of `count` strings that lie side by side, from the offset `first` on.
  public static boolean areValid(Buffer text, Buffer offsets, int first, int count) {
    int from = offsets.getInt(first);
    int to = offsets.getInt((long) first + count);
    if (isAscii(text, from, to)) {
      return true;
    }
    // Valid together, they are valid apart unless one starts within a character.
    int cut = 0;
    for (int row = first; row < first + count; row++) {
      int start = offsets.getInt(row);
      int unit = text.getByte(start);
      cut |= unit & ~(unit << 25) & (start - to);
    }
    return cut >= 0 && isValid(text, from, to);
  }

  /// Checks the second byte of each character of three or four.
  private static boolean areInRange(Buffer text, long at, long leads) {
    boolean sound = true;
    for (long left = leads; left != 0; left &= left - 1) {
      int pair = text.getIntAt(at + (Long.numberOfTrailingZeros(left) >>> 3));
      int first = (pair & 0xFF) << 8 | (pair >>> 8 & 0xFF);
      sound &=
          (first >= 0xE0A0 && first < 0xEDA0)
              || (first >= 0xEE00 && first < 0xF000)
              || (first >= 0xF090 && first < 0xF490);
    }
    return sound;
  }
}
