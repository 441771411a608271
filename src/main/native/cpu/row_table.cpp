#include "row_table.h"

#include "cpu_device.h"
#include "simd.h"

namespace isinglass::cpu {
namespace {

/// Rows whose cache misses overlap.
constexpr size_t kBatchRows = 256;

/// Tables start small enough for the cache, and are filled anew at this many times the size.
constexpr size_t kFirstCapacity = size_t{1} << 16;
constexpr size_t kGrowth = 16;

size_t fullCapacity(size_t rows) { return 2 * rows + 1; }

Word mix(Word hash) {
  hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
  return (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9;
}

Row load(const Row& slot) { return __atomic_load_n(&slot, __ATOMIC_RELAXED); }

bool replace(Row& slot, Row& expected, Row row) {
  return __atomic_compare_exchange_n(&slot, &expected, row, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

Range batchAt(size_t begin, Range rows) { return {begin, std::min(rows.end, begin + kBatchRows)}; }

}  // namespace

size_t RowTable::scratchBytes(size_t rows) {
  return fullCapacity(rows) * sizeof(Row) + ceilDivide(rows, 64) * (sizeof(Word) + sizeof(Row));
}

RowTable::RowTable(const Workers& workers, const Keys& keys, Bitmap validity, Row* ids,
                   Row* firstRows)
    : workers_(workers),
      keys_(keys),
      rowMask_((Row{1} << bitWidth(keys.rows)) - 1),
      isFirst_(workers.call.memory, ceilDivide(keys.rows, 64)),
      firstsBefore_(workers.call.memory, ceilDivide(keys.rows, 64)) {
  const size_t full = fullCapacity(keys.rows);
  size_t capacity = std::min(full, kFirstCapacity);
  if (keys.words.size() == 1 && keys.rows > 0) {
    Bounds bounds = Bounds::of(workers, keys.words[0], keys.rows);
    if (bounds.span() < full) {
      directBase_ = bounds.least;
      capacity = bounds.span() + 1;
    }
  }
  // A table that is a quarter full grows; the rest is room for the batches still in flight.
  while (!fill(capacity, directBase_ || capacity == full ? keys.rows : capacity / 4, validity, ids)) {
    capacity = std::min(full, capacity * kGrowth);
  }
  number(ids, firstRows);
}

/// Gives up, and returns false, once there are more than `maxGroups` groups.
bool RowTable::fill(size_t capacity, size_t maxGroups, Bitmap validity, Row* slotOfRow) {
  capacity_ = capacity;
  slots_.emplace(workers_.call.memory, capacity);
  workers_.forBlocks(capacity,
                     [&](Range block) { std::fill_n(&(*slots_)[block.begin], block.size(), kNoRow); });
  // Every thread may insert one more batch after the limit is passed, and a slot must stay empty.
  size_t room = directBase_ || maxGroups == keys_.rows ? workers_.threads : capacity / 2 / kBatchRows;
  Workers inserters{workers_.call, static_cast<unsigned>(std::min<size_t>(workers_.threads, room))};
  std::atomic<size_t> groups{0};
  inserters.forBlocks(keys_.rows, [&](Range block) {
    for (size_t begin = block.begin; begin < block.end && groups <= maxGroups; begin += kBatchRows) {
      size_t claimed = insert(batchAt(begin, block), validity, slotOfRow);
      if (claimed > 0) groups += claimed;
    }
  });
  groups_ = static_cast<Row>(groups);
  return groups <= maxGroups;
}

/// Writes each row's tag and where its search starts, or kNoRow if it cannot succeed. Prefetches the
/// slots, and then the keys that they lead to.
void RowTable::startSearches(const Keys& keys, Range batch, Row* slots, Row* tags) const {
  const size_t count = batch.size();
  const size_t capacity = capacity_;
  const Row rowMask = rowMask_;
  vectorized([&] {
    if (directBase_) {
      const Word* words = keys.words[0] + batch.begin;
      const Word base = *directBase_;
      for (size_t i = 0; i < count; i++) {
        slots[i] = words[i] - base < capacity ? static_cast<Row>(words[i] - base) : kNoRow;
        tags[i] = 0;
      }
      return;
    }
    Word hashes[kBatchRows] = {};
    for (const Word* word : keys.words) {
      for (size_t i = 0; i < count; i++) hashes[i] = mix(hashes[i] ^ word[batch.begin + i]);
    }
    for (size_t i = 0; i < count; i++) {
      slots[i] = static_cast<Row>((hashes[i] >> 32) * capacity >> 32);
      tags[i] = static_cast<Row>(hashes[i]) & ~rowMask;
    }
  });
  if (capacity <= kFirstCapacity) return;
  const Row* table = slots_->get();
  for (size_t i = 0; i < count; i++) __builtin_prefetch(table + (slots[i] == kNoRow ? 0 : slots[i]));
  for (size_t i = 0; !directBase_ && i < count; i++) {
    const Row row = load(table[slots[i]]) ^ tags[i];
    __builtin_prefetch(keys_.words[0] + (row < rowMask ? row : 0));
  }
}

inline bool RowTable::holds(Row entry, Row tag, const Keys& others, size_t otherRow) const {
  if (directBase_) return true;
  const Row row = entry ^ tag;
  if (row > rowMask_) return false;
  for (size_t word = 0; word < keys_.words.size(); word++) {
    if (keys_.words[word][row] != others.words[word][otherRow]) return false;
  }
  return true;
}

/// Returns how many slots the batch claimed.
size_t RowTable::insert(Range batch, Bitmap validity, Row* slotOfRow) {
  Row* slots = slots_->get();
  Row tags[kBatchRows];
  startSearches(keys_, batch, slotOfRow + batch.begin, tags);
  size_t claimed = 0;
  for (auto row = static_cast<Row>(batch.begin); row < batch.end; row++) {
    if (!validity.has(row)) {
      slotOfRow[row] = kNoRow;
      continue;
    }
    const Row tag = tags[row - batch.begin];
    for (Row slot = slotOfRow[row];; slot = slot + 1 == capacity_ ? 0 : slot + 1) {
      Row entry = load(slots[slot]);
      if (entry == kNoRow && replace(slots[slot], entry, tag | row)) {
        claimed++;
      } else if (holds(entry, tag, keys_, row)) {
        while ((tag | row) < entry && !replace(slots[slot], entry, tag | row)) continue;
      } else {
        continue;
      }
      slotOfRow[row] = slot;
      break;
    }
  }
  return claimed;
}

/// A group's number is the rank of its first row among the first rows.
inline Row RowTable::groupOf(Row firstRow) const {
  const Word earlier = isFirst_[firstRow / 64] & ((Word{1} << firstRow % 64) - 1);
  return firstsBefore_[firstRow / 64] + __builtin_popcountll(earlier);
}

/// Turns each row's slot into its group's first row, and then into its group.
void RowTable::number(Row* ids, Row* firstRows) {
  const Row* slots = slots_->get();
  const Row rowMask = rowMask_;
  const std::vector<uint64_t> offsets = workers_.offsetsOfBlocks(keys_.rows, [&](Range block) {
    size_t firsts = 0;
    for (size_t begin = block.begin; begin < block.end; begin += 64) {
      Word bits = 0;
      for (size_t row = begin; row < std::min(block.end, begin + 64); row++) {
        if (row + 64 < block.end) __builtin_prefetch(slots + ids[row + 64]);
        if (ids[row] != kNoRow) ids[row] = slots[ids[row]] & rowMask;
        bits |= Word{ids[row] == row} << row % 64;
      }
      isFirst_[begin / 64] = bits;
      firsts += __builtin_popcountll(bits);
    }
    return firsts;
  });
  workers_.forBlocks(keys_.rows, [&](Range block) {
    auto group = static_cast<Row>(offsets[block.begin / kBlockRows]);
    for (size_t begin = block.begin; begin < block.end; begin += 64) {
      firstsBefore_[begin / 64] = group;
      for (Word bits = isFirst_[begin / 64]; bits != 0; bits &= bits - 1) {
        firstRows[group++] = static_cast<Row>(begin + __builtin_ctzll(bits));
      }
    }
  });
  workers_.forBlocks(keys_.rows, [&](Range block) {
    vectorized([&] {
      for (size_t row = block.begin; row < block.end; row++) {
        if (ids[row] != kNoRow) ids[row] = groupOf(ids[row]);
      }
    });
  });
}

void RowTable::find(const Keys& others, Bitmap validity, Range rows, Row* ids) const {
  const Row* slots = slots_->get();
  Row tags[kBatchRows];
  for (size_t begin = rows.begin; begin < rows.end; begin += kBatchRows) {
    const Range batch = batchAt(begin, rows);
    startSearches(others, batch, ids + begin, tags);
    vectorized([&] {
      for (size_t row = begin; row < batch.end; row++) {
        Row slot = ids[row];
        Row entry = slot == kNoRow || !validity.has(row) ? kNoRow : slots[slot];
        while (entry != kNoRow && !holds(entry, tags[row - begin], others, row)) {
          slot = slot + 1 == capacity_ ? 0 : slot + 1;
          entry = slots[slot];
        }
        ids[row] = entry == kNoRow ? kNoRow : groupOf(entry & rowMask_);
      }
    });
  }
}

Row CpuDevice::group(const Call& call, const Keys& keys, Row* ids, Row* firstRows) {
  Workers workers{call, threads_};
  return RowTable(workers, keys, {}, ids, firstRows).groups();
}

}  // namespace isinglass::cpu
