package dev.isinglass.offload.device;

import java.util.Random;

/// Distributions of key words that take different paths through the kernels.
enum KeyShape {
  RANDOM,
  CONSTANT,
  FEW_VALUES,
  SHORT_SPAN,
  REPEATED_WIDE_VALUES,
  ASCENDING,
  DESCENDING,
  EXTREMES,
  ONE_HOT_VALUE,
  CLOSE_DOUBLES_AND_OUTLIERS,
  EVERY_MAGNITUDE,
  HIGH_BITS_ONLY;

  private static final long[] EDGES = {
    0, 1, -1, -2, Long.MIN_VALUE, Long.MAX_VALUE, 0xFFFF_FFFFL, 0x1_0000_0000L
  };

  long[] words(int rows, Random random) {
    long[] words = new long[rows];
    for (int row = 0; row < rows; row++) {
      words[row] =
          switch (this) {
            case RANDOM -> random.nextLong();
            case CONSTANT -> -1;
            case FEW_VALUES -> random.nextInt(3) * 0x5555_5555_5555_5555L;
            case SHORT_SPAN -> Long.MAX_VALUE - 40 + random.nextInt(rows);
            case REPEATED_WIDE_VALUES -> random.nextInt(rows / 3 + 1) * 0x9E37_79B9_7F4A_7C15L;
            case ASCENDING -> row * 1_000_003L;
            case DESCENDING -> -row / 2;
            case EXTREMES -> EDGES[random.nextInt(EDGES.length)];
            case ONE_HOT_VALUE -> random.nextInt(10) == 0 ? random.nextLong() : 42;
            case CLOSE_DOUBLES_AND_OUTLIERS ->
                random.nextInt(50) == 0 ? -1 : Double.doubleToLongBits(35 + random.nextDouble());
            case EVERY_MAGNITUDE -> random.nextLong() >>> random.nextInt(64);
            case HIGH_BITS_ONLY -> random.nextLong() << 54;
          };
    }
    return words;
  }
}
