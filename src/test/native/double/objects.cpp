#include "objects.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "../emulator/assembly.h"

// A selector is the address of its method's address, so sending jumps there with the arguments in place.
#if defined(__x86_64__)
ASSEMBLY_FUNCTION(objc_msgSend, "jmp *(%rsi)");
#else
ASSEMBLY_FUNCTION(objc_msgSend, "ldr x16, [x1]\nbr x16");
#endif

namespace fake {
namespace {

struct Class : Object {
  Object* (*allocate)() = nullptr;
};

std::mutex violationsMutex;
std::string recorded;
std::atomic<long> live{0};

// Written once, under `defined`, and never destroyed: threads may still send while the process exits.
std::once_flag defined;
auto& classes = *new std::map<std::string, Class, std::less<>>;
auto& selectors = *new std::map<std::string, void*, std::less<>>;

thread_local std::vector<std::vector<Object*>> pools;

void defineAll() {
  defineClass("NSString", []() -> Object* { return new String; });
  define("alloc", [](Class& type) { return type.allocate(); });
  define("init", [](Object& object) { return &object; });
  define("retain", [](Object& object) { return retain(&object); });
  define("release", [](Object& object) { release(&object); });
  define("initWithUTF8String:", [](String& string, const char* text) -> Object* {
    string.text = text;
    return &string;
  });
  define("UTF8String", [](String& string) { return string.text.c_str(); });
  define("localizedDescription",
         [](Error& error) { return autorelease(new String(error.description)); });
  defineMetal();
}

}  // namespace

void violation(const std::string& what) {
  std::lock_guard<std::mutex> lock(violationsMutex);
  if (recorded.find(what) == std::string::npos) recorded += what + "\n";
}

std::string violations() {
  std::lock_guard<std::mutex> lock(violationsMutex);
  return recorded;
}

Object::Object() { live++; }
Object::~Object() { live--; }
long liveObjects() { return live; }

Object* retain(Object* object) {
  if (object != nullptr) object->references++;
  return object;
}

void release(Object* object) {
  if (object != nullptr && --object->references == 0) delete object;
}

Object* autorelease(Object* object) {
  if (!pools.empty()) pools.back().push_back(object);
  return object;
}

void defineClass(const char* name, Object* (*allocate)()) { classes[name].allocate = allocate; }
void defineSelector(const char* name, void* method) { selectors[name] = method; }

EXPORT void* sel_registerName(const char* name) {
  std::call_once(defined, defineAll);
  // The host looks a selector up for each message, and any real method may autorelease.
  if (pools.empty()) violation(std::string("no autorelease pool around ") + name);
  auto entry = selectors.find(name);
  if (entry != selectors.end()) return &entry->second;
  std::fprintf(stderr, "unrecognized selector %s\n", name);
  std::abort();
}

EXPORT Object* objc_getClass(const char* name) {
  std::call_once(defined, defineAll);
  auto entry = classes.find(name);
  return entry == classes.end() ? nullptr : &entry->second;
}

EXPORT void* objc_autoreleasePoolPush() {
  pools.emplace_back();
  return reinterpret_cast<void*>(pools.size());
}

EXPORT void objc_autoreleasePoolPop(void* pool) {
  if (reinterpret_cast<size_t>(pool) != pools.size()) return violation("pools popped out of order");
  const std::vector<Object*> objects = std::move(pools.back());
  pools.pop_back();
  for (Object* object : objects) release(object);
}

}  // namespace fake
