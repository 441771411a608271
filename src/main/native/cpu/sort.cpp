// A stable radix sort of (key word, row) entries.
//
// A range too large for the cache is partitioned by all threads on the top bits of its span, into
// buckets of similar size. Each bucket is then sorted by one thread, within the cache, on the next
// bits. Entries that still tie go round again, on the bits that are left and then on the next word.
// Every step measures the span anew, so constant bits, skew and outliers cost at most a pass.
#include <numeric>
#include <utility>

#include "cpu_device.h"
#include "simd.h"
#include "workers.h"

namespace isinglass::cpu {
namespace {

constexpr size_t kInsertionRows = 24;
constexpr size_t kCacheRows = size_t{1} << 16;
constexpr size_t kBucketRows = size_t{1} << 14;
constexpr size_t kMaxBuckets = 1024;
constexpr unsigned kMaxBinBits = 16;
constexpr unsigned kMaxDigitBits = 11;

struct Entries {
  Word* keys;
  Row* rows;

  Entries from(size_t offset) const { return {keys + offset, rows + offset}; }
};

void loadWord(const Word* word, Entries entries, size_t count) {
  for (size_t i = 0; i < count; i++) entries.keys[i] = word[entries.rows[i]];
}

/// Sorts up to `kCacheRows` entries in place, on one thread.
class CacheSorter {
 public:
  static size_t workspaceWords(size_t rows) {
    return 2 * std::min(rows, kCacheRows) + (size_t{1} << kMaxDigitBits);
  }

  CacheSorter(const Keys& keys, Word* workspace)
      : keys_(keys), counts_(workspace), items_(workspace + (size_t{1} << kMaxDigitBits)) {}

  void sort(Entries entries, size_t count, size_t word) {
    if (count <= kInsertionRows) {
      insertionSort(entries, count);
      sortTies(entries, count, word, 0, 0);
      return;
    }
    Bounds bounds = Bounds::of(entries.keys, count);
    unsigned spanBits = bitWidth(bounds.span());
    // Some 256 times more digit values than entries leave few ties.
    unsigned bits = std::min({spanBits, bitWidth(count) + 8, 2 * kMaxDigitBits});
    unsigned shift = spanBits - bits;
    if (bits > 0) vectorized([&] { radixSort(entries, count, bounds.least, shift, bits); });
    sortTies(entries, count, word, bounds.least, shift);
  }

 private:
  static void insertionSort(Entries entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
      Word key = entries.keys[i];
      Row row = entries.rows[i];
      size_t place = i;
      for (; place > 0 && entries.keys[place - 1] > key; place--) {
        entries.keys[place] = entries.keys[place - 1];
        entries.rows[place] = entries.rows[place - 1];
      }
      entries.keys[place] = key;
      entries.rows[place] = row;
    }
  }

  /// Two least-significant-digit passes over `bits` bits of `(key - least) >> shift`.
  void radixSort(Entries entries, size_t count, Word least, unsigned shift, unsigned bits) {
    const unsigned lowBits = bits / 2;
    const size_t lowSize = size_t{1} << lowBits;
    const size_t highSize = size_t{1} << (bits - lowBits);
    // Each counter is a word: the low digit's count in its low half, the high digit's above.
    Word* counts = counts_;
    std::fill_n(counts, highSize, 0);
    for (size_t i = 0; i < count; i++) {
      Word digits = (entries.keys[i] - least) >> shift;
      counts[digits & (lowSize - 1)] += 1;
      counts[digits >> lowBits] += Word{1} << 32;
    }
    std::exclusive_scan(counts, counts + highSize, counts, Word{0});

    Word* keys = items_;
    Word* rows = items_ + count;
    for (size_t i = 0; i < count; i++) {
      Word key = entries.keys[i];
      auto place = static_cast<Row>(counts[(key - least) >> shift & (lowSize - 1)]++);
      keys[place] = key;
      rows[place] = entries.rows[i];
    }
    for (size_t i = 0; i < count; i++) {
      Word key = keys[i];
      Word& counter = counts[(key - least) >> shift >> lowBits];
      size_t place = counter >> 32;
      counter += Word{1} << 32;
      entries.keys[place] = key;
      entries.rows[place] = static_cast<Row>(rows[i]);
    }
  }

  /// Finishes the runs of entries that agree on `(key - least) >> shift`.
  void sortTies(Entries entries, size_t count, size_t word, Word least, unsigned shift) {
    const bool wordIsDone = shift == 0;
    if (wordIsDone && word + 1 == keys_.words.size()) return;
    for (size_t begin = 0, end; begin < count; begin = end) {
      Word prefix = (entries.keys[begin] - least) >> shift;
      for (end = begin + 1; end < count && (entries.keys[end] - least) >> shift == prefix;) end++;
      if (end - begin == 1) continue;
      if (wordIsDone) loadWord(keys_.words[word + 1], entries.from(begin), end - begin);
      sort(entries.from(begin), end - begin, wordIsDone ? word + 1 : word);
    }
  }

  const Keys& keys_;
  Word* counts_;
  Word* items_;
};

/// Splits entries into buckets of similar size, in key order, keeping their order within a bucket.
class Partition {
 public:
  static size_t scratchBytes(size_t rows, unsigned threads) {
    return rows <= kCacheRows ? 0 : (partsFor(rows, threads) * sizeof(Row) + 2) << kMaxBinBits;
  }

  Partition(const Workers& workers, const Word* keys, size_t count, Bounds bounds)
      : workers_(workers),
        keys_(keys),
        count_(count),
        least_(bounds.least),
        shift_(bitWidth(bounds.span() >> std::min(kMaxBinBits, bitWidth(count) - 5))),
        bins_((bounds.span() >> shift_) + 1),
        parts_(partsFor(count, workers.threads)),
        histograms_(workers.call.memory, parts_ * bins_),
        bucketOfBin_(workers.call.memory, bins_) {}

  /// Without `rows`, an entry's row is its position. Returns the buckets.
  std::vector<Range> into(Entries target, const Row* rows) {
    workers_.run(count_, parts_, [&](size_t part, unsigned) { vectorized([&] { count(part); }); });
    std::vector<Range> buckets = planBuckets();
    workers_.run(count_, parts_, [&](size_t part, unsigned) {
      vectorized([&] { scatter(part, rows, target); });
    });
    return buckets;
  }

 private:
  static size_t partsFor(size_t rows, unsigned threads) {
    // Several parts for each thread, once they are long, so that a cancellation is seen soon.
    return Workers::worthFor(rows, threads) * (1 + rows / threads / (size_t{1} << 22));
  }

  void count(size_t part) {
    Row* histogram = &histograms_[part * bins_];
    std::fill_n(histogram, bins_, 0);
    const auto [begin, end] = Range{0, count_}.part(part, parts_);
    const Word least = least_;
    const unsigned shift = shift_;
    for (size_t i = begin; i < end; i++) histogram[(keys_[i] - least) >> shift]++;
  }

  /// Joins neighbouring bins into buckets, and sets where each part writes into each bucket.
  std::vector<Range> planBuckets() {
    const size_t wanted = std::max(kBucketRows, count_ / kMaxBuckets);
    std::vector<Range> buckets{{0, 0}};
    cursors_.assign(parts_, {0});
    for (size_t bin = 0; bin < bins_; bin++) {
      size_t size = 0;
      for (size_t part = 0; part < parts_; part++) size += histograms_[part * bins_ + bin];
      if (size > 0 && buckets.back().size() > 0 && buckets.back().size() + size > wanted) {
        buckets.push_back({buckets.back().end, buckets.back().end});
        for (std::vector<Row>& cursors : cursors_) cursors.push_back(0);
      }
      buckets.back().end += size;
      bucketOfBin_[bin] = static_cast<uint16_t>(buckets.size() - 1);
      for (size_t part = 0; part < parts_; part++) {
        cursors_[part].back() += histograms_[part * bins_ + bin];
      }
    }
    Row offset = 0;
    for (size_t bucket = 0; bucket < buckets.size(); bucket++) {
      for (std::vector<Row>& cursors : cursors_) offset += std::exchange(cursors[bucket], offset);
    }
    return buckets;
  }

  void scatter(size_t part, const Row* rows, Entries target) {
    std::vector<Row> ownCursors = cursors_[part];  // Apart from other threads' cache lines.
    Row* cursors = ownCursors.data();
    const auto [begin, end] = Range{0, count_}.part(part, parts_);
    const Word least = least_;
    const unsigned shift = shift_;
    const Word* keys = keys_;
    const uint16_t* bucketOfBin = bucketOfBin_.get();
    for (size_t i = begin; i < end; i++) {
      Word key = keys[i];
      size_t place = cursors[bucketOfBin[(key - least) >> shift]]++;
      // The hardware follows a few streams of writes, not a thousand.
      __builtin_prefetch(target.keys + place + 8, 1);
      __builtin_prefetch(target.rows + place + 16, 1);
      target.keys[place] = key;
      target.rows[place] = rows == nullptr ? static_cast<Row>(i) : rows[i];
    }
  }

  const Workers& workers_;
  const Word* keys_;
  size_t count_;
  Word least_;
  unsigned shift_;
  size_t bins_;
  size_t parts_;
  Scratch<Row> histograms_;
  Scratch<uint16_t> bucketOfBin_;
  std::vector<std::vector<Row>> cursors_;
};

class Sorter {
 public:
  Sorter(const Workers& workers, const Keys& keys, Row* permutation)
      : workers_(workers),
        keys_(keys),
        permutation_(permutation),
        words_(workers.call.memory, keys.rows),
        // Only a bucket too large for the cache touches the spares.
        spareWords_(workers.call.memory, keys.rows > kCacheRows ? keys.rows : 0),
        spareRows_(workers.call.memory, keys.rows > kCacheRows ? keys.rows : 0),
        workspaceWords_(CacheSorter::workspaceWords(keys.rows)),
        workspaces_(workers.call.memory,
                    workspaceWords_ * Workers::worthFor(keys.rows, workers.threads)) {}

  void sort() {
    const Entries home{words_.get(), permutation_};
    const Entries spare{spareWords_.get(), spareRows_.get()};
    const size_t rows = keys_.rows;
    if (rows <= kCacheRows) {
      std::copy_n(keys_.words[0], rows, home.keys);
      std::iota(home.rows, home.rows + rows, 0);
      sortBuckets({{0, rows}}, 0, home, spare, 0);
      return;
    }
    for (size_t word = 0; word < keys_.words.size(); word++) {
      Bounds bounds = Bounds::of(workers_, keys_.words[word], rows);
      if (bounds.span() == 0) continue;
      auto buckets = Partition(workers_, keys_.words[word], rows, bounds).into(home, nullptr);
      sortBuckets(buckets, 0, home, spare, word);
      return;
    }
    std::iota(home.rows, home.rows + rows, 0);
  }

 private:
  /// Sorts buckets of `entries` into the permutation. Both `entries` and `spare` start at position
  /// `offset` of their arrays.
  void sortBuckets(const std::vector<Range>& buckets, size_t offset, Entries entries, Entries spare,
                   size_t word) {
    workers_.run(buckets.back().end, buckets.size(), [&](size_t task, unsigned worker) {
      Range bucket = buckets[task];
      if (bucket.size() > kCacheRows) return;
      CacheSorter(keys_, &workspaces_[worker * workspaceWords_])
          .sort(entries.from(bucket.begin), bucket.size(), word);
      deliver(entries.rows + bucket.begin, bucket.size(), offset + bucket.begin);
    });
    for (Range bucket : buckets) {
      if (bucket.size() <= kCacheRows) continue;
      sortLarge(bucket.size(), offset + bucket.begin, entries.from(bucket.begin),
                spare.from(bucket.begin), word);
    }
  }

  void sortLarge(size_t count, size_t offset, Entries entries, Entries spare, size_t word) {
    Bounds bounds = Bounds::of(workers_, entries.keys, count);
    while (bounds.span() == 0) {
      if (++word == keys_.words.size()) return deliver(entries.rows, count, offset);
      workers_.forBlocks(count, [&](Range block) {
        loadWord(keys_.words[word], entries.from(block.begin), block.size());
      });
      bounds = Bounds::of(workers_, entries.keys, count);
    }
    auto buckets = Partition(workers_, entries.keys, count, bounds).into(spare, entries.rows);
    sortBuckets(buckets, offset, spare, entries, word);
  }

  void deliver(const Row* rows, size_t count, size_t offset) {
    if (rows != permutation_ + offset) std::copy_n(rows, count, permutation_ + offset);
  }

  const Workers& workers_;
  const Keys& keys_;
  Row* permutation_;
  Scratch<Word> words_;
  Scratch<Word> spareWords_;
  Scratch<Row> spareRows_;
  size_t workspaceWords_;
  Scratch<Word> workspaces_;
};

}  // namespace

size_t CpuDevice::sortScratchBytes(size_t rows) const {
  return rows * (2 * sizeof(Word) + sizeof(Row)) + Partition::scratchBytes(rows, threads_) +
         Workers::worthFor(rows, threads_) * CacheSorter::workspaceWords(rows) * sizeof(Word);
}

void CpuDevice::sort(const Call& call, const Keys& keys, Row* permutation) {
  Workers workers{call, threads_};
  Sorter(workers, keys, permutation).sort();
}

}  // namespace isinglass::cpu
