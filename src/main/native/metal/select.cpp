#include "metal_device.h"

namespace isinglass::metal {
namespace {

using namespace contract;

uint32_t orderingsOf(Comparison comparison) {
  switch (comparison) {
    case Comparison::Equal:
      return kEqual;
    case Comparison::NotEqual:
      return kLess | kGreater | kUnordered;
    case Comparison::Less:
      return kLess;
    case Comparison::LessOrEqual:
      return kLess | kEqual;
    case Comparison::Greater:
      return kGreater;
    case Comparison::GreaterOrEqual:
      break;
  }
  return kGreater | kEqual;
}

void pushComparison(Stream& stream, const Instruction& step, Row rows, Row* stacks, uint32_t flags) {
  flags |= flagIf(step.leftValidity) | flagIf(step.rightValidity, kHasRightValidity);
  if (step.right != nullptr) flags |= kHasRightColumn;
  if (step.operation == Operation::CompareDoubles) flags |= kDoubles;
  stream.forItems("pushComparison", rows,
                  {stacks, step.left, step.leftValidity, step.right, step.rightValidity,
                   step.literal, orderingsOf(step.comparison), flags});
}

}  // namespace

Row MetalDevice::select(const Call& call, const Program& program, Row rows, Row* selected) {
  static_assert(2 * kMaxStackDepth <= 8 * sizeof(Row));
  Stream stream(gpu_, call);
  Scratch<Row> stacks(call.memory, rows + 1);
  auto apply = [&](uint32_t logic) { stream.forItems("applyLogic", rows, {stacks.get(), logic}); };
  for (const Instruction& step : program) {
    const uint32_t flags = &step == program.data() ? uint32_t{kStartsStack} : 0;
    switch (step.operation) {
      case Operation::CompareLongs:
      case Operation::CompareDoubles:
        pushComparison(stream, step, rows, stacks.get(), flags);
        break;
      case Operation::IsNull:
        stream.forItems("pushIsNull", rows,
                        {stacks.get(), step.leftValidity, flags | flagIf(step.leftValidity)});
        break;
      case Operation::Not:
        apply(kNot);
        break;
      case Operation::And:
        apply(kAnd);
        break;
      case Operation::Or:
        apply(kOr);
        break;
    }
  }
  apply(kIsTrue);
  return compact(stream, stacks.get(), rows, selected);
}

}  // namespace isinglass::metal
