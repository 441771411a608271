// A test double of the Objective-C runtime: reference counts, autorelease pools and messages. It records
// what would leak or crash on a Mac as a violation. Test code only.
#pragma once

#include <atomic>
#include <string>
#include <type_traits>
#include <utility>

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace fake {

void violation(const std::string& what);

/// All violations so far, a line each.
std::string violations();

struct Object {
  Object();
  Object(const Object&) = delete;
  virtual ~Object();

  std::atomic<int> references{1};
};

/// How many objects are alive.
long liveObjects();

Object* retain(Object* object);
void release(Object* object);
Object* autorelease(Object* object);

/// A reference that one object holds to another.
template <typename T>
class Retained {
 public:
  explicit Retained(T* object = nullptr) : object_(object) { retain(object); }
  Retained(const Retained& other) : Retained(other.object_) {}
  ~Retained() { release(object_); }

  Retained& operator=(Retained other) {
    std::swap(object_, other.object_);
    return *this;
  }

  T* get() const { return object_; }

 private:
  T* object_;
};

struct String : Object {
  explicit String(std::string letters = "") : text(std::move(letters)) {}
  std::string text;
};

struct Error : Object {
  explicit Error(std::string letters) : description(std::move(letters)) {}
  std::string description;
};

void defineClass(const char* name, Object* (*allocate)());
void defineSelector(const char* name, void* method);

/// Checks an argument's class.
template <typename T>
T* as(Object* object) {
  T* typed = dynamic_cast<T*>(object);
  if (typed == nullptr) violation("an object is nil, or of the wrong class");
  return typed;
}

/// Makes `selector` call a lambda that takes the receiver and then the message's arguments.
template <typename Lambda, typename Result, typename Receiver, typename... Arguments>
void define(const char* selector, Lambda, Result (*body)(Receiver&, Arguments...)) {
  static const auto saved = body;  // One for each type of lambda, so one for each selector.
  Result (*method)(Object*, void*, Arguments...) = [](Object* self, void*, Arguments... arguments) {
    Receiver* receiver = self == nullptr ? nullptr : as<Receiver>(self);
    return receiver == nullptr ? Result() : saved(*receiver, arguments...);
  };
  defineSelector(selector, reinterpret_cast<void*>(method));
}

template <typename Lambda>
void define(const char* selector, Lambda lambda) {
  define(selector, lambda, +lambda);
}

/// Defines Metal's classes and selectors.
void defineMetal();

}  // namespace fake
