// Times each kernel on the GPU against the cpu device, and the sort against CUB's, by the wall clock
// around the host's call. Prints a Markdown table for each size, and fails if any results differ.
//
// Usage: timings RUNTIME-LIBRARY ROWS...
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

#include "../../../main/native/trials.h"
#include "cub_sort.h"

using namespace isinglass;

namespace {

constexpr int kRuns = 7;

using Action = std::function<void()>;

/// "median (least-most)" in milliseconds, after a run that does not count.
std::string measure(const Action& action, const Action& prepare = [] {}) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (int run = 0; run <= kRuns; run++) {
    prepare();
    const Clock::time_point start = Clock::now();
    action();
    const std::chrono::duration<double, std::milli> time = Clock::now() - start;
    if (run > 0) times.push_back(time.count());
  }
  std::sort(times.begin(), times.end());
  const int digits = times[kRuns / 2] < 10 ? 2 : times[kRuns / 2] < 100 ? 1 : 0;
  char text[64];
  std::snprintf(text, sizeof text, "%.*f (%.*f–%.*f)", digits, times[kRuns / 2], digits,
                times.front(), digits, times.back());
  return text;
}

/// One kernel call on one device, with random inputs that are the same on every device.
class Workload {
 public:
  Workload(Device& device, Row rows)
      : session_(device), device_(device), call_{session_.memory, [] {}}, rows_(rows) {}

  void sort(int bits) {
    const Word* keys = input<Word>(rows_, [=](Word random) { return random >> (64 - bits); });
    Row* order = output<Row>(rows_);
    run_ = [=] { device_.sort(call_, {{keys}, rows_}, order); };
    sortedBits_ = bits;
  }

  void group(Row groups) {
    const Word* keys = sparseKeys(rows_, groups);
    Row* ids = output<Row>(rows_);
    Row* firstRows = output<Row>(rows_);
    run_ = [=] { written(1, device_.group(call_, {{keys}, rows_}, ids, firstRows)); };
  }

  void reduce(Reduction reduction, Row groups) {
    const Row* ids = input<Row>(rows_, [=](Word random) { return random % groups; });
    const Word* values = input<Word>(rows_, [=](Word random) {
      // Few enough bits that both devices' sums of doubles are exact.
      const double number = static_cast<int32_t>(random) / 1024.0;
      if (reduction == Reduction::SumDouble) std::memcpy(&random, &number, sizeof random);
      return random;
    });
    Word* results = output<Word>(groups * (reduction == Reduction::SumLong ? 2 : 1));
    run_ = [=] { device_.reduce(call_, {reduction, ids, rows_, groups, values, {}}, results); };
  }

  /// About half of the probe rows' worth of pairs.
  void match(Row buildRows) {
    const MatchSide probe{{{sparseKeys(rows_, 2 * buildRows)}, rows_}, {}, false};
    const MatchSide build{{{sparseKeys(buildRows, 2 * buildRows)}, buildRows}, {}, false};
    const MatchState state(session_.memory.allocate(MatchState::bytes(rows_, buildRows)), rows_,
                           buildRows);
    Row* left = output<Row>(rows_);
    Row* right = output<Row>(rows_);
    run_ = [=] {
      device_.match(call_, probe, build, state);
      device_.writeMatches(call_, state, left, right);
      written(0, state.pairs());
      written(1, state.pairs());
    };
  }

  void select() {
    const Word* values = input<Word>(rows_, [](Word random) { return random; });
    const Program negative{{Operation::CompareLongs, Comparison::Less, values, {}, nullptr, {}, 0}};
    Row* selected = output<Row>(rows_);
    run_ = [=] { written(0, device_.select(call_, negative, rows_, selected)); };
  }

  void gather() {
    const Word* values = input<Word>(rows_, [](Word random) { return random; });
    const Row* picks = input<Row>(rows_, [=](Word random) { return random % rows_; });
    Word* target = output<Word>(rows_);
    run_ = [=] { device_.gather(call_, {sizeof(Word), values, rows_, picks, rows_}, target); };
  }

  /// Inputs and outputs stay where the device left them.
  std::string time() const { return measure(run_); }

  /// The inputs start in the processor's memory, and the outputs end there.
  std::string timeWithTransfers() const {
    auto prepare = [&] {
      run_();  // Takes the last outputs back to the GPU, so that they are not sent with the inputs.
      touch(inputs_);
    };
    auto runAndFetch = [&] {
      run_();
      touch(outputs_);
    };
    return measure(runAndFetch, prepare);
  }

  /// Nothing unless this is a sort.
  std::string timeCub() const {
    if (sortedBits_ == 0) return "";
    std::string result;
    const auto* keys = reinterpret_cast<const Word*>(inputs_[0].start);
    const std::vector<Row> order =
        sortWithCub(keys, rows_, sortedBits_, [&](const Action& sort) { result = measure(sort); });
    if (std::memcmp(order.data(), outputs_[0].start, outputs_[0].bytes) != 0) {
      throw DeviceError("CUB sorts differently");
    }
    return result;
  }

  bool agreesWith(const Workload& other) const {
    return std::equal(outputs_.begin(), outputs_.end(), other.outputs_.begin(), [](Span a, Span b) {
      return a.bytes == b.bytes && std::memcmp(a.start, b.start, a.bytes) == 0;
    });
  }

 private:
  struct Span {
    const char* start;
    size_t bytes;
  };

  static void touch(const std::vector<Span>& spans) {
    for (const Span& span : spans) {
      for (size_t i = 0; i < span.bytes; i += size_t{1} << 16) {
        static_cast<const volatile char*>(span.start)[i];
      }
    }
  }

  template <typename T>
  T* allocate(size_t count, std::vector<Span>& spans) {
    void* start = session_.memory.allocate(count * sizeof(T));
    spans.push_back({static_cast<const char*>(start), count * sizeof(T)});
    return static_cast<T*>(start);
  }

  template <typename T, typename Shape>
  const T* input(size_t count, Shape shape) {
    T* values = allocate<T>(count, inputs_);
    std::generate_n(values, count, [&] { return static_cast<T>(shape(random_())); });
    return values;
  }

  template <typename T>
  T* output(size_t count) {
    return allocate<T>(count, outputs_);
  }

  void written(size_t output, size_t rows) { outputs_[output].bytes = rows * sizeof(Row); }

  /// Spread over 64 bits, so that no device can index a table by them.
  const Word* sparseKeys(Row count, Row distinct) {
    return input<Word>(count, [=](Word random) { return random % distinct * 0x9E3779B97F4A7C15; });
  }

  Session session_;
  Device& device_;
  Call call_;
  Row rows_;
  QuickRandom random_;
  std::vector<Span> inputs_, outputs_;
  Action run_;
  int sortedBits_ = 0;
};

void printTable(Device& gpu, Device& cpu, Row rows) {
  const Row tenth = rows / 10 + 1;
  const std::pair<const char*, std::function<void(Workload&)>> cases[] = {
      {"sort, 32-bit keys", [](Workload& w) { w.sort(32); }},
      {"sort, 64-bit keys", [](Workload& w) { w.sort(64); }},
      {"group, 100 keys", [](Workload& w) { w.group(100); }},
      {"group, a key per 10 rows", [=](Workload& w) { w.group(tenth); }},
      {"max, 100 groups", [](Workload& w) { w.reduce(Reduction::Max, 100); }},
      {"integer sum, 100 groups", [](Workload& w) { w.reduce(Reduction::SumLong, 100); }},
      {"double sum, 100 groups", [](Workload& w) { w.reduce(Reduction::SumDouble, 100); }},
      {"double sum, 2,000 groups", [](Workload& w) { w.reduce(Reduction::SumDouble, 2000); }},
      {"double sum, a group per 10 rows", [=](Workload& w) { w.reduce(Reduction::SumDouble, tenth); }},
      {"match, against a tenth as many", [=](Workload& w) { w.match(tenth); }},
      {"select half", [](Workload& w) { w.select(); }},
      {"gather 8 bytes at random", [](Workload& w) { w.gather(); }}};
  std::printf("\n%u rows, milliseconds: median (least–most) of %d\n\n", rows, kRuns);
  std::printf("| Kernel | `cpu` | GPU | GPU with transfers | CUB |\n|---|--:|--:|--:|--:|\n");
  for (const auto& [name, setUp] : cases) {
    Workload onCpu(cpu, rows), onGpu(gpu, rows);
    setUp(onCpu);
    setUp(onGpu);
    const std::string times[] = {onCpu.time(), onGpu.time(), onGpu.timeWithTransfers(),
                                 onCpu.timeCub()};
    if (!onGpu.agreesWith(onCpu)) throw DeviceError(std::string(name) + ": the devices differ");
    std::printf("| %s |", name);
    for (const std::string& time : times) std::printf(" %s |", time.c_str());
    std::printf("\n");
    std::fflush(stdout);
  }
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count < 3) throw DeviceError("Usage: timings RUNTIME-LIBRARY ROWS...");
    auto gpu = openMetal(arguments[1], std::chrono::seconds(60));
    auto cpu = openCpu(std::thread::hardware_concurrency());
    std::printf("GPU: %s. cpu: %s.\n", gpu->hardware().c_str(), cpu->hardware().c_str());
    for (int i = 2; i < count; i++) printTable(*gpu, *cpu, parseRows(arguments[i], *gpu));
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 1;
  }
}
