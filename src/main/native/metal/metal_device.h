// The metal device. Each source file here dispatches the kernels of the .metal file of the same name.
#pragma once

#include "stream.h"

namespace isinglass::metal {

class MetalDevice final : public Device {
 public:
  MetalDevice(const std::string& library, std::chrono::milliseconds timeout)
      : gpu_(library, timeout) {}

  std::string hardware() const override { return gpu_.name(); }
  Limits limits() const override { return gpu_.limits(); }
  size_t scratchBytes(Kernel kernel, size_t rows, size_t secondSize) const override;
  std::unique_ptr<Allocation> allocate(size_t bytes) override { return gpu_.allocate(bytes); }

  void sort(const Call& call, const Keys& keys, Row* permutation) override;
  Row group(const Call& call, const Keys& keys, Row* ids, Row* firstRows) override;
  void reduce(const Call& call, const ReduceInput& input, void* results) override;
  void match(const Call& call, const MatchSide& probe, const MatchSide& build,
             const MatchState& state) override;
  void writeProbePairs(const Call& call, const MatchState& state, Row* probeRows,
                       Row* buildRows) override;
  Row select(const Call& call, const Program& program, Row rows, Row* selected) override;
  void gather(const Call& call, const GatherInput& input, void* target) override;

 private:
  Gpu gpu_;
};

// Steps that several kernels share. They only add to the stream, except where they return a result.

/// Sets 32-bit item i to `value + i * increment`.
inline void fill(Stream& stream, void* items, size_t count, uint32_t value, uint32_t increment = 0) {
  stream.forItems("fillItems", count, {items, value, increment});
}

inline void copy(Stream& stream, const Row* source, size_t count, Row* target) {
  stream.forItems("copyItems", count, {source, target});
}

/// Replaces each of at least one item by the sum of those before it, and writes the sum of all after
/// the last.
void scan(Stream& stream, Row* items, size_t count);

/// Lists the rows that are marked 1 rather than 0, and returns how many. Scans the marks.
Row compact(Stream& stream, Row* marks, Row count, Row* rows);

/// Stably sorts 32-bit keys, and their rows with them.
class RadixSort {
 public:
  RadixSort(Stream& stream, Row count, Row* rows);

  /// Where the keys are, before and after `sortBy`.
  Row* keys() const { return keys_; }

  /// Where the rows are. Passes move them back and forth.
  const Row* rows() const { return rows_; }

  /// Sorts by the given bits of the keys, with a pass for each digit that holds some.
  void sortBy(uint32_t bits);

  /// Puts the rows where the constructor found them.
  void deliver();

 private:
  Stream& stream_;
  Row count_;
  size_t digitCounts_;
  Scratch<Row> firstKeys_, secondKeys_, secondRows_, offsets_;
  Row* keys_;
  Row* spareKeys_;
  Row* rows_;
  Row* spareRows_;
};

/// Gives each build row, and each probe row if there is a probe side, the first build row with its key,
/// or kNoRow.
void findLeaders(Stream& stream, const MatchSide& build, Row* buildLeaders,
                 const MatchSide* probe = nullptr, Row* probeLeaders = nullptr);

}  // namespace isinglass::metal
