// The hash table behind grouping and matching.
#pragma once

#include <optional>

#include "workers.h"

namespace isinglass::cpu {

/// Numbers distinct keys in order of first appearance.
///
/// A slot holds the first row that has its key, not the key, so one compare-and-swap claims it
/// whatever the key's width, and all threads fill one table. The bits that a row number leaves free
/// hold a tag from the hash, which spares most collisions a look at the key. A one-word key with a
/// short span indexes the table directly.
class RowTable {
 public:
  static size_t scratchBytes(size_t rows);

  /// Writes each row's group to `ids`, or kNoRow if it is absent, and each group's first row.
  RowTable(const Workers& workers, const Keys& keys, Bitmap validity, Row* ids, Row* firstRows);

  Row groups() const { return groups_; }

  /// Writes the group of each of the rows of other keys, or kNoRow, to `ids[row]`.
  void find(const Keys& others, Bitmap validity, Range rows, Row* ids) const;

 private:
  bool fill(size_t capacity, size_t maxGroups, Bitmap validity, Row* slotOfRow);
  size_t insert(Range batch, Bitmap validity, Row* slotOfRow);
  void startSearches(const Keys& keys, Range batch, Row* slots, Row* tags) const;
  bool holds(Row entry, Row tag, const Keys& others, size_t otherRow) const;
  void number(Row* ids, Row* firstRows);
  Row groupOf(Row firstRow) const;

  const Workers& workers_;
  const Keys& keys_;
  Row rowMask_;
  std::optional<Word> directBase_;
  size_t capacity_ = 0;
  std::optional<Scratch<Row>> slots_;
  Scratch<Word> isFirst_;      // A bit per row.
  Scratch<Row> firstsBefore_;  // For each word of `isFirst_`.
  Row groups_ = 0;
};

}  // namespace isinglass::cpu
