// One pass of a stable least-significant-digit radix sort is countDigits, a scan, and scatterByDigit.
// A threadgroup has one thread per digit value.

/// Tile kernel: sets, in two limbs, the bits in which some word differs from the first.
kernel void findVaryingBits(constant Launch& launch [[buffer(0)]],
                            device const ulong* words [[buffer(1)]],
                            device atomic_uint* varying [[buffer(2)]],
                            uint team [[threadgroup_position_in_grid]],
                            uint member [[thread_index_in_threadgroup]]) {
  uint begin = launch.first + team * kTileRows;
  uint end = min(begin + kTileRows, launch.count);
  ulong bits = 0;
  for (uint i = begin + member; i < end; i += kThreads) bits |= words[i] ^ words[0];
  uint low = simd_or(uint(bits));
  uint high = simd_or(uint(bits >> 32));
  if (member % kLanes == 0) {
    atomic_fetch_or_explicit(varying, low, memory_order_relaxed);
    atomic_fetch_or_explicit(varying + 1, high, memory_order_relaxed);
  }
}

/// Takes 32 bits of each row's word, in the rows' present order.
kernel void loadSortKeys(constant Launch& launch [[buffer(0)]],
                         device const ulong* words [[buffer(1)]],
                         device const uint* rows [[buffer(2)]],
                         constant uint& shift [[buffer(3)]],
                         device uint* keys [[buffer(4)]],
                         uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i < launch.count) keys[i] = uint(words[rows[i]] >> shift);
}

inline uint digitOf(uint key, uint shift) { return (key >> shift) & (kDigits - 1); }

/// Counts are laid out by digit, then tile, so that their scan is where each tile's digit goes.
inline uint countIndex(uint digit, uint tile, uint rows) {
  return digit * ((rows + kTileRows - 1) / kTileRows) + tile;
}

/// Tile kernel.
kernel void countDigits(constant Launch& launch [[buffer(0)]],
                        device const uint* keys [[buffer(1)]],
                        constant uint& shift [[buffer(2)]],
                        device uint* counts [[buffer(3)]],
                        uint team [[threadgroup_position_in_grid]],
                        uint member [[thread_index_in_threadgroup]]) {
  threadgroup atomic_uint histogram[kDigits];
  uint tile = launch.first / kTileRows + team;
  uint end = min((tile + 1) * kTileRows, launch.count);
  atomic_store_explicit(histogram + member, 0u, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint i = tile * kTileRows + member; i < end; i += kThreads) {
    atomic_fetch_add_explicit(histogram + digitOf(keys[i], shift), 1u, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  counts[countIndex(member, tile, launch.count)] =
      atomic_load_explicit(histogram + member, memory_order_relaxed);
}

inline uint lanesWhere(bool condition) {
  return uint(static_cast<simd_vote::vote_t>(simd_ballot(condition)));
}

/// Tile kernel. Each SIMD-group takes consecutive entries, 32 at a time, and ranks each among the
/// earlier ones with its digit. Adding the counts of earlier SIMD-groups and tiles keeps the order.
kernel void scatterByDigit(constant Launch& launch [[buffer(0)]],
                           device const uint* keys [[buffer(1)]],
                           device const uint* rows [[buffer(2)]],
                           constant uint& shift [[buffer(3)]],
                           device const uint* offsets [[buffer(4)]],
                           device uint* sortedKeys [[buffer(5)]],
                           device uint* sortedRows [[buffer(6)]],
                           uint team [[threadgroup_position_in_grid]],
                           uint member [[thread_index_in_threadgroup]]) {
  threadgroup uint counts[kSimdgroups * kDigits];
  uint tile = launch.first / kTileRows + team;
  uint lane = member % kLanes;
  uint ownCounts = member / kLanes * kDigits;
  uint begin = tile * kTileRows + member / kLanes * kLanes * kRowsPerThread;
  for (uint i = 0; i < kSimdgroups; i++) counts[i * kDigits + member] = 0;
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint ranks[kRowsPerThread];
  // The loop's condition is the same for all lanes of a SIMD-group.
  for (uint turn = 0; turn < kRowsPerThread && begin + turn * kLanes < launch.count; turn++) {
    uint i = begin + turn * kLanes + lane;
    bool inside = i < launch.count;
    uint digit = inside ? digitOf(keys[i], shift) : 0;
    uint peers = lanesWhere(inside);
    for (uint bit = 0; bit < kDigitBits; bit++) {
      bool isSet = ((digit >> bit) & 1) != 0;
      uint lanes = lanesWhere(isSet);
      peers &= isSet ? lanes : ~lanes;
    }
    uint earlierPeers = popcount(peers & ((1u << lane) - 1));
    ranks[turn] = counts[ownCounts + digit] + earlierPeers;
    simdgroup_barrier(mem_flags::mem_threadgroup);
    if (inside && earlierPeers == 0) counts[ownCounts + digit] += popcount(peers);
    simdgroup_barrier(mem_flags::mem_threadgroup);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint offset = offsets[countIndex(member, tile, launch.count)];
  for (uint i = 0; i < kSimdgroups; i++) {
    uint count = counts[i * kDigits + member];
    counts[i * kDigits + member] = offset;
    offset += count;
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    uint i = begin + turn * kLanes + lane;
    if (i >= launch.count) break;
    uint target = counts[ownCounts + digitOf(keys[i], shift)] + ranks[turn];
    sortedKeys[target] = keys[i];
    sortedRows[target] = rows[i];
  }
}
