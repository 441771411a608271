// The GPU: its compiled kernels, its memory and its queue.
#pragma once

#include <chrono>

#include "../device.h"
#include "runtime.h"

namespace isinglass::metal {

/// A shared buffer: the processor writes and reads it in place.
class Buffer final : public Allocation {
 public:
  Buffer(Owned object, void* contents, size_t size, std::atomic<uint64_t>& heldBytes);
  ~Buffer() override { heldBytes_ -= bytes; }

  Id object() const { return object_; }

 private:
  Owned object_;
  std::atomic<uint64_t>& heldBytes_;
};

/// Thread-safe.
class Gpu {
 public:
  /// Compiles every kernel.
  Gpu(const std::string& library, std::chrono::milliseconds timeout);

  const Runtime& runtime() const { return runtime_; }
  const std::string& name() const { return name_; }
  const Limits& limits() const { return limits_; }

  std::unique_ptr<Buffer> allocate(size_t bytes);
  Id pipeline(const std::string& kernel) const { return pipelines_.at(kernel); }

  /// Stands in for an input that a kernel is told not to read: Metal wants every argument bound.
  const Buffer& placeholder() const { return *placeholder_; }

  /// An autoreleased command buffer.
  Id newCommands();

  /// Commits, and waits no longer than the time-out.
  void execute(Id commands);

 private:
  void compile();
  bool isFinished(Id commands) const;

  Runtime runtime_;
  std::chrono::milliseconds timeout_;
  Owned device_;
  Owned queue_;
  std::string name_;
  Limits limits_{};
  std::map<std::string, Owned> pipelines_;
  std::atomic<uint64_t> heldBytes_{0};
  std::unique_ptr<Buffer> placeholder_;
  std::mutex mutex_;
  Owned overdue_;  // The last command buffer that timed out.
};

}  // namespace isinglass::metal
