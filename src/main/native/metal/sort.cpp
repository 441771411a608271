#include "metal_device.h"

namespace isinglass::metal {

RadixSort::RadixSort(Stream& stream, Row count, Row* rows)
    : stream_(stream),
      count_(count),
      digitCounts_(contract::kDigits * ceilDivide(count, contract::kTileRows)),
      firstKeys_(stream.memory(), count),
      secondKeys_(stream.memory(), count),
      secondRows_(stream.memory(), count),
      offsets_(stream.memory(), digitCounts_ + 1),
      keys_(firstKeys_.get()),
      spareKeys_(secondKeys_.get()),
      rows_(rows),
      spareRows_(secondRows_.get()) {
  fill(stream, rows, count, 0, 1);
}

void RadixSort::sortBy(uint32_t bits) {
  while (bits != 0) {
    const uint32_t shift = __builtin_ctz(bits);
    bits &= ~((contract::kDigits - 1) << shift);
    stream_.forTiles("countDigits", count_, {keys_, shift, offsets_.get()});
    scan(stream_, offsets_.get(), digitCounts_);
    stream_.forTiles("scatterByDigit", count_,
                     {keys_, rows_, shift, offsets_.get(), spareKeys_, spareRows_});
    std::swap(keys_, spareKeys_);
    std::swap(rows_, spareRows_);
  }
}

void RadixSort::deliver() {
  if (rows_ == secondRows_.get()) copy(stream_, rows_, count_, spareRows_);
}

void MetalDevice::sort(const Call& call, const Keys& keys, Row* permutation) {
  Stream stream(gpu_, call);
  const size_t words = keys.words.size();
  Scratch<Word> varying(call.memory, words);
  fill(stream, varying.get(), 2 * words, 0);
  for (size_t word = 0; word < words; word++) {
    stream.forTiles("findVaryingBits", keys.rows, {keys.words[word], &varying[word]});
  }
  stream.finish();

  // From the least significant bits that vary to the most, 32 at a time.
  RadixSort sorter(stream, keys.rows, permutation);
  for (size_t word = words; word-- > 0;) {
    for (Word bits = varying[word]; bits != 0;) {
      const uint32_t shift = __builtin_ctzll(bits);
      stream.forItems("loadSortKeys", keys.rows,
                      {keys.words[word], sorter.rows(), shift, sorter.keys()});
      sorter.sortBy(static_cast<uint32_t>(bits >> shift));
      bits &= ~(Word{UINT32_MAX} << shift);
    }
  }
  sorter.deliver();
  stream.finish();
}

}  // namespace isinglass::metal
