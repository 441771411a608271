// One pass of a stable least-significant-digit radix sort is countDigits, a scan, and scatterByDigit.
// A threadgroup has one thread per digit value.

/// Tile kernel: sets, in two limbs, the bits in which some word differs from the first.
kernel void findVaryingBits(constant Launch& launch [[buffer(0)]],
                            device const ulong* words [[buffer(1)]],
                            device atomic_uint* varying [[buffer(2)]],
                            uint team [[threadgroup_position_in_grid]],
                            uint member [[thread_index_in_threadgroup]],
                            uint lane [[thread_index_in_simdgroup]]) {
  uint begin = launch.first + team * kTileRows;
  uint end = min(begin + kTileRows, launch.count);
  ulong bits = 0;
  for (uint i = begin + member; i < end; i += kThreads) bits |= words[i] ^ words[0];
  uint low = simd_or(uint(bits));
  uint high = simd_or(uint(bits >> 32));
  // Reading first spares nearly all of the writes, which would queue at one address.
  uint found = lane == 0 ? low : high;
  if (lane < 2 && (found & ~atomic_load_explicit(varying + lane, memory_order_relaxed)) != 0) {
    atomic_fetch_or_explicit(varying + lane, found, memory_order_relaxed);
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
  uint begin = tile * kTileRows + member;
  atomic_store_explicit(histogram + member, 0u, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint ownKeys[kRowsPerThread];  // All loads come first, so that they overlap.
  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    uint i = begin + turn * kThreads;
    ownKeys[turn] = i < launch.count ? keys[i] : 0;
  }
  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    if (begin + turn * kThreads >= launch.count) continue;
    atomic_fetch_add_explicit(histogram + digitOf(ownKeys[turn], shift), 1u, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  counts[countIndex(member, tile, launch.count)] =
      atomic_load_explicit(histogram + member, memory_order_relaxed);
}

inline uint lanesWhere(bool condition) {
  return uint(static_cast<simd_vote::vote_t>(simd_ballot(condition)));
}

/// The lanes that have the same digit as this one.
inline uint peersOf(uint digit) {
  uint peers = ~0u;
  for (uint bit = 0; bit < kDigitBits; bit++) {
    bool isSet = (digit & (1u << bit)) != 0;
    peers &= lanesWhere(isSet) ^ (isSet ? 0u : ~0u);
  }
  return peers;
}

/// Tile kernel. Each SIMD-group takes consecutive entries, 32 at a time, and ranks each among the
/// earlier ones with its digit. That sorts the tile in threadgroup memory, from where neighbouring
/// threads write each digit's entries to neighbouring addresses: first the keys, then the rows.
kernel void scatterByDigit(constant Launch& launch [[buffer(0)]],
                           device const uint* keys [[buffer(1)]],
                           device const uint* rows [[buffer(2)]],
                           constant uint& shift [[buffer(3)]],
                           device const uint* offsets [[buffer(4)]],
                           device uint* sortedKeys [[buffer(5)]],
                           device uint* sortedRows [[buffer(6)]],
                           uint team [[threadgroup_position_in_grid]],
                           uint simdgroup [[simdgroup_index_in_threadgroup]],
                           uint lane [[thread_index_in_simdgroup]]) {
  threadgroup uint counts[kSimdgroups * kDigits];
  threadgroup uint staged[kTileRows];
  threadgroup uint moves[kDigits];  // From a digit's places in the sorted tile to those in the output.
  threadgroup uint simdgroupTotals[kSimdgroups];
  uint member = memberOf(simdgroup, lane);
  uint tile = launch.first / kTileRows + team;
  uint size = min(launch.count - tile * kTileRows, uint(kTileRows));
  uint ownCounts = simdgroup * kDigits;
  uint ownFirst = simdgroup * kLanes * kRowsPerThread;
  device const uint* ownKeys = keys + tile * kTileRows + ownFirst + lane;
  device const uint* ownRows = rows + tile * kTileRows + ownFirst + lane;

  // Past the end, keys have the greatest digit, so they rank last and move no other.
  uint held[kRowsPerThread];
  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    held[turn] = ownFirst + turn * kLanes + lane < size ? ownKeys[turn * kLanes] : ~0u;
  }
  for (uint i = 0; i < kSimdgroups; i++) counts[i * kDigits + member] = 0;
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint places[kRowsPerThread];
  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    places[turn] = 0;
    if (ownFirst + turn * kLanes >= size) continue;  // The same for all lanes.
    uint digit = digitOf(held[turn], shift);
    uint peers = peersOf(digit);
    uint earlierPeers = popcount(peers & ((1u << lane) - 1));
    uint count = counts[ownCounts + digit];
    places[turn] = count + earlierPeers;
    simdgroup_barrier(mem_flags::mem_threadgroup);
    if (earlierPeers == 0) counts[ownCounts + digit] = count + popcount(peers);
    simdgroup_barrier(mem_flags::mem_threadgroup);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  // A thread for each digit turns its counts into the places where each SIMD-group's entries start.
  uint offset = offsets[countIndex(member, tile, launch.count)];
  uint total = 0;
  for (uint i = 0; i < kSimdgroups; i++) total += counts[i * kDigits + member];
  uint start = sumOfEarlierMembers(total, simdgroupTotals + 0, simdgroup, lane);
  moves[member] = offset - start;
  for (uint i = 0; i < kSimdgroups; i++) {
    uint count = counts[i * kDigits + member];
    counts[i * kDigits + member] = start;
    start += count;
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    if (ownFirst + turn * kLanes + lane >= size) continue;
    places[turn] += counts[ownCounts + digitOf(held[turn], shift)];
    staged[places[turn]] = held[turn];
    held[turn] = ownRows[turn * kLanes];
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint targets[kRowsPerThread];
  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    uint i = turn * kThreads + member;
    targets[turn] = 0;
    if (i >= size) continue;
    targets[turn] = moves[digitOf(staged[i], shift)] + i;
    sortedKeys[targets[turn]] = staged[i];
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    if (ownFirst + turn * kLanes + lane < size) staged[places[turn]] = held[turn];
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    uint i = turn * kThreads + member;
    if (i < size) sortedRows[targets[turn]] = staged[i];
  }
}
