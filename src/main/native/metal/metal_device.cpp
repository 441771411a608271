#include "metal_device.h"

namespace isinglass::metal {

size_t MetalDevice::scratchBytes(Kernel kernel, size_t rows, size_t secondSize) const {
  // Arrays of a Row per row, and a byte per row for those with an entry per tile or digit of a tile.
  auto arrays = [](size_t count, size_t length) { return 4096 + length * (count * sizeof(Row) + 1); };
  switch (kernel) {
    case Kernel::Sort:
      return arrays(3, rows);
    case Kernel::Group:
      return arrays(4, rows);
    case Kernel::Reduce:
      return arrays(5, secondSize);
    case Kernel::Match:
      return MatchState::bytes(rows, secondSize) + arrays(1, rows) + arrays(6, secondSize);
    case Kernel::Select:
      return arrays(1, rows);
    case Kernel::Gather:
      break;
  }
  return 0;
}

}  // namespace isinglass::metal

std::unique_ptr<isinglass::Device> isinglass::openMetal(const std::string& library,
                                                        std::chrono::milliseconds timeout) {
  return std::make_unique<metal::MetalDevice>(library, timeout);
}
