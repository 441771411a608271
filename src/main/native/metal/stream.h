// The dispatches of one kernel call.
#pragma once

#include <initializer_list>
#include <optional>

#include "gpu.h"
#include "kernels/contract.h"

namespace isinglass::metal {

/// A kernel's argument: an address within one of the session's buffers, null, or a constant.
struct Argument {
  Argument(const void* pointer) : address(pointer) {}
  Argument(std::nullptr_t) {}
  Argument(Bitmap bitmap) : address(bitmap.bits) {}
  Argument(uint32_t value) : constant(value), constantBytes(sizeof value) {}
  Argument(uint64_t value) : constant(value), constantBytes(sizeof value) {}

  const void* address = nullptr;
  uint64_t constant = 0;  // Little-endian, so a 32-bit value is its first bytes.
  size_t constantBytes = 0;
};

/// Dispatches run in order. The processor may read their results, or write their inputs, only after
/// `finish`. Long work is cut into several command buffers, which keeps each under the system's
/// watchdog and gives the checkpoint its turns.
class Stream {
 public:
  Stream(Gpu& gpu, const Call& call) : gpu_(gpu), runtime_(gpu.runtime()), call_(call) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// Drops what `finish` has not run.
  ~Stream();

  Memory& memory() const { return call_.memory; }

  /// Runs a thread for each item. The arguments are buffers 1 and up.
  void forItems(const char* kernel, size_t count, std::initializer_list<Argument> arguments) {
    dispatch(kernel, count, contract::kThreads, arguments);
  }

  /// Runs a threadgroup for each tile of items.
  void forTiles(const char* kernel, size_t count, std::initializer_list<Argument> arguments) {
    dispatch(kernel, count, contract::kTileRows, arguments);
  }

  void finish();

 private:
  void dispatch(const char* kernel, size_t count, size_t itemsPerThreadgroup,
                std::initializer_list<Argument> arguments);
  void begin();
  void bind(const Argument& argument, Unsigned index);

  Gpu& gpu_;
  const Runtime& runtime_;
  const Call& call_;
  std::optional<AutoreleasePool> pool_;  // One per command buffer, whose buffers it lets go.
  Id commands_ = nullptr;
  Id encoder_ = nullptr;
  size_t pendingItems_ = 0;
};

/// kHasValidity, or another flag, if the bitmap is there.
inline uint32_t flagIf(Bitmap bitmap, uint32_t flag = contract::kHasValidity) {
  return bitmap.bits == nullptr ? 0 : flag;
}

}  // namespace isinglass::metal
