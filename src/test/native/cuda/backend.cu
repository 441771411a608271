// An NVIDIA GPU as the double's backend, with the kernels' unchanged source compiled as CUDA.
#include <cstdint>
#include <cstring>

#include "mirror.h"

namespace {
#include "kernel_source.inc"
}

#include "kernels.metal"
#undef kernel
#undef inline
#undef device
#undef constant
#undef threadgroup
#pragma pop_macro("__device__")

namespace {

/// An address on the GPU, which converts to whichever pointer is wanted, or a constant's bytes.
struct Slot {
  void* bits;

  template <typename T>
  __device__ operator T*() const {
    __builtin_assume(__isGlobal(bits));
    return static_cast<T*>(bits);
  }
};

struct Slots {
  Slot at[backend::kMaxBuffers];
};

template <typename T>
__device__ T constantAt(Slot slot) {
  static_assert(sizeof(T) <= sizeof slot);
  T value;
  memcpy(&value, &slot, sizeof value);
  return value;
}

/// A kernel's inputs, named as its attributes name them.
struct Thread {
  const Slot* buffers;
  unsigned thread_position_in_grid = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned threadgroup_position_in_grid = blockIdx.x;
  unsigned thread_index_in_threadgroup = threadIdx.x;
  unsigned simdgroup_index_in_threadgroup = threadIdx.x / backend::kLanes;
  unsigned thread_index_in_simdgroup = threadIdx.x % backend::kLanes;

  __device__ explicit Thread(const Slots& slots) : buffers(slots.at) {}
};

std::string describe(cudaError_t status) {
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

}  // namespace

#define KERNEL(name, arguments, ...)                                                 \
  __global__ void __launch_bounds__(backend::kMaxThreads) name##Entry(Slots slots) { \
    const Thread t(slots);                                                           \
    name arguments;                                                                  \
  }
#include "kernel_table.inc"
#undef KERNEL

namespace backend {

const char* kernelSource() { return kKernelSource; }

const std::vector<Kernel>& kernels() {
#define KERNEL(name, arguments, ...) {#name, reinterpret_cast<void*>(name##Entry), {__VA_ARGS__}},
  static const std::vector<Kernel> all{
#include "kernel_table.inc"
  };
  return all;
}

const Hardware* hardware() {
  static const Hardware* const found = []() -> Hardware* {
    cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess) return nullptr;
    return new Hardware{properties.name, properties.totalGlobalMem, properties.totalGlobalMem};
  }();
  return found;
}

std::unique_ptr<Storage> allocate(size_t bytes) { return Mirror::allocate(bytes); }

std::string dispatch(const Kernel& kernel, std::vector<Argument>& arguments, size_t threadgroups,
                     unsigned threads) {
  Slots slots{};
  Slot* slot = slots.at;
  for (const Argument& argument : arguments) {
    if (argument.storage == nullptr) {
      std::memcpy(slot++, argument.constant.data(), argument.constant.size());
    } else {
      *slot++ = {static_cast<Mirror*>(argument.storage)->moveToGpu() + argument.offset};
    }
  }
  void* parameters[] = {&slots};
  return describe(
      cudaLaunchKernel(kernel.code, static_cast<unsigned>(threadgroups), threads, parameters));
}

std::string finish() { return describe(cudaDeviceSynchronize()); }

}  // namespace backend
