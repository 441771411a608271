// The hash table behind grouping and matching.
#pragma once

#include <optional>

#include "workers.h"

namespace isinglass::cpu {

/// Numbers distinct keys in order of first appearance.
///
/// A slot holds the first row that has its key, not the key, so one compare-and-swap claims it
/// whatever the key's width, and all threads fill one table. A one-word key with a short span indexes
/// the table directly.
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
  void homeSlots(const Keys& keys, Range batch, Row* slots) const;
  void number(Row* ids);
  bool sameKey(Row row, const Keys& others, size_t otherRow) const;

  const Workers& workers_;
  const Keys& keys_;
  Row* firstRows_;
  std::optional<Word> directBase_;
  size_t capacity_ = 0;
  std::optional<Scratch<Row>> slots_;  // First rows while filling, then group numbers.
  Row groups_ = 0;
};

}  // namespace isinglass::cpu
