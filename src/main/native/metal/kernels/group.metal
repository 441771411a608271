// Finds each row's leader: the first row with the same key.
//
// Keys are taken a word at a time, so their width needs no more buffers: rows that share a leader and
// the next word share the next leader. A hash slot holds a row, not a key, so one 32-bit
// compare-and-swap claims it. There are more slots than rows, so every search ends.

inline uint homeSlot(uint leader, ulong word, uint capacity) {
  ulong hash = word + ulong(leader) * 0xD6E8FEB86659FD93ul;
  hash = (hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15ul;
  hash = (hash ^ (hash >> 29)) * 0xBF58476D1CE4E5B9ul;
  return uint(((hash >> 32) * capacity) >> 32);
}

inline uint nextSlot(uint slot, uint capacity) { return slot + 1 == capacity ? 0 : slot + 1; }

/// Before any word is seen, all present rows are alike.
kernel void startLeaders(constant Launch& launch [[buffer(0)]],
                         device const uchar* validity [[buffer(1)]],
                         constant uint& flags [[buffer(2)]],
                         device uint* leaders [[buffer(3)]],
                         uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row >= launch.count) return;
  leaders[row] = isPresent(validity, flags & kHasValidity, row) ? 0u : uint(kAbsent);
}

/// Leaves the first row of each (leader, word) in a slot.
kernel void insertRows(constant Launch& launch [[buffer(0)]],
                       device const uint* leaders [[buffer(1)]],
                       device const ulong* words [[buffer(2)]],
                       device atomic_uint* slots [[buffer(3)]],
                       constant uint& capacity [[buffer(4)]],
                       uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row >= launch.count || leaders[row] == kAbsent) return;
  uint slot = homeSlot(leaders[row], words[row], capacity);
  while (true) {
    uint holder = atomic_load_explicit(slots + slot, memory_order_relaxed);
    if (holder == kAbsent) {
      // This may fail for no reason; either way the slot is read again.
      if (atomic_compare_exchange_weak_explicit(slots + slot, &holder, row, memory_order_relaxed,
                                                memory_order_relaxed)) {
        return;
      }
    } else if (leaders[holder] == leaders[row] && words[holder] == words[row]) {
      if (row < holder) atomic_fetch_min_explicit(slots + slot, row, memory_order_relaxed);
      return;
    } else {
      slot = nextSlot(slot, capacity);
    }
  }
}

/// Replaces each row's leader by the table's row with that leader and word, or by kAbsent.
kernel void refineLeaders(constant Launch& launch [[buffer(0)]],
                          device uint* leaders [[buffer(1)]],
                          device const ulong* words [[buffer(2)]],
                          device const uint* tableLeaders [[buffer(3)]],
                          device const ulong* tableWords [[buffer(4)]],
                          device const uint* slots [[buffer(5)]],
                          constant uint& capacity [[buffer(6)]],
                          uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row >= launch.count || leaders[row] == kAbsent) return;
  uint slot = homeSlot(leaders[row], words[row], capacity);
  uint holder = slots[slot];
  while (holder != kAbsent &&
         (tableLeaders[holder] != leaders[row] || tableWords[holder] != words[row])) {
    slot = nextSlot(slot, capacity);
    holder = slots[slot];
  }
  leaders[row] = holder;
}

kernel void markLeaders(constant Launch& launch [[buffer(0)]],
                        device const uint* leaders [[buffer(1)]],
                        device uint* marks [[buffer(2)]],
                        uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row < launch.count) marks[row] = leaders[row] == row ? 1 : 0;
}
