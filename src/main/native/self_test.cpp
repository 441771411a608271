// A program that compiles the Metal kernels and compares each with the cpu device. The service runs it
// before it touches Metal itself, so that a crash or a hang in a driver takes only this process.
//
// Usage: self-test [RUNTIME-LIBRARY [ROWS...]]. It prints one line, and exits with 0 if all kernels agree.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <future>
#include <thread>

#include "trials.h"

using namespace isinglass;

namespace {

using Bytes = std::vector<char>;
using Results = std::vector<Bytes>;

template <typename T>
Bytes bytesOf(const T* values, size_t count) {
  return {reinterpret_cast<const char*>(values), reinterpret_cast<const char*>(values + count)};
}

/// One device's run of a check. Both devices draw the same inputs.
class Trial {
 public:
  Trial(Device& device, Row size) : session_(device), call_{session_.memory, [] {}}, rows_(size) {}

  Results sort() {
    Row* order = buffer<Row>(rows_);
    session_.device.sort(call_, keys(), order);
    return {bytesOf(order, rows_)};
  }

  Results group() {
    Row* both = buffer<Row>(2 * rows_);
    Row groups = session_.device.group(call_, keys(), both, both + rows_);
    return {bytesOf(both, rows_ + std::min(groups, rows_))};
  }

  Results reduce() {
    Results all;
    for (Row groups : {3, 1500}) {
      const Row* ids = column<Row>([&] { return random_() % groups; });
      for (Reduction reduction : {Reduction::Count, Reduction::Min, Reduction::Max,
                                  Reduction::SumLong, Reduction::SumDouble}) {
        const bool doubles = reduction == Reduction::SumDouble;
        const Row* id = ids;
        const Word* values = column<Word>([&] { return doubles ? addend(*id++) : random_(); });
        const size_t words = groups * (reduction == Reduction::SumLong ? 2 : 1);
        Word* results = buffer<Word>(words);
        session_.device.reduce(call_, {reduction, ids, rows_, groups, values, validity()}, results);
        if (doubles) std::replace_if(results, results + words, isNan, ~Word{0});
        all.push_back(bytesOf(results, words));
      }
    }
    return all;
  }

  Results match() {
    const MatchSide probe{keys(), validity(), true};
    const MatchSide build{keys(), validity(), true};
    const MatchState state(buffer<char>(MatchState::bytes(rows_, rows_)), rows_, rows_);
    session_.device.match(call_, probe, build, state);
    const size_t pairs = state.pairs();
    Row* both = buffer<Row>(2 * pairs);
    session_.device.writeMatches(call_, state, both, both + pairs);
    return {bytesOf(both, 2 * pairs)};
  }

  Results select() {
    const Word* left = column<Word>([&] { return anyDouble(5); });
    const Word* right = column<Word>([&] { return anyDouble(5); });
    auto logic = [](Operation operation, Bitmap bitmap = {}) {
      return Instruction{operation, {}, nullptr, bitmap, nullptr, {}, 0};
    };
    Results all;
    for (uint64_t i = 0; i < 6; i++) {
      const auto comparison = static_cast<Comparison>(i);
      const Program program{
          {Operation::CompareDoubles, comparison, left, validity(), right, validity(), 0},
          {Operation::CompareLongs, comparison, right, {}, nullptr, {}, 0},
          logic(Operation::And),
          logic(Operation::Not),
          logic(Operation::IsNull, validity()),
          logic(Operation::Or)};
      Row* selected = buffer<Row>(rows_);
      Row count = session_.device.select(call_, program, rows_, selected);
      all.push_back(bytesOf(selected, std::min(count, rows_)));
    }
    return all;
  }

  Results gather() {
    const Row sourceRows = rows_ / 2;
    const Word* source = column<Word>([&] { return random_(); });
    const Row* rows = column<Row>([&] { return random_() % (sourceRows + 1) - 1; });
    Results all;
    for (unsigned width : {0, 1, 2, 4, 8, 16}) {
      const size_t bytes = width == 0 ? ceilDivide(rows_, 8) : size_t{rows_} * width;
      uint8_t* target = buffer<uint8_t>(bytes);
      session_.device.gather(call_, {width, source, sourceRows, rows, rows_}, target);
      all.push_back(bytesOf(target, bytes));
    }
    return all;
  }

 private:
  static constexpr Word kInfinity = Word{0x7FF} << 52;
  static constexpr Word kSign = Word{1} << 63;

  static bool isNan(Word bits) { return (bits & ~kSign) > kInfinity; }

  template <typename T>
  T* buffer(size_t count) {
    return static_cast<T*>(session_.memory.allocate(count * sizeof(T)));
  }

  template <typename T, typename Draw>
  const T* column(Draw draw) {
    T* values = buffer<T>(rows_);
    std::generate_n(values, rows_, [&] { return static_cast<T>(draw()); });
    return values;
  }

  Keys keys() {
    return {{column<Word>([&] { return random_() % 3 << 62; }),
             column<Word>([&] { return random_() % (rows_ / 4 + 1) * 0x9E3779B97F4A7C15; })},
            rows_};
  }

  Bitmap validity() { return {column<uint8_t>([&] { return random_() | random_(); })}; }

  /// A group's values span 64 bits, from the subnormals or from higher up. Both devices keep more
  /// bits than that, so their sums are rounded once, and alike.
  Word addend(Row group) {
    const int lowest[] = {-1071, -30, 900};
    const int span = group % 2 == 0 ? 60 : 8;
    return anyDouble(std::max<Row>(5000, rows_ / 4),
                     lowest[group % 3] + static_cast<int>(random_() % span));
  }

  /// One in `rarity` is special. The others are a few eighths of two to the `exponent`.
  Word anyDouble(unsigned rarity, int exponent = 0) {
    const Word specials[] = {0, kSign, kInfinity, kInfinity | kSign, kInfinity + 1};
    if (random_() % rarity == 0) return specials[random_() % 5];
    const double value = std::ldexp((static_cast<int>(random_() % 41) - 20) / 8.0, exponent);
    Word bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
  }

  Session session_;
  Call call_;
  Row rows_;
  QuickRandom random_;
};

}  // namespace

int main(int count, char** arguments) {
  const std::pair<const char*, Results (Trial::*)()> checks[] = {
      {"sort", &Trial::sort},   {"group", &Trial::group},   {"reduce", &Trial::reduce},
      {"match", &Trial::match}, {"select", &Trial::select}, {"gather", &Trial::gather}};
  try {
    const std::string library = count > 1 ? arguments[1] : "";
    auto metal = openMetal(library, std::chrono::seconds(10));
    auto cpu = openCpu(std::max(1u, std::thread::hardware_concurrency()));
    // Part of a SIMD-group, a row past a tile, and several tiles.
    std::vector<Row> sizes{5, 4097, 20011};
    // Races between threadgroups show only on a real GPU, and only when all its cores are busy.
    if (library.empty()) sizes.push_back(300007);
    if (count > 2) sizes.clear();
    for (int i = 2; i < count; i++) sizes.push_back(parseRows(arguments[i], *metal));
    for (Row rows : sizes) {
      for (const auto& [name, check] : checks) {
        auto runOn = [rows, run = check](Device* device) { return (Trial(*device, rows).*run)(); };
        std::future<Results> expected = std::async(std::launch::async, runOn, cpu.get());
        const Results actual = runOn(metal.get());
        if (actual == expected.get()) continue;
        std::printf("%s differs from the cpu device on %u rows\n", name, rows);
        return 1;
      }
    }
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 1;
  }
  std::printf("sort, group, reduce, match, select and gather agree with the cpu device\n");
  return 0;
}
