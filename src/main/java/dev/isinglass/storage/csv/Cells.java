package dev.isinglass.storage.csv;

import java.util.Arrays;

/// Where the cells of one row lie in some bytes.
final class Cells {
  byte[] bytes = new byte[0];
  int[] starts = new int[16];
  int[] ends = new int[16];
  boolean[] quoted = new boolean[16];
  int width;

  void add(int start, int end, boolean inQuotes) {
    if (width == quoted.length) {
      starts = Arrays.copyOf(starts, width * 2);
      ends = Arrays.copyOf(ends, width * 2);
      quoted = Arrays.copyOf(quoted, width * 2);
    }
    starts[width] = start;
    ends[width] = end;
    quoted[width++] = inQuotes;
  }
}
