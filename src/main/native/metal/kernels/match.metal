// Equi-join, once both sides' rows know their leader among the build rows (group.metal), and the
// build rows are sorted by leader.

/// Notes, at each leader, where its run of sorted build rows starts and ends.
kernel void findRuns(constant Launch& launch [[buffer(0)]],
                     device const uint* sortedLeaders [[buffer(1)]],
                     device uint* runStarts [[buffer(2)]],
                     device uint* runEnds [[buffer(3)]],
                     uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i >= launch.count || sortedLeaders[i] == kAbsent) return;
  uint leader = sortedLeaders[i];
  if (i == 0 || sortedLeaders[i - 1] != leader) runStarts[leader] = i;
  if (i + 1 == launch.count || sortedLeaders[i + 1] != leader) runEnds[leader] = i + 1;
}

/// Tile kernel. `starts` holds each probe row's leader on entry. The total has two limbs.
kernel void countPairs(constant Launch& launch [[buffer(0)]],
                       device uint* starts [[buffer(1)]],
                       device uint* counts [[buffer(2)]],
                       device const uint* runStarts [[buffer(3)]],
                       device const uint* runEnds [[buffer(4)]],
                       constant uint& flags [[buffer(5)]],
                       device atomic_uint* matched [[buffer(6)]],
                       device atomic_uint* total [[buffer(7)]],
                       uint team [[threadgroup_position_in_grid]],
                       uint member [[thread_index_in_threadgroup]]) {
  threadgroup atomic_uint tileTotal[2];
  if (member < 2) atomic_store_explicit(tileTotal + member, 0u, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint begin = launch.first + team * kTileRows;
  uint end = min(begin + kTileRows, launch.count);
  ulong own = 0;
  for (uint row = begin + member; row < end; row += kThreads) {
    uint leader = starts[row];
    uint count = (flags & kKeepUnmatched) != 0 ? 1 : 0;
    if (leader != kAbsent) {
      starts[row] = runStarts[leader];
      count = runEnds[leader] - runStarts[leader];
      atomic_store_explicit(matched + leader, 1u, memory_order_relaxed);
    }
    counts[row] = count;
    own += count;
  }
  addWide(tileTotal + 0, 2, own, 0);
  threadgroup_barrier(mem_flags::mem_threadgroup);

  if (member == 0) addWide(total, 2, loadLimbs(tileTotal + 0), 0);
}

kernel void markUnmatched(constant Launch& launch [[buffer(0)]],
                          device const uint* leaders [[buffer(1)]],
                          device const uint* matched [[buffer(2)]],
                          device uint* marks [[buffer(3)]],
                          uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row >= launch.count) return;
  marks[row] = leaders[row] == kAbsent || matched[leaders[row]] == 0 ? 1 : 0;
}

/// A thread per pair, not per probe row, so that one frequent key does not hold up the rest.
kernel void writePairs(constant Launch& launch [[buffer(0)]],
                       device const uint* offsets [[buffer(1)]],
                       constant uint& probeCount [[buffer(2)]],
                       device const uint* starts [[buffer(3)]],
                       device const uint* partners [[buffer(4)]],
                       device uint* probeRows [[buffer(5)]],
                       device uint* buildRows [[buffer(6)]],
                       uint place [[thread_position_in_grid]]) {
  uint pair = launch.first + place;
  if (pair >= launch.count) return;
  uint row = 0;  // Becomes the last row whose offset is not past this pair.
  for (uint end = probeCount; end - row > 1;) {
    uint middle = row + (end - row) / 2;
    if (offsets[middle] <= pair) {
      row = middle;
    } else {
      end = middle;
    }
  }
  probeRows[pair] = row;
  buildRows[pair] =
      starts[row] == kAbsent ? uint(kAbsent) : partners[starts[row] + (pair - offsets[row])];
}
