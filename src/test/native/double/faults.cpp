// Also the functions through which EmulatedMetal.java controls and inspects the double.
#include "faults.h"

#include <dlfcn.h>

#include <cstdio>
#include <mutex>

#include "objects.h"

namespace fake {
namespace {

/// A child process cannot be called into, so a copy of this library starts with the fault that its
/// file is named after.
std::string faultInFileName() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(faultInFileName), &library);
  const std::string path = library.dli_fname;
  return path.substr(path.rfind('/') + 1);
}

std::mutex mutex;
std::string armed = faultInFileName();
int chancesToSpare = 0;

}  // namespace

bool strikes(const std::string& fault) {
  std::lock_guard<std::mutex> lock(mutex);
  if (fault != armed) return false;
  if (chancesToSpare == 0) return true;
  chancesToSpare--;
  return false;
}

bool isArmed(const std::string& fault) {
  std::lock_guard<std::mutex> lock(mutex);
  return fault == armed;
}

EXPORT void doubleInject(const char* fault, int spared) {
  std::lock_guard<std::mutex> lock(mutex);
  armed = fault;
  chancesToSpare = spared;
}

EXPORT long doubleLiveObjects() { return liveObjects(); }

EXPORT void doubleViolations(char* text, int capacity) {
  std::snprintf(text, capacity, "%s", violations().c_str());
}

}  // namespace fake
