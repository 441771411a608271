#include "device.h"

#include <algorithm>

namespace isinglass {

void* Memory::allocate(size_t bytes) {
  // An empty buffer still needs an address of its own, and Metal refuses zero bytes.
  std::unique_ptr<Allocation> allocation = allocator_(std::max<size_t>(bytes, 16));
  void* address = allocation->address;
  size_t size = allocation->bytes;
  std::lock_guard<std::mutex> lock(mutex_);
  allocations_.emplace(reinterpret_cast<uintptr_t>(address), std::move(allocation));
  bytes_ += size;
  peakBytes_ = std::max(peakBytes_, bytes_);
  return address;
}

void Memory::release(void* address) {
  std::lock_guard<std::mutex> lock(mutex_);
  auto entry = allocations_.find(reinterpret_cast<uintptr_t>(address));
  bytes_ -= entry->second->bytes;
  allocations_.erase(entry);
}

size_t Memory::peakBytes() const {
  std::lock_guard<std::mutex> lock(mutex_);
  return peakBytes_;
}

const Allocation* Memory::find(const void* address) const {
  auto position = reinterpret_cast<uintptr_t>(address);
  std::lock_guard<std::mutex> lock(mutex_);
  auto entry = allocations_.upper_bound(position);
  if (entry == allocations_.begin()) return nullptr;
  --entry;
  return position - entry->first < entry->second->bytes ? entry->second.get() : nullptr;
}

void Device::writeMatches(const Call& call, const MatchState& state, Row* probeRows,
                          Row* buildRows) {
  const auto [probePairs, unmatchedBuildRows] = *state.totals;
  if (probePairs > 0) writeProbePairs(call, state, probeRows, buildRows);
  std::fill_n(probeRows + probePairs, unmatchedBuildRows, kNoRow);
  std::copy_n(state.unmatched, unmatchedBuildRows, buildRows + probePairs);
}

}  // namespace isinglass
