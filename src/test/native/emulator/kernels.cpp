// The kernels, compiled as C++. build.sh generates the three included files from their source.
#include "emulator.h"

namespace {
#include "kernel_source.inc"
}

#include "kernels.metal"

template <typename T>
const T& constantAt(emulator::Pointer pointer) {
  return *static_cast<const T*>(pointer.address);
}

const char* backend::kernelSource() { return kKernelSource; }

const std::vector<backend::Kernel>& backend::kernels() {
#define KERNEL(name, arguments, ...) \
  {#name, reinterpret_cast<void*>(+[](const emulator::Thread& t) { name arguments; }), {__VA_ARGS__}},
  static const std::vector<Kernel> all{
#include "kernel_table.inc"
  };
  return all;
}
