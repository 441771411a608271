// Evaluates a predicate on 64 rows at a time, as two bit masks, then lists the true rows.
#include <cstring>

#include "cpu_device.h"
#include "simd.h"
#include "workers.h"

namespace isinglass::cpu {
namespace {

/// Masks that each instruction handles in one go.
constexpr size_t kBatchMasks = 32;

/// A row with neither bit set is unknown.
struct Truth {
  Word isTrue;
  Word isFalse;
};

Word presentMask(Bitmap validity, size_t row, size_t count) {
  Word mask = ~Word{0};
  if (validity.bits == nullptr) return mask;
  std::memcpy(&mask, validity.bits + row / 8, count == 64 ? 8 : ceilDivide(count, 8));
  return mask;
}

template <typename T>
T as(Word word) {
  T value;
  std::memcpy(&value, &word, sizeof value);
  return value;
}

template <typename T, typename Compare>
Word compareMask(const Instruction& step, size_t row, size_t count, Compare compare) {
  const Word* left = step.left + row;
  Word mask = 0;
  if (step.right == nullptr) {
    const T literal = as<T>(step.literal);
    for (Word i = 0; i < count; i++) mask |= Word{compare(as<T>(left[i]), literal)} << i;
  } else {
    const Word* right = step.right + row;
    for (Word i = 0; i < count; i++) mask |= Word{compare(as<T>(left[i]), as<T>(right[i]))} << i;
  }
  return mask;
}

template <typename T>
Word compareMask(const Instruction& step, size_t row, size_t count) {
  switch (step.comparison) {
    case Comparison::Equal:
      return compareMask<T>(step, row, count, std::equal_to<T>());
    case Comparison::NotEqual:
      return compareMask<T>(step, row, count, std::not_equal_to<T>());
    case Comparison::Less:
      return compareMask<T>(step, row, count, std::less<T>());
    case Comparison::LessOrEqual:
      return compareMask<T>(step, row, count, std::less_equal<T>());
    case Comparison::Greater:
      return compareMask<T>(step, row, count, std::greater<T>());
    case Comparison::GreaterOrEqual:
      break;
  }
  return compareMask<T>(step, row, count, std::greater_equal<T>());
}

Truth test(const Instruction& step, size_t row, size_t count) {
  Word present = presentMask(step.leftValidity, row, count);
  if (step.operation == Operation::IsNull) return {~present, present};
  present &= presentMask(step.rightValidity, row, count);
  Word holds = step.operation == Operation::CompareLongs ? compareMask<int64_t>(step, row, count)
                                                         : compareMask<double>(step, row, count);
  return {holds & present, ~holds & present};
}

/// Writes the masks of the true rows, and returns how many rows that is.
size_t evaluate(const Program& program, Range batch, Word* selected) {
  const size_t masks = ceilDivide(batch.size(), 64);
  auto rowsIn = [&](size_t mask) { return std::min<size_t>(64, batch.size() - mask * 64); };
  Truth stack[kMaxStackDepth][kBatchMasks];
  size_t depth = 0;
  for (const Instruction& step : program) {
    if (step.operation == Operation::Not) {
      Truth* top = stack[depth - 1];
      for (size_t i = 0; i < masks; i++) std::swap(top[i].isTrue, top[i].isFalse);
    } else if (step.operation == Operation::And || step.operation == Operation::Or) {
      const Truth* right = stack[--depth];
      Truth* left = stack[depth - 1];
      for (size_t i = 0; i < masks; i++) {
        left[i] = step.operation == Operation::And
                      ? Truth{left[i].isTrue & right[i].isTrue, left[i].isFalse | right[i].isFalse}
                      : Truth{left[i].isTrue | right[i].isTrue, left[i].isFalse & right[i].isFalse};
      }
    } else {
      Truth* top = stack[depth++];
      for (size_t i = 0; i < masks; i++) top[i] = test(step, batch.begin + i * 64, rowsIn(i));
    }
  }
  size_t count = 0;
  for (size_t i = 0; i < masks; i++) {
    selected[i] = stack[0][i].isTrue & ~Word{0} >> (64 - rowsIn(i));
    count += __builtin_popcountll(selected[i]);
  }
  return count;
}

}  // namespace

Row CpuDevice::select(const Call& call, const Program& program, Row rows, Row* selected) {
  const Workers workers{call, threads_};
  Scratch<Word> masks(call.memory, ceilDivide(rows, 64));
  const std::vector<uint64_t> offsets = workers.offsetsOfBlocks(rows, [&](Range block) {
    size_t count = 0;
    for (size_t begin = block.begin; begin < block.end; begin += kBatchMasks * 64) {
      Range batch{begin, std::min(block.end, begin + kBatchMasks * 64)};
      count += vectorized([&] { return evaluate(program, batch, &masks[begin / 64]); });
    }
    return count;
  });
  workers.forBlocks(rows, [&](Range block) {
    Row* next = selected + offsets[block.begin / kBlockRows];
    for (size_t row = block.begin; row < block.end; row += 64) {
      for (Word mask = masks[row / 64]; mask != 0; mask &= mask - 1) {
        *next++ = static_cast<Row>(row + __builtin_ctzll(mask));
      }
    }
  });
  return static_cast<Row>(offsets.back());
}

}  // namespace isinglass::cpu
