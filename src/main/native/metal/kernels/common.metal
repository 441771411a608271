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

/// Metal does not say which threads of a threadgroup form a SIMD-group, so a kernel whose lanes work
/// together numbers its threads by this, and not by their index in the threadgroup.
inline uint memberOf(uint simdgroup, uint lane) { return simdgroup * kLanes + lane; }

/// The sum of `own` over the threads with a lower `memberOf`. All threads must call it, since it holds
/// a barrier. `totals` is threadgroup memory, with room for each SIMD-group.
template <typename Totals>
inline uint sumOfEarlierMembers(uint own, Totals totals, uint simdgroup, uint lane) {
  uint before = simd_prefix_exclusive_sum(own);
  if (lane == kLanes - 1) totals[simdgroup] = before + own;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint i = 0; i < kSimdgroups; i++) before += i < simdgroup ? totals[i] : 0;
  return before;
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
