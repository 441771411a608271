#include "cub_sort.h"

#include <cub/device/device_radix_sort.cuh>
#include <memory>
#include <numeric>

#include "check.h"

namespace {

template <typename T>
auto onGpu(size_t count, const T* values = nullptr) {
  T* memory;
  check(cudaMalloc(&memory, count * sizeof(T)));
  if (values != nullptr) check(cudaMemcpy(memory, values, count * sizeof(T), cudaMemcpyDefault));
  return std::unique_ptr<T, cudaError_t (*)(void*)>(memory, cudaFree);
}

template <typename Key, typename Measure>
std::vector<uint32_t> sortAs(const uint64_t* words, uint32_t count, int bits, Measure measure) {
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto keys = onGpu(count, std::vector<Key>(words, words + count).data());
  const auto rows = onGpu(count, order.data());
  const auto sortedKeys = onGpu<Key>(count);
  const auto sortedRows = onGpu<uint32_t>(count);
  size_t scratchBytes = 0;
  auto sort = [&](void* scratch) {
    check(cub::DeviceRadixSort::SortPairs(scratch, scratchBytes, keys.get(), sortedKeys.get(),
                                          rows.get(), sortedRows.get(), count, 0, bits));
    check(cudaDeviceSynchronize());
  };
  sort(nullptr);  // Only asks for the size.
  const auto scratch = onGpu<char>(scratchBytes);
  measure([&] { sort(scratch.get()); });
  check(cudaMemcpy(order.data(), sortedRows.get(), count * sizeof(uint32_t), cudaMemcpyDefault));
  return order;
}

}  // namespace

std::vector<uint32_t> sortWithCub(const uint64_t* keys, uint32_t rows, int bits,
                                  const std::function<void(const std::function<void()>&)>& measure) {
  return bits <= 32 ? sortAs<uint32_t>(keys, rows, bits, measure)
                    : sortAs<uint64_t>(keys, rows, bits, measure);
}
