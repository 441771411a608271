// What holds the double's buffers and runs its dispatches. A build links one of two: the emulator, or
// an NVIDIA GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace backend {

constexpr unsigned kLanes = 32;
constexpr unsigned kMaxThreads = 256;
constexpr unsigned kMaxBuffers = 31;

struct Hardware {
  std::string name;
  size_t maxBufferBytes;
  size_t maxTotalBytes;
};

struct Parameter {
  bool isConstant;
  size_t elementBytes;
  size_t alignment;
};

struct Kernel {
  const char* name;
  void* code;
  std::vector<Parameter> buffers;
};

/// The memory of a shared buffer.
struct Storage {
  virtual ~Storage() = default;

  /// Where the processor reads and writes it.
  virtual void* contents() = 0;
};

/// Either a place in a buffer, or constant bytes.
struct Argument {
  Storage* storage = nullptr;
  size_t offset = 0;
  std::vector<unsigned char> constant;
};

/// Null if there is none.
const Hardware* hardware();

const std::vector<Kernel>& kernels();

/// The text that `kernels` was compiled from.
const char* kernelSource();

/// Null if there is no room.
std::unique_ptr<Storage> allocate(size_t bytes);

/// Queues a dispatch behind the earlier ones. Returns what went wrong, or nothing.
std::string dispatch(const Kernel& kernel, std::vector<Argument>& arguments, size_t threadgroups,
                     unsigned threads);

/// Waits for all dispatches. Returns what went wrong, or nothing.
std::string finish();

}  // namespace backend
