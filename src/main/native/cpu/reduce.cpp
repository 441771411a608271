// Reduces by group: each worker has accumulators of its own, which are merged at the end.
#include <cmath>
#include <cstring>

#include "cpu_device.h"
#include "workers.h"

namespace isinglass::cpu {
namespace {

struct Count {
  Word count = 0;

  void add(const Word*, size_t) { count++; }
  void merge(const Count& other) { count += other.count; }
  Word result() const { return count; }
};

struct Min {
  Word least = ~Word{0};

  void add(const Word* values, size_t row) { least = std::min(least, values[row]); }
  void merge(const Min& other) { add(&other.least, 0); }
  Word result() const { return least; }
};

struct Max {
  Word greatest = 0;

  void add(const Word* values, size_t row) { greatest = std::max(greatest, values[row]); }
  void merge(const Max& other) { add(&other.greatest, 0); }
  Word result() const { return greatest; }
};

struct SumLong {
  __int128_t sum = 0;

  void add(const Word* values, size_t row) { sum += static_cast<int64_t>(values[row]); }
  void merge(const SumLong& other) { sum += other.sum; }
  __int128_t result() const { return sum; }
};

/// Keeps what each addition rounds away (Knuth's two-sum). Plain addition could lose a billion
/// values of 1e-16 after a 1, which is outside the promised tolerance.
struct SumDouble {
  double sum = 0;
  double lost = 0;

  void add(const Word* values, size_t row) {
    double value;
    std::memcpy(&value, values + row, sizeof value);
    merge({value, -0.0});
  }

  void merge(const SumDouble& other) {
    const double next = sum + other.sum;
    const double added = next - sum;
    lost += (sum - (next - added)) + (other.sum - added) + other.lost;
    sum = next;
  }

  double result() const { return std::isfinite(lost) ? sum + lost : sum; }
};

/// Another set of accumulators pays only when it gets several rows for each group.
unsigned workersFor(size_t rows, size_t groups, unsigned threads) {
  return static_cast<unsigned>(
      std::clamp<size_t>(rows / (2 * groups + 1), 1, Workers::worthFor(rows, threads)));
}

/// Accumulators from one worker's first to the next worker's, so that they share no cache line.
size_t strideFor(size_t groups) { return groups + 16; }

template <typename Accumulator>
void reduceWith(const Call& call, unsigned threads, const ReduceInput& input, void* results) {
  const Workers workers{call, workersFor(input.rows, input.groups, threads)};
  const size_t stride = strideFor(input.groups);
  Scratch<Accumulator> accumulators(call.memory, workers.threads * stride);
  Workers{call, threads}.forBlocks(workers.threads * stride, [&](Range block) {
    std::fill_n(&accumulators[block.begin], block.size(), Accumulator{});
  });

  workers.run(input.rows, ceilDivide(input.rows, kBlockRows), [&](size_t task, unsigned worker) {
    Accumulator* own = &accumulators[worker * stride];
    const auto [reduction, ids, rows, groups, values, validity] = input;
    const size_t end = std::min<size_t>(rows, (task + 1) * kBlockRows);
    for (size_t row = task * kBlockRows; row < end; row++) {
      if (groups > kBlockRows && row + 32 < end) __builtin_prefetch(own + ids[row + 32], 1);
      if (validity.has(row)) own[ids[row]].add(values, row);
    }
  });

  Workers{call, threads}.forBlocks(input.groups, [&](Range block) {
    for (size_t group = block.begin; group < block.end; group++) {
      Accumulator total = accumulators[group];
      for (size_t worker = 1; worker < workers.threads; worker++) {
        total.merge(accumulators[worker * stride + group]);
      }
      const auto result = total.result();
      std::memcpy(static_cast<char*>(results) + group * sizeof result, &result, sizeof result);
    }
  });
}

}  // namespace

size_t CpuDevice::reduceScratchBytes(size_t rows, size_t groups) const {
  return workersFor(rows, groups, threads_) * strideFor(groups) * sizeof(SumLong);
}

void CpuDevice::reduce(const Call& call, const ReduceInput& input, void* results) {
  switch (input.reduction) {
    case Reduction::Count:
      return reduceWith<Count>(call, threads_, input, results);
    case Reduction::Min:
      return reduceWith<Min>(call, threads_, input, results);
    case Reduction::Max:
      return reduceWith<Max>(call, threads_, input, results);
    case Reduction::SumLong:
      return reduceWith<SumLong>(call, threads_, input, results);
    case Reduction::SumDouble:
      return reduceWith<SumDouble>(call, threads_, input, results);
  }
}

}  // namespace isinglass::cpu
