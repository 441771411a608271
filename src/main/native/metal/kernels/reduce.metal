// Reduces by group with 32-bit atomics and no floating point.
//
// A greatest word is its greatest high half, then the greatest low half beside that; a least word is
// the greatest of the complements. Sums have four limbs. Doubles are summed in fixed point against
// their group's greatest exponent, so their sum does not depend on the order of the threads.

enum : unsigned int {
  // Up to this many groups, a tile first reduces in threadgroup memory, where atomics are cheap.
  kLocalGroups = 1024,
  kLimbs = 4,
  kSpecialExponent = 2047,
  // Bits kept below the last bit of a group's greatest value. 31 bits are left above it for carries.
  kGuardBits = 43,
};

struct Wide {
  ulong low;
  ulong high;
};

inline Wide negated(Wide value) {
  return Wide{~value.low + 1, ~value.high + (value.low == 0 ? 1 : 0)};
}

inline uint exponentOf(ulong bits) { return uint(bits >> 52) & kSpecialExponent; }

/// A double in units of its group's `scale`. A group with a NaN or an infinity instead counts its
/// NaNs, positive infinities and negative infinities, in a limb each.
inline Wide fixedPointOf(ulong bits, uint scale) {
  uint exponent = exponentOf(bits);
  ulong fraction = bits & 0xFFFFFFFFFFFFFul;
  bool negative = (bits >> 63) != 0;
  if (scale == kSpecialExponent) {
    if (exponent != kSpecialExponent) return Wide{0, 0};
    if (fraction != 0) return Wide{1, 0};
    return negative ? Wide{0, 1} : Wide{1ul << 32, 0};
  }
  ulong mantissa = exponent == 0 ? fraction : fraction | (1ul << 52);
  uint below = max(scale, 1u) - max(exponent, 1u);
  Wide value = Wide{0, 0};
  if (below < kGuardBits) {
    value = Wide{mantissa << (kGuardBits - below), mantissa >> (64 - (kGuardBits - below))};
  } else if (below < kGuardBits + 53) {
    value.low = mantissa >> (below - kGuardBits);
  }
  if (negative) value = negated(value);
  return value;
}

/// The bits of the double nearest to a sum of `fixedPointOf` values.
inline ulong doubleOf(Wide sum, uint scale) {
  ulong infinity = ulong(kSpecialExponent) << 52;
  if (scale == kSpecialExponent) {
    if (uint(sum.low) != 0 || (sum.low != 0 && sum.high != 0)) return infinity | (1ul << 51);
    return sum.high != 0 ? infinity | (1ul << 63) : infinity;
  }
  if (sum.low == 0 && sum.high == 0) return 0;
  ulong signBit = sum.high & (1ul << 63);
  if (signBit != 0) sum = negated(sum);

  int exponent = int(max(scale, 1u)) + 127 - 52 - int(kGuardBits);
  while ((sum.high >> 63) == 0) {
    sum = Wide{sum.low << 1, (sum.high << 1) | (sum.low >> 63)};
    exponent--;
  }
  ulong mantissa = sum.high >> 11;
  if (exponent < 1) return signBit | (mantissa >> uint(1 - exponent));  // Subnormal sums are exact.
  if (exponent >= int(kSpecialExponent)) return signBit | infinity;
  bool halfway = (sum.high & 0x400) != 0;
  bool beyond = (sum.high & 0x3FF) != 0 || sum.low != 0;
  if (halfway && (beyond || (mantissa & 1) != 0)) mantissa++;
  // The leading bit, and a carry out of rounding, add to the exponent.
  return signBit | ((ulong(exponent - 1) << 52) + mantissa);
}

template <typename Cell>
inline void raiseTo(Cell cell, uint value) {
  if (value > atomic_load_explicit(cell, memory_order_relaxed)) {
    atomic_fetch_max_explicit(cell, value, memory_order_relaxed);
  }
}

/// Tile kernel: each group's greatest kHighHalf, kLowHalf or kExponent of `value ^ flip`.
kernel void reduceGreatest(constant Launch& launch [[buffer(0)]],
                           device const uint* ids [[buffer(1)]],
                           constant uint& groups [[buffer(2)]],
                           device const ulong* values [[buffer(3)]],
                           device const uchar* validity [[buffer(4)]],
                           constant uint& flags [[buffer(5)]],
                           constant uint& part [[buffer(6)]],
                           constant ulong& flip [[buffer(7)]],
                           device const uint* highHalves [[buffer(8)]],
                           device atomic_uint* greatest [[buffer(9)]],
                           uint team [[threadgroup_position_in_grid]],
                           uint member [[thread_index_in_threadgroup]]) {
  threadgroup atomic_uint tileGreatest[kLocalGroups];
  uint localGroups = groups <= kLocalGroups ? groups : 0;
  for (uint i = member; i < localGroups; i += kThreads) {
    atomic_store_explicit(tileGreatest + i, 0u, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint begin = launch.first + team * kTileRows;
  uint end = min(begin + kTileRows, launch.count);
  for (uint row = begin + member; row < end; row += kThreads) {
    if (!isPresent(validity, flags & kHasValidity, row)) continue;
    ulong value = values[row] ^ flip;
    uint candidate = part == kExponent ? exponentOf(value) : uint(value >> 32);
    if (part == kLowHalf) candidate = candidate == highHalves[ids[row]] ? uint(value) : 0;
    if (localGroups != 0) {
      raiseTo(tileGreatest + ids[row], candidate);
    } else {
      raiseTo(greatest + ids[row], candidate);
    }
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint i = member; i < localGroups; i += kThreads) {
    raiseTo(greatest + i, atomic_load_explicit(tileGreatest + i, memory_order_relaxed));
  }
}

/// Tile kernel: each group's kCount, kSumLong or kSumDouble.
kernel void reduceSum(constant Launch& launch [[buffer(0)]],
                      device const uint* ids [[buffer(1)]],
                      constant uint& groups [[buffer(2)]],
                      device const ulong* values [[buffer(3)]],
                      device const uchar* validity [[buffer(4)]],
                      constant uint& flags [[buffer(5)]],
                      constant uint& part [[buffer(6)]],
                      device const uint* scales [[buffer(7)]],
                      device atomic_uint* sums [[buffer(8)]],
                      uint team [[threadgroup_position_in_grid]],
                      uint member [[thread_index_in_threadgroup]]) {
  threadgroup atomic_uint tileSums[kLocalGroups * kLimbs];
  uint localGroups = groups <= kLocalGroups ? groups : 0;
  for (uint i = member; i < localGroups * kLimbs; i += kThreads) {
    atomic_store_explicit(tileSums + i, 0u, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint begin = launch.first + team * kTileRows;
  uint end = min(begin + kTileRows, launch.count);
  for (uint row = begin + member; row < end; row += kThreads) {
    if (!isPresent(validity, flags & kHasValidity, row)) continue;
    Wide value = Wide{1, 0};
    if (part == kSumLong) value = Wide{values[row], (values[row] >> 63) != 0 ? ~0ul : 0ul};
    if (part == kSumDouble) value = fixedPointOf(values[row], scales[ids[row]]);
    if (localGroups != 0) {
      addWide(tileSums + ids[row] * kLimbs, kLimbs, value.low, value.high);
    } else {
      addWide(sums + ids[row] * kLimbs, kLimbs, value.low, value.high);
    }
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint i = member; i < localGroups; i += kThreads) {
    addWide(sums + i * kLimbs, kLimbs, loadLimbs(tileSums + i * kLimbs),
            loadLimbs(tileSums + i * kLimbs + 2));
  }
}

kernel void joinHalves(constant Launch& launch [[buffer(0)]],
                       device const uint* highHalves [[buffer(1)]],
                       device const uint* lowHalves [[buffer(2)]],
                       constant ulong& flip [[buffer(3)]],
                       device ulong* results [[buffer(4)]],
                       uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i < launch.count) results[i] = ((ulong(highHalves[i]) << 32) | lowHalves[i]) ^ flip;
}

/// Narrows four limbs to the 8 bytes of a kCount or a kSumDouble.
kernel void narrowSums(constant Launch& launch [[buffer(0)]],
                       device const ulong* sums [[buffer(1)]],
                       constant uint& part [[buffer(2)]],
                       device const uint* scales [[buffer(3)]],
                       device ulong* results [[buffer(4)]],
                       uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i >= launch.count) return;
  Wide sum = Wide{sums[2 * i], sums[2 * i + 1]};
  results[i] = part == kSumDouble ? doubleOf(sum, scales[i]) : sum.low;
}
