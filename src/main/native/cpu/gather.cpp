#include "cpu_device.h"
#include "workers.h"

namespace isinglass::cpu {
namespace {

/// How many rows ahead to ask for: enough to keep the memory system's queues full.
constexpr size_t kPrefetchRows = 48;

/// Prefetches stop at the second-level cache. Into the first, a random gather from 10 million rows
/// takes about 1.7 times as long on an AMD EPYC.
constexpr int kSecondLevel = 2;

struct TwoWords {
  Word low;
  Word high;
};

template <typename T>
void gatherValues(const GatherInput& input, Range block, void* target) {
  const T* source = static_cast<const T*>(input.source);
  const Row* rows = input.rows;
  const Row sourceRows = input.sourceRows;
  T* values = static_cast<T*>(target);
  for (size_t i = block.begin; i < block.end; i++) {
    if (i + kPrefetchRows < block.end) {
      __builtin_prefetch(source + rows[i + kPrefetchRows], 0, kSecondLevel);
    }
    values[i] = rows[i] < sourceRows ? source[rows[i]] : T{};
  }
}

void gatherBits(const GatherInput& input, Range block, void* target) {
  const Bitmap source{static_cast<const uint8_t*>(input.source)};
  const Row* rows = input.rows;
  const Row sourceRows = input.sourceRows;
  for (size_t begin = block.begin; begin < block.end; begin += 8) {
    unsigned byte = 0;
    for (size_t i = begin; i < std::min(block.end, begin + 8); i++) {
      if (rows[i] < sourceRows) byte |= unsigned{source.has(rows[i])} << (i - begin);
    }
    static_cast<uint8_t*>(target)[begin / 8] = static_cast<uint8_t>(byte);
  }
}

using GatherBlock = void (*)(const GatherInput&, Range, void*);

GatherBlock gatherOfWidth(unsigned width) {
  switch (width) {
    case 0:
      return gatherBits;
    case 1:
      return gatherValues<uint8_t>;
    case 2:
      return gatherValues<uint16_t>;
    case 4:
      return gatherValues<uint32_t>;
    case 8:
      return gatherValues<Word>;
    default:
      return gatherValues<TwoWords>;
  }
}

}  // namespace

void CpuDevice::gather(const Call& call, const GatherInput& input, void* target) {
  const auto gatherBlock = gatherOfWidth(input.width);
  if (input.count <= kBlockRows) return gatherBlock(input, {0, input.count}, target);
  Workers{call, threads_}.forBlocks(input.count,
                                    [&](Range block) { gatherBlock(input, block, target); });
}

}  // namespace isinglass::cpu
