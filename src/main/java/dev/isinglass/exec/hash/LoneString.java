package dev.isinglass.exec.hash;

/// The [WordTable] for a key that is one string, whose id in its [StringTable] is the key's too.
record LoneString(StringTable strings) implements WordTable {
  @Override
  public int size() {
    return strings.entries().size();
  }

  @Override
  public void reserve(int keys) {
    strings.reserve(keys);
  }

  @Override
  public void insert(long[][] words, int from, int to, int[] ids) {
    long[] packed = words[0];
    for (int i = from; i < to; i++) {
      ids[i] = (int) packed[i] - 1;
    }
  }

  @Override
  public void find(long[][] words, int count, int[] ids) {
    insert(words, 0, count, ids);
  }
}
