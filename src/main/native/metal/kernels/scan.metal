// Prefix sums and compaction. Threadgroups cannot wait for each other, so a scan is three dispatches:
// within tiles, over the tiles' totals, and adding those back.

/// Leaves a gap after every 32 items, so that the threads' runs start in different memory banks.
inline uint padded(uint i) { return i + i / kLanes; }

/// Tile kernel: replaces each item by the sum of those before it in its tile.
kernel void scanTiles(constant Launch& launch [[buffer(0)]],
                      device uint* items [[buffer(1)]],
                      device uint* tileTotals [[buffer(2)]],
                      uint team [[threadgroup_position_in_grid]],
                      uint simdgroup [[simdgroup_index_in_threadgroup]],
                      uint lane [[thread_index_in_simdgroup]]) {
  threadgroup uint staged[kTileRows + kTileRows / kLanes];
  threadgroup uint simdgroupTotals[kSimdgroups];
  uint member = memberOf(simdgroup, lane);
  uint begin = launch.first + team * kTileRows;
  // Neighbouring threads move neighbouring items, but each thread sums a run of its own.
  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    uint i = turn * kThreads + member;
    staged[padded(i)] = begin + i < launch.count ? items[begin + i] : 0;
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  uint run = member * kRowsPerThread;
  uint own = 0;
  for (uint turn = 0; turn < kRowsPerThread; turn++) own += staged[padded(run + turn)];
  uint before = sumOfEarlierMembers(own, simdgroupTotals + 0, simdgroup, lane);
  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    uint item = staged[padded(run + turn)];
    staged[padded(run + turn)] = before;
    before += item;
  }
  if (member == kThreads - 1) tileTotals[begin / kTileRows] = before;
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint turn = 0; turn < kRowsPerThread; turn++) {
    uint i = turn * kThreads + member;
    if (begin + i < launch.count) items[begin + i] = staged[padded(i)];
  }
}

kernel void addTileOffsets(constant Launch& launch [[buffer(0)]],
                           device uint* items [[buffer(1)]],
                           device const uint* tileOffsets [[buffer(2)]],
                           uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i < launch.count) items[i] += tileOffsets[i / kTileRows];
}

/// Lists the marked rows, given the scan of their marks followed by its total.
kernel void compactRows(constant Launch& launch [[buffer(0)]],
                        device const uint* offsets [[buffer(1)]],
                        device uint* rows [[buffer(2)]],
                        uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row < launch.count && offsets[row + 1] != offsets[row]) rows[offsets[row]] = row;
}
