#include "metal_device.h"

namespace isinglass::metal {
namespace {

using namespace contract;

constexpr size_t kLimbs = 4;

void findGreatest(Stream& stream, const ReduceInput& input, uint32_t part, Word flip,
                  const Row* highHalves, Row* greatest) {
  fill(stream, greatest, input.groups, 0);
  stream.forTiles("reduceGreatest", input.rows,
                  {input.ids, input.groups, input.values, input.validity, flagIf(input.validity),
                   part, flip, highHalves, greatest});
}

void findExtremes(Stream& stream, const ReduceInput& input, Word flip, void* results) {
  Scratch<Row> highHalves(stream.memory(), input.groups);
  Scratch<Row> lowHalves(stream.memory(), input.groups);
  findGreatest(stream, input, kHighHalf, flip, nullptr, highHalves.get());
  findGreatest(stream, input, kLowHalf, flip, highHalves.get(), lowHalves.get());
  stream.forItems("joinHalves", input.groups, {highHalves.get(), lowHalves.get(), flip, results});
}

void sum(Stream& stream, const ReduceInput& input, uint32_t part, const Row* scales, void* sums) {
  fill(stream, sums, kLimbs * input.groups, 0);
  stream.forTiles("reduceSum", input.rows,
                  {input.ids, input.groups, input.values, input.validity, flagIf(input.validity),
                   part, scales, sums});
}

void sumAndNarrow(Stream& stream, const ReduceInput& input, uint32_t part, const Row* scales,
                  void* results) {
  Scratch<Row> sums(stream.memory(), kLimbs * input.groups);
  sum(stream, input, part, scales, sums.get());
  stream.forItems("narrowSums", input.groups, {sums.get(), part, scales, results});
}

}  // namespace

void MetalDevice::reduce(const Call& call, const ReduceInput& input, void* results) {
  Stream stream(gpu_, call);
  switch (input.reduction) {
    case Reduction::Count:
      sumAndNarrow(stream, input, kCount, nullptr, results);
      break;
    case Reduction::Min:
      findExtremes(stream, input, ~Word{0}, results);
      break;
    case Reduction::Max:
      findExtremes(stream, input, 0, results);
      break;
    case Reduction::SumLong:
      sum(stream, input, kSumLong, nullptr, results);
      break;
    case Reduction::SumDouble: {
      Scratch<Row> scales(call.memory, input.groups);
      findGreatest(stream, input, kExponent, 0, nullptr, scales.get());
      sumAndNarrow(stream, input, kSumDouble, scales.get(), results);
      break;
    }
  }
  stream.finish();
}

}  // namespace isinglass::metal
