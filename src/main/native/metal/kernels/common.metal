// What all kernels use. The build joins contract.h, this file and the other .metal files into one source.
#include <metal_stdlib>

using namespace metal;
using namespace contract;

enum : unsigned int { kAbsent = 0xFFFFFFFFu, kSimdgroups = kThreads / kLanes };

inline bool isPresent(device const uchar* validity, uint hasValidity, uint row) {
  return hasValidity == 0 || ((validity[row >> 3] >> (row & 7)) & 1) != 0;
}

// Helpers take pointers as template parameters, so that one serves device and threadgroup memory.

/// Adds to a little-endian integer of `count` 32-bit limbs. Each thread passes on the carries that its
/// own additions cause, so the limbs are right once all threads are done.
template <typename Limbs>
inline void addWide(Limbs limbs, uint count, ulong low, ulong high) {
  uint carry = 0;
  for (uint i = 0; i < count; i++) {
    ulong addend = ulong(uint((i < 2 ? low : high) >> (32 * (i & 1)))) + carry;
    carry = uint(addend >> 32);
    if (uint(addend) != 0) {
      uint before = atomic_fetch_add_explicit(limbs + i, uint(addend), memory_order_relaxed);
      carry = uint((ulong(before) + addend) >> 32);
    }
  }
}

/// Reads two limbs that no thread is adding to.
template <typename Limbs>
inline ulong loadLimbs(Limbs limbs) {
  ulong low = atomic_load_explicit(limbs, memory_order_relaxed);
  ulong high = atomic_load_explicit(limbs + 1, memory_order_relaxed);
  return (high << 32) | low;
}

/// Sets item i to `value + i * increment`.
kernel void fillItems(constant Launch& launch [[buffer(0)]],
                      device uint* items [[buffer(1)]],
                      constant uint& value [[buffer(2)]],
                      constant uint& increment [[buffer(3)]],
                      uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i < launch.count) items[i] = value + i * increment;
}

kernel void copyItems(constant Launch& launch [[buffer(0)]],
                      device const uint* source [[buffer(1)]],
                      device uint* target [[buffer(2)]],
                      uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i < launch.count) target[i] = source[i];
}
