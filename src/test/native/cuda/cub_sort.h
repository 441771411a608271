// NVIDIA's own radix sort, as the yardstick for ours.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

/// Calls `measure` with a function that sorts the keys and their row numbers with CUB, and waits. The
/// input and all scratch are on the GPU beforehand, and keys of up to 32 `bits` are narrowed to that.
/// Returns the permutation.
std::vector<uint32_t> sortWithCub(const uint64_t* keys, uint32_t rows, int bits,
                                  const std::function<void(const std::function<void()>&)>& measure);
