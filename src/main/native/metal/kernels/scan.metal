// Prefix sums and compaction. Threadgroups cannot wait for each other, so a scan is three dispatches:
// within tiles, over the tiles' totals, and adding those back.

/// Tile kernel: replaces each item by the sum of those before it in its tile.
kernel void scanTiles(constant Launch& launch [[buffer(0)]],
                      device uint* items [[buffer(1)]],
                      device uint* tileTotals [[buffer(2)]],
                      uint team [[threadgroup_position_in_grid]],
                      uint member [[thread_index_in_threadgroup]]) {
  threadgroup uint simdgroupTotals[kSimdgroups];
  uint tile = launch.first / kTileRows + team;
  uint begin = tile * kTileRows + member * kRowsPerThread;
  uint end = min(begin + kRowsPerThread, launch.count);

  uint own = 0;
  for (uint i = begin; i < end; i++) own += items[i];
  uint before = simd_prefix_exclusive_sum(own);
  if (member % kLanes == kLanes - 1) simdgroupTotals[member / kLanes] = before + own;
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint i = 0; i < member / kLanes; i++) before += simdgroupTotals[i];
  for (uint i = begin; i < end; i++) {
    uint item = items[i];
    items[i] = before;
    before += item;
  }
  if (member == kThreads - 1) tileTotals[tile] = before;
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
