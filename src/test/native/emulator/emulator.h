// Runs the Metal kernels' unchanged source on the processor, one fiber per GPU thread. Test code only.
//
// It is hostile on purpose: threadgroups and fibers run in a shuffled order, fibers switch at every
// atomic, weak compare-and-swaps fail, and threadgroup memory starts as garbage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace emulator {

constexpr unsigned kLanes = 32;
constexpr unsigned kMaxThreads = 256;
constexpr unsigned kMaxBuffers = 31;
constexpr unsigned char kPoison = 0xA5;

/// Converts to the type of whichever pointer parameter it is passed to.
struct Pointer {
  void* address;

  template <typename T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

/// A kernel's inputs, named as its attributes name them.
struct Thread {
  const Pointer* buffers;
  unsigned thread_position_in_grid;
  unsigned threadgroup_position_in_grid;
  unsigned thread_index_in_threadgroup;
};

struct Parameter {
  bool isConstant;
  size_t elementBytes;
  size_t alignment;
};

struct Kernel {
  const char* name;
  void (*run)(const Thread&);
  std::vector<Parameter> buffers;
};

const std::vector<Kernel>& kernels();

/// The text that `kernels` was compiled from.
const char* kernelSource();

/// Runs one dispatch at a time. Returns what the kernel did wrong, or nothing.
std::string dispatch(const Kernel& kernel, const Pointer* buffers, size_t threadgroups,
                     unsigned threads);

// What the stand-in for metal_stdlib calls. `line` tells one call in the source from another.

enum class Collective { Barrier, Ballot, Or, PrefixSum };

void yield();
bool failsSpuriously();
void threadgroupBarrier(int line);
uint32_t acrossLanes(Collective collective, uint32_t value, int line);

}  // namespace emulator
