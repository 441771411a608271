#include "runtime.h"

#include <dlfcn.h>

#include "../device.h"

namespace isinglass::metal {
namespace {

/// Libraries stay loaded: Objective-C classes cannot be unloaded.
void* load(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw DeviceError(std::string("a library is missing: ") + dlerror());
  return library;
}

template <typename Pointer>
void find(void* library, const char* name, Pointer& symbol) {
  symbol = reinterpret_cast<Pointer>(dlsym(library, name));
  if (symbol == nullptr) throw DeviceError(std::string("the system has no ") + name);
}

}  // namespace

Runtime::Runtime(const std::string& library) {
  auto framework = [&](const std::string& name) {
    return load(library.empty() ? "/System/Library/Frameworks/" + name + ".framework/" + name
                                : library);
  };
  void* objectiveC = load(library.empty() ? "/usr/lib/libobjc.A.dylib" : library);
  framework("Foundation");
  framework("CoreGraphics");  // Without it, a process with no window may get no default GPU.
  void* metal = framework("Metal");
  find(objectiveC, "objc_msgSend", sendMessage_);
  find(objectiveC, "sel_registerName", registerSelector_);
  find(objectiveC, "objc_getClass", findClass_);
  find(objectiveC, "objc_autoreleasePoolPush", pushPool_);
  find(objectiveC, "objc_autoreleasePoolPop", popPool_);
  find(metal, "MTLCreateSystemDefaultDevice", createDefaultDevice_);
  find(metal, "MTLCopyAllDevices", copyAllDevices_);
}

Id Runtime::newObject(const char* className) const {
  return send(send(findClass_(className), kAlloc), kInit);
}

Id Runtime::newString(const char* text) const {
  return send(send(findClass_("NSString"), kAlloc), kInitWithUtf8, text);
}

Id Runtime::newGpu() const {
  if (Id gpu = createDefaultDevice_()) return gpu;
  Owned all(*this, copyAllDevices_());
  return send(send(all, kFirstObject), kRetain);
}

std::string Runtime::text(Id string) const {
  const char* letters = send(string, kUtf8);
  return letters == nullptr ? "(no description)" : letters;
}

}  // namespace isinglass::metal
