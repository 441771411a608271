package dev.isinglass.exec.hash;

/// Numbers keys of a fixed number of words from 0, in order of first appearance. `words[w][i]` is
/// word `w` of key `i`.
sealed interface WordTable permits LoneString, LongTable, TupleTable {
  int size();

  /// Makes room for this many keys at once, which spares growing step by step.
  void reserve(int keys);

  void insert(long[][] words, int from, int to, int[] ids);

  /// Gives -1 for a key that is absent. Changes nothing, so threads may share it.
  void find(long[][] words, int count, int[] ids);
}
