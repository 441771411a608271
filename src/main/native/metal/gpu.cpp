#include "gpu.h"

#include <algorithm>
#include <thread>

#include "kernels/contract.h"

namespace isinglass::metal {
namespace {

// build.sh generates kKernelSource and kKernelNames from the kernels folder.
#include "kernel_source.inc"

/// Keeps a kernel's item numbers, up to four for each row, within 32 bits.
constexpr Row kMaxRows = Row{1} << 28;

}  // namespace

Buffer::Buffer(Owned object, void* contents, size_t size, std::atomic<uint64_t>& heldBytes)
    : object_(std::move(object)), heldBytes_(heldBytes) {
  address = contents;
  bytes = size;
}

Gpu::Gpu(const std::string& library, std::chrono::milliseconds timeout)
    : runtime_(library), timeout_(timeout) {
  AutoreleasePool pool(runtime_);
  device_ = Owned(runtime_, runtime_.newGpu());
  if (device_ == nullptr) throw DeviceError("Metal finds no GPU");
  name_ = runtime_.text(runtime_.send(device_, kName));
  if (!runtime_.send(device_, kHasUnifiedMemory)) {
    throw DeviceError(name_ + " does not share its memory with the processor");
  }
  limits_ = {kMaxRows, runtime_.send(device_, kMaxBufferLength),
             runtime_.send(device_, kWorkingSetSize), false};
  queue_ = Owned(runtime_, runtime_.send(device_, kNewQueue));
  if (queue_ == nullptr) throw DeviceError("Metal gives no command queue");
  compile();
  placeholder_ = allocate(16);
}

void Gpu::compile() {
  // The defaults depend on the SDK that the java binary was linked with.
  Owned options(runtime_, runtime_.newObject("MTLCompileOptions"));
  runtime_.send(options, kSetLanguageVersion, kLanguageVersion);
  runtime_.send(options, kSetFastMath, false);
  Owned source(runtime_, runtime_.newString(kKernelSource));
  Id error = nullptr;
  Owned library(runtime_, runtime_.send(device_, kNewLibrary, Id{source}, Id{options}, &error));
  if (library == nullptr) throw DeviceError("the kernels do not compile: " + runtime_.describe(error));

  for (const std::string kernel : kKernelNames) {
    Owned name(runtime_, runtime_.newString(kernel.c_str()));
    Owned function(runtime_, runtime_.send(library, kNewFunction, Id{name}));
    if (function == nullptr) throw DeviceError("the compiled kernels lack " + kernel);
    error = nullptr;
    Owned pipeline(runtime_, runtime_.send(device_, kNewPipeline, Id{function}, &error));
    if (pipeline == nullptr) {
      throw DeviceError("no pipeline for " + kernel + ": " + runtime_.describe(error));
    }
    if (runtime_.send(pipeline, kMaxThreads) < contract::kThreads ||
        runtime_.send(pipeline, kExecutionWidth) != contract::kLanes) {
      throw DeviceError(name_ + " cannot run " + kernel + " as 256 threads in SIMD-groups of 32");
    }
    pipelines_.emplace(kernel, std::move(pipeline));
  }
}

std::unique_ptr<Buffer> Gpu::allocate(size_t bytes) {
  auto refusal = [&](const std::string& reason) {
    return DeviceError("allocation refused: " + std::to_string(bytes) + " bytes " + reason);
  };
  if (bytes > limits_.maxBufferBytes) throw refusal("are over the GPU's largest buffer");
  if (heldBytes_.fetch_add(bytes) + bytes > limits_.maxTotalBytes) {
    heldBytes_ -= bytes;
    throw refusal("would exceed the GPU's working set");
  }
  AutoreleasePool pool(runtime_);
  Owned buffer(runtime_, runtime_.send(device_, kNewBuffer, bytes, kSharedStorage));
  void* contents = runtime_.send(buffer, kContents);
  if (contents == nullptr) {
    heldBytes_ -= bytes;
    throw refusal("were denied by Metal");
  }
  return std::make_unique<Buffer>(std::move(buffer), contents, bytes, heldBytes_);
}

bool Gpu::isFinished(Id commands) const {
  Unsigned status = runtime_.send(commands, kStatus);
  return status == kStatusCompleted || status == kStatusError;
}

Id Gpu::newCommands() {
  {
    // More work would only queue behind it, and a full queue blocks without a time-out.
    std::lock_guard<std::mutex> lock(mutex_);
    if (overdue_ != nullptr && !isFinished(overdue_)) {
      throw DeviceError("the GPU is still busy with work that timed out");
    }
    overdue_ = Owned();
  }
  Id commands = runtime_.send(queue_, kCommandBuffer);
  if (commands == nullptr) throw DeviceError("Metal gives no command buffer");
  return commands;
}

void Gpu::execute(Id commands) {
  using Clock = std::chrono::steady_clock;
  runtime_.send(commands, kCommit);
  // Polls, because waitUntilCompleted has no limit. A command buffer retains the buffers that it uses,
  // so giving up on it frees nothing that the GPU may still touch.
  const Clock::time_point start = Clock::now();
  while (!isFinished(commands)) {
    const Clock::duration waited = Clock::now() - start;
    if (waited > timeout_) {
      std::lock_guard<std::mutex> lock(mutex_);
      overdue_ = Owned(runtime_, runtime_.send(commands, kRetain));
      throw DeviceError("the GPU timed out after " + std::to_string(timeout_.count()) + " ms");
    }
    std::this_thread::sleep_for(std::max<Clock::duration>(waited / 16, std::chrono::microseconds(20)));
  }
  if (runtime_.send(commands, kStatus) == kStatusError) {
    throw DeviceError("command buffer error: " + runtime_.describe(runtime_.send(commands, kError)));
  }
}

}  // namespace isinglass::metal
