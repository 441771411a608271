// Spreads a kernel's tasks over threads.
#pragma once

#include <algorithm>

#include "../device.h"

namespace isinglass::cpu {

/// Rows in a task: enough to repay handing it out, few enough to cancel promptly.
constexpr size_t kBlockRows = size_t{1} << 16;

struct Range {
  size_t begin;
  size_t end;

  size_t size() const { return end - begin; }

  /// One of `parts` consecutive pieces of nearly equal size.
  Range part(size_t index, size_t parts) const {
    return {begin + size() * index / parts, begin + size() * (index + 1) / parts};
  }
};

struct Workers {
  /// How many threads this many rows are worth. Starting one costs about as much as a block.
  static unsigned worthFor(size_t rows, unsigned threads) {
    return static_cast<unsigned>(std::clamp<size_t>(rows / kBlockRows, 1, threads));
  }

  /// Runs tasks in ascending order of their start, and returns when all are done. The calling thread
  /// is worker 0, and passes the checkpoint before each task that it takes. The first exception
  /// stops the rest and is thrown here.
  void run(size_t rows, size_t tasks,
           const std::function<void(size_t task, unsigned worker)>& body) const;

  /// Runs `body(block)` for each block of `kBlockRows` rows.
  template <typename Body>
  void forBlocks(size_t rows, const Body& body) const {
    run(rows, ceilDivide(rows, kBlockRows), [&](size_t task, unsigned) {
      body(Range{task * kBlockRows, std::min(rows, (task + 1) * kBlockRows)});
    });
  }

  /// Adds up `count(block)`. Entry i of the result is the sum over the blocks before block i, and the
  /// last entry is the total.
  template <typename Count>
  std::vector<uint64_t> offsetsOfBlocks(size_t rows, const Count& count) const {
    std::vector<uint64_t> offsets(ceilDivide(rows, kBlockRows) + 1);
    forBlocks(rows, [&](Range block) { offsets[block.begin / kBlockRows + 1] = count(block); });
    for (size_t i = 1; i < offsets.size(); i++) offsets[i] += offsets[i - 1];
    return offsets;
  }

  const Call& call;
  unsigned threads;
};

/// The least and the greatest of some words.
struct Bounds {
  Word least = ~Word{0};
  Word greatest = 0;

  static Bounds of(const Word* words, size_t count);
  static Bounds of(const Workers& workers, const Word* words, size_t count);

  Word span() const { return greatest - least; }
};

}  // namespace isinglass::cpu
