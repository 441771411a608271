// What the kernels and the host agree on. This file is both C++ and Metal.
#pragma once

namespace contract {

enum : unsigned int {
  kLanes = 32,
  kThreads = 256,
  kRowsPerThread = 16,
  kTileRows = kThreads * kRowsPerThread,
  kDigitBits = 8,
  kDigits = 1 << kDigitBits,
};

/// Buffer 0 of every kernel. A dispatch covers items from `first`, a multiple of kTileRows, so that
/// the host can split long work. A row kernel has a thread per item, and a tile kernel a threadgroup
/// per kTileRows items.
struct Launch {
  unsigned int first;
  unsigned int count;
};

/// What a reduction takes from each value, and how it is finished.
enum : unsigned int { kCount, kHighHalf, kLowHalf, kSumLong, kExponent, kSumDouble };

/// A comparison is the set of orderings for which it is true.
enum : unsigned int { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

enum : unsigned int { kNot, kAnd, kOr, kIsTrue };

/// Which of a kernel's optional inputs are there, and other switches.
enum : unsigned int {
  kHasValidity = 1,
  kHasRightValidity = 2,
  kHasRightColumn = 4,
  kDoubles = 8,
  kKeepUnmatched = 16,
  kStartsStack = 32,
};

}  // namespace contract
