// The Objective-C runtime and Metal's entry points, found with dlopen so that no Apple SDK is needed.
#pragma once

#include <string>
#include <utility>

#include "selectors.h"

namespace isinglass::metal {

class Runtime {
 public:
  /// Loads the system's libraries or, if `library` is not empty, that one in place of them all.
  explicit Runtime(const std::string& library);

  /// `objc_msgSend` must be called through the method's own type: on arm64, variadic arguments
  /// travel differently. A message to nil gives zero.
  template <typename Result, typename... Parameters, typename... Arguments>
  Result send(Id receiver, Selector<Result(Parameters...)> selector, Arguments... arguments) const {
    auto method = reinterpret_cast<Result (*)(Id, void*, Parameters...)>(sendMessage_);
    return method(receiver, registerSelector_(selector.name), arguments...);
  }

  /// The caller owns the results of these three. The GPU is nil if there is none.
  Id newObject(const char* className) const;
  Id newString(const char* text) const;
  Id newGpu() const;

  std::string text(Id string) const;
  std::string describe(Id error) const { return text(send(error, kDescription)); }

 private:
  friend class AutoreleasePool;

  void* sendMessage_;
  void* (*registerSelector_)(const char*);
  Id (*findClass_)(const char*);
  void* (*pushPool_)();
  void (*popPool_)(void*);
  Id (*createDefaultDevice_)();
  Id (*copyAllDevices_)();
};

/// Java's threads have no pool, so every way into Metal needs one, or its temporaries leak.
class AutoreleasePool {
 public:
  explicit AutoreleasePool(const Runtime& runtime) : runtime_(runtime), pool_(runtime.pushPool_()) {}
  AutoreleasePool(const AutoreleasePool&) = delete;
  AutoreleasePool& operator=(const AutoreleasePool&) = delete;
  ~AutoreleasePool() { runtime_.popPool_(pool_); }

 private:
  const Runtime& runtime_;
  void* pool_;
};

/// One reference to an object, or nil.
class Owned {
 public:
  Owned() = default;
  Owned(const Runtime& runtime, Id object) : runtime_(&runtime), object_(object) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }

  Owned& operator=(Owned&& other) noexcept {
    std::swap(runtime_, other.runtime_);
    std::swap(object_, other.object_);
    return *this;
  }

  ~Owned() {
    if (object_ == nullptr) return;
    AutoreleasePool pool(*runtime_);
    runtime_->send(object_, kRelease);
  }

  operator Id() const { return object_; }

 private:
  const Runtime* runtime_ = nullptr;
  Id object_ = nullptr;
};

}  // namespace isinglass::metal
