// A test double of the Metal classes that the host uses. Committed work runs on the backend.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "backend.h"
#include "faults.h"
#include "objects.h"

namespace fake {
namespace {

using Unsigned = unsigned long;

constexpr Unsigned kMaxSetBytes = 4096;

struct Size {
  Unsigned width, height, depth;
};

struct Device : Object {};
struct Queue : Object {};
struct Library : Object {};

struct DeviceList : Object {
  Device* first = new Device;
  ~DeviceList() override { release(first); }
};

struct CompileOptions : Object {
  Unsigned languageVersion = 0;
  bool fastMath = true;
};

struct Function : Object {
  const backend::Kernel* kernel = nullptr;
};

struct Pipeline : Object {
  const backend::Kernel* kernel = nullptr;
};

struct Buffer : Object {
  Buffer(size_t size, std::unique_ptr<backend::Storage> memory)
      : length(size), storage(std::move(memory)) {}

  size_t length;
  std::unique_ptr<backend::Storage> storage;
};

/// Either a place in a buffer, or constant bytes.
struct Binding {
  Retained<Buffer> buffer;
  size_t offset = 0;
  std::vector<unsigned char> constant;
};

struct Dispatch {
  const backend::Kernel* kernel = nullptr;
  std::vector<Binding> bindings;
  size_t threadgroups = 0;
  unsigned threads = 0;
};

enum Status : Unsigned { kNotEnqueued = 0, kScheduled = 3, kCompleted = 4, kError = 5 };

struct CommandBuffer : Object {
  std::vector<Dispatch> dispatches;
  bool encoding = false;
  bool stalled = false;
  Status status = kNotEnqueued;
  std::string error;
};

struct Encoder : Object {
  ~Encoder() override {
    if (!ended) violation("an encoder was released without endEncoding");
  }

  Binding& binding(Unsigned index) {
    if (ended || index >= backend::kMaxBuffers) violation("a binding is late, or past index 30");
    next.bindings.resize(std::max<size_t>(next.bindings.size(), index + 1));
    return next.bindings[index];
  }

  Retained<CommandBuffer> commands;
  Dispatch next;
  bool ended = false;
};

Object* failWith(Object** error, const char* description) {
  if (error != nullptr) *error = autorelease(new Error(description));
  return nullptr;
}

/// Stricter than Metal: each dispatch binds exactly its kernel's parameters, at their sizes.
bool bindingsFit(const Dispatch& dispatch) {
  const std::vector<backend::Parameter>& parameters = dispatch.kernel->buffers;
  return std::equal(
      parameters.begin(), parameters.end(), dispatch.bindings.begin(), dispatch.bindings.end(),
      [](const backend::Parameter& parameter, const Binding& binding) {
        if (parameter.isConstant) return binding.constant.size() == parameter.elementBytes;
        return binding.buffer.get() != nullptr && binding.offset % parameter.alignment == 0 &&
               binding.offset + parameter.elementBytes <= binding.buffer.get()->length;
      });
}

void run(const Dispatch& dispatch) {
  std::vector<backend::Argument> arguments;
  for (const Binding& binding : dispatch.bindings) {
    Buffer* buffer = binding.buffer.get();
    arguments.push_back(
        {buffer == nullptr ? nullptr : buffer->storage.get(), binding.offset, binding.constant});
  }
  const std::string mistake =
      backend::dispatch(*dispatch.kernel, arguments, dispatch.threadgroups, dispatch.threads);
  if (!mistake.empty()) violation(std::string(dispatch.kernel->name) + ": " + mistake);
}

/// After any violation every command buffer fails, so that no test can pass over one.
void commit(CommandBuffer& commands) {
  if (commands.encoding || commands.status != kNotEnqueued) violation("commit while encoding, or twice");
  if (strikes("CRASH")) std::abort();
  while (strikes("HANG")) pause();
  commands.stalled = strikes("TIME_OUT");
  if (strikes("COMMAND_BUFFER_ERROR")) commands.error = "injected GPU fault";
  for (Dispatch& dispatch : commands.dispatches) {
    if (commands.stalled || !commands.error.empty() || !violations().empty()) break;
    if (!strikes(std::string("SKIP_") + dispatch.kernel->name)) run(dispatch);
  }
  commands.error += backend::finish() + violations();
  commands.status = commands.error.empty() ? kCompleted : kError;
}

void defineDevice() {
  define("firstObject", [](DeviceList& list) -> Object* { return list.first; });
  define("name", [](Device&) { return autorelease(new String(backend::hardware()->name)); });
  define("hasUnifiedMemory", [](Device&) { return true; });
  define("maxBufferLength", [](Device&) { return Unsigned{backend::hardware()->maxBufferBytes}; });
  define("recommendedMaxWorkingSetSize",
         [](Device&) { return uint64_t{backend::hardware()->maxTotalBytes}; });
  define("newCommandQueue", [](Device&) -> Object* { return new Queue; });
  define("newBufferWithLength:options:", [](Device&, Unsigned length, Unsigned options) -> Object* {
    if (length == 0 || length > backend::hardware()->maxBufferBytes || options != 0) {
      violation("a buffer is empty, too long or not shared");
      return nullptr;
    }
    auto storage = strikes("ALLOCATION_REFUSED") ? nullptr : backend::allocate(length);
    return storage == nullptr ? nullptr : new Buffer(length, std::move(storage));
  });
  define("contents", [](Buffer& buffer) -> void* { return buffer.storage->contents(); });
}

void defineCompiler() {
  defineClass("MTLCompileOptions", []() -> Object* { return new CompileOptions; });
  define("setLanguageVersion:",
         [](CompileOptions& options, Unsigned version) { options.languageVersion = version; });
  define("setFastMathEnabled:", [](CompileOptions& options, bool on) { options.fastMath = on; });
  define("newLibraryWithSource:options:error:",
         [](Device&, Object* source, Object* options, Object** error) -> Object* {
           if (as<CompileOptions>(options)->languageVersion == 0 ||
               as<CompileOptions>(options)->fastMath) {
             violation("the compile options are left at their defaults");
           }
           if (as<String>(source)->text != backend::kernelSource()) {
             return failWith(error, "this is not the source that the backend was built from");
           }
           return strikes("COMPILE_ERROR") ? failWith(error, "injected syntax error") : new Library;
         });
  define("newFunctionWithName:", [](Library&, Object* name) -> Object* {
    for (const backend::Kernel& kernel : backend::kernels()) {
      if (as<String>(name)->text != kernel.name) continue;
      auto* function = new Function;
      function->kernel = &kernel;
      return function;
    }
    return nullptr;
  });
  define("newComputePipelineStateWithFunction:error:",
         [](Device&, Object* function, Object** error) -> Object* {
           if (strikes("PIPELINE_ERROR")) return failWith(error, "injected pipeline failure");
           auto* pipeline = new Pipeline;
           pipeline->kernel = as<Function>(function)->kernel;
           return pipeline;
         });
  define("maxTotalThreadsPerThreadgroup", [](Pipeline&) { return Unsigned{backend::kMaxThreads}; });
  define("threadExecutionWidth", [](Pipeline&) { return Unsigned{backend::kLanes}; });
}

void defineCommands() {
  define("commandBuffer", [](Queue&) { return autorelease(new CommandBuffer); });
  define("computeCommandEncoder", [](CommandBuffer& commands) {
    if (std::exchange(commands.encoding, true)) violation("two encoders are open at once");
    auto* encoder = new Encoder;
    encoder->commands = Retained<CommandBuffer>(&commands);
    return autorelease(encoder);
  });
  define("commit", [](CommandBuffer& commands) { commit(commands); });
  define("status", [](CommandBuffer& commands) -> Unsigned {
    return commands.stalled && isArmed("TIME_OUT") ? kScheduled : commands.status;
  });
  define("error", [](CommandBuffer& commands) {
    return commands.error.empty() ? nullptr : autorelease(new Error(commands.error));
  });
  define("setComputePipelineState:", [](Encoder& encoder, Object* pipeline) {
    encoder.next.kernel = as<Pipeline>(pipeline)->kernel;
  });
  define("setBuffer:offset:atIndex:",
         [](Encoder& encoder, Object* buffer, Unsigned offset, Unsigned index) {
           encoder.binding(index) = {Retained<Buffer>(as<Buffer>(buffer)), offset, {}};
         });
  define("setBytes:length:atIndex:",
         [](Encoder& encoder, const unsigned char* bytes, Unsigned length, Unsigned index) {
           if (length > kMaxSetBytes) violation("setBytes is over 4 KB");
           encoder.binding(index) = {Retained<Buffer>(), 0, {bytes, bytes + length}};
         });
  define("dispatchThreadgroups:threadsPerThreadgroup:", [](Encoder& encoder, Size grid, Size group) {
    Dispatch dispatch = std::exchange(encoder.next, {});
    if (dispatch.kernel == nullptr || grid.width == 0 || group.width > backend::kMaxThreads ||
        grid.height * grid.depth * group.height * group.depth != 1) {
      return violation("a dispatch has no pipeline, or a bad size");
    }
    if (!bindingsFit(dispatch)) {
      return violation(std::string("the bindings do not fit ") + dispatch.kernel->name);
    }
    dispatch.threadgroups = grid.width;
    dispatch.threads = static_cast<unsigned>(group.width);
    encoder.commands.get()->dispatches.push_back(std::move(dispatch));
  });
  define("endEncoding", [](Encoder& encoder) {
    if (std::exchange(encoder.ended, true)) violation("endEncoding was sent twice");
    encoder.commands.get()->encoding = false;
  });
}

bool hasNoGpu() { return strikes("NO_GPU") || backend::hardware() == nullptr; }

}  // namespace

void defineMetal() {
  defineDevice();
  defineCompiler();
  defineCommands();
}

EXPORT Object* MTLCreateSystemDefaultDevice() {
  return hasNoGpu() || strikes("NO_DEFAULT_GPU") ? nullptr : new Device;
}

EXPORT Object* MTLCopyAllDevices() {
  auto* list = new DeviceList;
  if (hasNoGpu()) release(std::exchange(list->first, nullptr));
  return list;
}

}  // namespace fake
