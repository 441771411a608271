// Runs the Metal kernels' unchanged source on the processor, one fiber per GPU thread. Test code only.
//
// It is hostile on purpose: threadgroups and fibers run in a shuffled order, fibers switch at every
// atomic, weak compare-and-swaps fail, threadgroup memory starts as garbage, and a thread's index in
// its threadgroup says nothing about its SIMD-group or lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "../double/backend.h"

namespace emulator {

using backend::kLanes;
using backend::kMaxThreads;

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
  unsigned simdgroup_index_in_threadgroup;
  unsigned thread_index_in_simdgroup;
};

using Body = void (*)(const Thread&);

/// Runs one dispatch at a time. Returns what the kernel did wrong, or nothing.
std::string dispatch(Body kernel, const Pointer* buffers, size_t threadgroups, unsigned threads);

// What the stand-in for metal_stdlib calls. `line` tells one call in the source from another.

enum class Collective { Barrier, Ballot, Or, PrefixSum };

void yield();
bool failsSpuriously();
void threadgroupBarrier(int line);
uint32_t acrossLanes(Collective collective, uint32_t value, int line);

}  // namespace emulator
