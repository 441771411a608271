#include "workers.h"

#include <exception>
#include <thread>

#include "simd.h"

namespace isinglass::cpu {

void Workers::run(size_t rows, size_t tasks,
                  const std::function<void(size_t, unsigned)>& body) const {
  std::atomic<size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  auto work = [&](unsigned worker) {
    try {
      for (size_t task = next++; task < tasks && !failed; task = next++) {
        if (worker == 0) call.checkpoint();
        body(task, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  size_t count = std::min<size_t>(worthFor(rows, threads), tasks);
  std::vector<std::thread> helpers;
  if (count > 1) helpers.reserve(count - 1);
  try {
    for (unsigned worker = 1; worker < count; worker++) helpers.emplace_back(work, worker);
  } catch (const std::exception&) {
    // The system has no more threads; those that started share all the tasks.
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

Bounds Bounds::of(const Word* words, size_t count) {
  return vectorized([=] {
    // AVX2 compares only signed words; independent lanes hide the latency of compare and blend.
    constexpr size_t kLanes = 16;
    constexpr Word kSign = Word{1} << 63;
    int64_t least[kLanes];
    int64_t greatest[kLanes];
    std::fill_n(least, kLanes, INT64_MAX);
    std::fill_n(greatest, kLanes, INT64_MIN);
    auto see = [&](size_t lane, Word word) {
      auto value = static_cast<int64_t>(word ^ kSign);
      least[lane] = value < least[lane] ? value : least[lane];
      greatest[lane] = value > greatest[lane] ? value : greatest[lane];
    };
    size_t i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      for (size_t lane = 0; lane < kLanes; lane++) see(lane, words[i + lane]);
    }
    for (; i < count; i++) see(0, words[i]);
    return Bounds{static_cast<Word>(*std::min_element(least, least + kLanes)) ^ kSign,
                  static_cast<Word>(*std::max_element(greatest, greatest + kLanes)) ^ kSign};
  });
}

Bounds Bounds::of(const Workers& workers, const Word* words, size_t count) {
  Bounds all;
  std::mutex mutex;
  workers.forBlocks(count, [&](Range block) {
    Bounds some = of(words + block.begin, block.size());
    std::lock_guard<std::mutex> lock(mutex);
    all = {std::min(all.least, some.least), std::max(all.greatest, some.greatest)};
  });
  return all;
}

}  // namespace isinglass::cpu
