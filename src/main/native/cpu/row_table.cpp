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
    : workers_(workers), keys_(keys), firstRows_(firstRows) {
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
  number(ids);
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

/// Writes where each row's search starts, or kNoRow where it cannot succeed, and prefetches there.
void RowTable::homeSlots(const Keys& keys, Range batch, Row* slots) const {
  const size_t count = batch.size();
  const size_t capacity = capacity_;
  vectorized([&] {
    if (directBase_) {
      const Word* words = keys.words[0] + batch.begin;
      const Word base = *directBase_;
      for (size_t i = 0; i < count; i++) {
        slots[i] = words[i] - base < capacity ? static_cast<Row>(words[i] - base) : kNoRow;
      }
      return;
    }
    Word hashes[kBatchRows] = {};
    for (const Word* word : keys.words) {
      for (size_t i = 0; i < count; i++) hashes[i] = mix(hashes[i] ^ word[batch.begin + i]);
    }
    for (size_t i = 0; i < count; i++) slots[i] = static_cast<Row>((hashes[i] >> 32) * capacity >> 32);
  });
  if (capacity <= kFirstCapacity) return;
  for (size_t i = 0; i < count; i++) {
    if (slots[i] != kNoRow) __builtin_prefetch(&(*slots_)[slots[i]]);
  }
}

inline bool RowTable::sameKey(Row row, const Keys& others, size_t otherRow) const {
  for (size_t word = 0; word < keys_.words.size(); word++) {
    if (keys_.words[word][row] != others.words[word][otherRow]) return false;
  }
  return true;
}

/// Returns how many slots the batch claimed.
size_t RowTable::insert(Range batch, Bitmap validity, Row* slotOfRow) {
  Row* slots = slots_->get();
  const bool direct = directBase_.has_value();
  homeSlots(keys_, batch, slotOfRow + batch.begin);
  if (!direct && capacity_ > kFirstCapacity) {
    for (size_t row = batch.begin; row < batch.end; row++) {
      Row holder = load(slots[slotOfRow[row]]);
      __builtin_prefetch(keys_.words[0] + (holder == kNoRow ? row : holder));
    }
  }
  size_t claimed = 0;
  for (auto row = static_cast<Row>(batch.begin); row < batch.end; row++) {
    if (!validity.has(row)) {
      slotOfRow[row] = kNoRow;
      continue;
    }
    for (Row slot = slotOfRow[row];; slot = slot + 1 == capacity_ ? 0 : slot + 1) {
      Row holder = load(slots[slot]);
      if (holder == kNoRow && replace(slots[slot], holder, row)) {
        claimed++;
      } else if (direct || sameKey(holder, keys_, row)) {
        while (row < holder && !replace(slots[slot], holder, row)) continue;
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
void RowTable::number(Row* ids) {
  Row* slots = slots_->get();
  const size_t bitmapWords = ceilDivide(keys_.rows, 64);
  Scratch<Word> isFirst(workers_.call.memory, bitmapWords);
  Scratch<Row> firstsBefore(workers_.call.memory, bitmapWords);
  std::fill_n(isFirst.get(), bitmapWords, 0);
  workers_.call.checkpoint();
  // On one thread: the bitmap fits the cache, where plain writes beat atomic ones from many.
  for (size_t slot = 0; slot < capacity_ && keys_.rows > 0; slot++) {
    const Word taken = slots[slot] != kNoRow;
    const size_t row = taken ? slots[slot] : slot / 2;
    isFirst[std::min(row / 64, bitmapWords - 1)] |= taken << row % 64;
  }
  Row group = 0;
  for (size_t i = 0; i < bitmapWords; i++) {
    firstsBefore[i] = group;
    for (Word bits = isFirst[i]; bits != 0; bits &= bits - 1) {
      firstRows_[group++] = static_cast<Row>(i * 64 + __builtin_ctzll(bits));
    }
  }
  if (groups_ > 0) {
    workers_.forBlocks(capacity_, [&](Range block) {
      vectorized([&] {
        for (size_t slot = block.begin; slot < block.end; slot++) {
          const Row empty = slots[slot] == kNoRow ? kNoRow : 0;
          const Row row = slots[slot] & ~empty;
          const Word earlier = isFirst[row / 64] & ((Word{1} << row % 64) - 1);
          slots[slot] = (firstsBefore[row / 64] + __builtin_popcountll(earlier)) | empty;
        }
      });
    });
  }
  workers_.forBlocks(keys_.rows, [&](Range block) {
    for (size_t row = block.begin; row < block.end; row++) {
      if (ids[row] != kNoRow) ids[row] = slots[ids[row]];
    }
  });
}

void RowTable::find(const Keys& others, Bitmap validity, Range rows, Row* ids) const {
  const Row* slots = slots_->get();
  const bool direct = directBase_.has_value();
  for (size_t begin = rows.begin; begin < rows.end; begin += kBatchRows) {
    const Range batch = batchAt(begin, rows);
    homeSlots(others, batch, ids + begin);
    if (!direct && capacity_ > kFirstCapacity) {
      for (size_t row = begin; row < batch.end; row++) {
        Row group = slots[ids[row]];
        __builtin_prefetch(keys_.words[0] + firstRows_[group == kNoRow ? 0 : group]);
      }
    }
    for (size_t row = begin; row < batch.end; row++) {
      Row slot = ids[row];
      Row group = slot == kNoRow || !validity.has(row) ? kNoRow : slots[slot];
      while (!direct && group != kNoRow && !sameKey(firstRows_[group], others, row)) {
        slot = slot + 1 == capacity_ ? 0 : slot + 1;
        group = slots[slot];
      }
      ids[row] = group;
    }
  }
}

Row CpuDevice::group(const Call& call, const Keys& keys, Row* ids, Row* firstRows) {
  Workers workers{call, threads_};
  return RowTable(workers, keys, {}, ids, firstRows).groups();
}

}  // namespace isinglass::cpu
