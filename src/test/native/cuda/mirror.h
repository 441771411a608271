// A shared buffer on a GPU that has memory of its own.
#pragma once

#include "../double/backend.h"

namespace backend {

/// Two copies, of which one is current for each chunk. The host knows nothing of that: a chunk that
/// is on the GPU is unreadable here, and touching it raises a fault that fetches it. So only what the
/// processor uses crosses the bus, and memory that nothing wrote stays visibly so to a sanitizer.
///
/// One thread at a time may use a mirror.
class Mirror final : public Storage {
 public:
  /// Null if there is no room.
  static std::unique_ptr<Mirror> allocate(size_t bytes);

  ~Mirror() override;

  void* contents() override { return host_; }

  /// Sends what the processor has touched, and returns the address on the GPU.
  char* moveToGpu();

  /// Makes the chunk at an address usable by the processor. False if the address is outside.
  bool moveToHost(const char* address);

 private:
  Mirror(char* host, char* gpu, size_t bytes);

  size_t chunkBytes(size_t offset) const;

  char* host_;
  char* gpu_;
  size_t bytes_;
  std::vector<size_t> onHost_;  // The offsets of those chunks.
  bool wasOnGpu_ = false;
};

}  // namespace backend
