#include "metal_device.h"

namespace isinglass::metal {

void MetalDevice::gather(const Call& call, const GatherInput& input, void* target) {
  Stream stream(gpu_, call);
  const void* source = input.sourceRows == 0 ? nullptr : input.source;
  if (input.width == 0) {
    const Bitmap bits{static_cast<const uint8_t*>(source)};
    stream.forItems("gatherBits", ceilDivide(input.count, 8),
                    {bits, flagIf(bits), input.sourceRows, input.rows, input.count, target});
  } else {
    const bool inBytes = input.width < sizeof(uint32_t);
    const uint32_t parts = inBytes ? input.width : input.width / sizeof(uint32_t);
    stream.forItems(inBytes ? "gatherBytes" : "gatherInts", size_t{input.count} * parts,
                    {source, input.sourceRows, input.rows, parts, target});
  }
  stream.finish();
}

}  // namespace isinglass::metal
