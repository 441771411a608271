// The kernel interface that both devices implement. DeviceSession.java states the contracts.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

namespace isinglass {

using Word = uint64_t;
using Row = uint32_t;

constexpr Row kNoRow = ~Row{0};

/// A failure whose message is shown to users.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Called between dispatches, on the thread that called the kernel. It cancels by throwing.
using Checkpoint = std::function<void()>;

enum class Kernel { Sort, Group, Reduce, Match, Select, Gather };
enum class Reduction { Count, Min, Max, SumLong, SumDouble };
enum class Operation : uint64_t { CompareLongs, CompareDoubles, IsNull, Not, And, Or };
enum class Comparison : uint64_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

/// An Arrow validity bitmap. Without bits, every row is present.
struct Bitmap {
  const uint8_t* bits = nullptr;

  bool has(size_t row) const { return bits == nullptr || (bits[row >> 3] >> (row & 7) & 1) != 0; }
};

struct Keys {
  std::vector<const Word*> words;
  Row rows;
};

struct ReduceInput {
  Reduction reduction;
  const Row* ids;
  Row rows;
  Row groups;
  const Word* values;
  Bitmap validity;
};

struct MatchSide {
  Keys keys;
  Bitmap validity;
  bool keepUnmatched;
};

/// What counting a join's pairs leaves for writing them: a view of one buffer.
struct MatchState {
  struct Totals {
    uint64_t probePairs;
    uint64_t unmatchedBuildRows;
  };

  static size_t bytes(size_t probeRows, size_t buildRows) {
    return sizeof(Totals) + 2 * sizeof(Row) * (probeRows + buildRows);
  }

  MatchState(void* memory, Row probe, Row build)
      : probeRows(probe),
        totals(static_cast<Totals*>(memory)),
        starts(reinterpret_cast<Row*>(totals + 1)),
        counts(starts + probe),
        partners(counts + probe),
        unmatched(partners + build) {}

  uint64_t pairs() const { return totals->probePairs + totals->unmatchedBuildRows; }

  Row probeRows;
  Totals* totals;
  Row* starts;     // Per probe row: where its run in `partners` starts, or kNoRow.
  Row* counts;     // Per probe row: how many pairs it gives.
  Row* partners;   // Build rows: those of one key are adjacent and ascend.
  Row* unmatched;  // The kept build rows that have no partner.
};

/// One step of a postfix predicate. Without `right`, a comparison is with `literal`.
struct Instruction {
  Operation operation;
  Comparison comparison;
  const Word* left;
  Bitmap leftValidity;
  const Word* right;
  Bitmap rightValidity;
  Word literal;
};
using Program = std::vector<Instruction>;

/// The most values on a program's stack.
constexpr size_t kMaxStackDepth = 16;

struct GatherInput {
  unsigned width;  // In bytes; 0 gathers bits.
  const void* source;
  Row sourceRows;
  const Row* rows;
  Row count;
};

/// Memory that both the processor and the device can use. Destroying it frees it.
struct Allocation {
  Allocation() = default;
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  virtual ~Allocation() = default;

  void* address = nullptr;
  size_t bytes = 0;
};

/// The allocations of one session. Thread-safe.
class Memory {
 public:
  using Allocator = std::function<std::unique_ptr<Allocation>(size_t bytes)>;

  explicit Memory(Allocator allocator) : allocator_(std::move(allocator)) {}

  void* allocate(size_t bytes);
  void release(void* address);
  size_t peakBytes() const;

  /// The allocation that holds an address, or else null.
  const Allocation* find(const void* address) const;

 private:
  Allocator allocator_;
  mutable std::mutex mutex_;
  std::map<uintptr_t, std::unique_ptr<Allocation>> allocations_;
  size_t bytes_ = 0;
  size_t peakBytes_ = 0;
};

/// An array with undefined contents that a kernel holds while it runs.
template <typename T>
class Scratch {
 public:
  Scratch(Memory& memory, size_t count)
      : memory_(memory), values_(static_cast<T*>(memory.allocate(count * sizeof(T)))) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { memory_.release(values_); }

  T* get() const { return values_; }
  T& operator[](size_t index) const { return values_[index]; }

 private:
  Memory& memory_;
  T* values_;
};

/// What one call of a kernel runs with.
struct Call {
  Memory& memory;
  Checkpoint checkpoint;
};

struct Limits {
  Row maxRows;
  uint64_t maxBufferBytes;
  uint64_t maxTotalBytes;
  bool readsAnyMemory;
};

/// Thread-safe. Every kernel accepts zero rows.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string hardware() const = 0;
  virtual Limits limits() const = 0;
  virtual size_t scratchBytes(Kernel kernel, size_t rows, size_t secondSize) const = 0;
  virtual std::unique_ptr<Allocation> allocate(size_t bytes) = 0;

  virtual void sort(const Call& call, const Keys& keys, Row* permutation) = 0;
  virtual Row group(const Call& call, const Keys& keys, Row* ids, Row* firstRows) = 0;
  virtual void reduce(const Call& call, const ReduceInput& input, void* results) = 0;
  virtual void match(const Call& call, const MatchSide& probe, const MatchSide& build,
                     const MatchState& state) = 0;
  /// Writes the pairs of the probe rows; `writeMatches` adds the rest.
  virtual void writeProbePairs(const Call& call, const MatchState& state, Row* probeRows,
                               Row* buildRows) = 0;
  virtual Row select(const Call& call, const Program& program, Row rows, Row* selected) = 0;
  virtual void gather(const Call& call, const GatherInput& input, void* target) = 0;

  void writeMatches(const Call& call, const MatchState& state, Row* probeRows, Row* buildRows);
};

/// One operator's use of a device.
struct Session {
  explicit Session(Device& owner)
      : device(owner), memory([&owner](size_t bytes) { return owner.allocate(bytes); }) {}

  Device& device;
  Memory memory;
};

std::unique_ptr<Device> openCpu(unsigned threads);

/// `library` is empty for the system's Objective-C runtime and Metal. `timeout` bounds each wait.
std::unique_ptr<Device> openMetal(const std::string& library, std::chrono::milliseconds timeout);

constexpr size_t ceilDivide(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }

/// The number of bits up to and including the highest set one.
constexpr unsigned bitWidth(uint64_t value) {
  return value == 0 ? 0 : 64 - static_cast<unsigned>(__builtin_clzll(value));
}

}  // namespace isinglass
