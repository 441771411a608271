// The emulator as the double's backend.
#include <algorithm>

#include "emulator.h"

namespace backend {
namespace {

constexpr size_t kGuardBytes = 64;

/// Starts as garbage, and is followed by bytes that no kernel may change.
class GuardedStorage final : public Storage {
 public:
  explicit GuardedStorage(size_t length) : bytes_(length + kGuardBytes, emulator::kPoison) {}

  void* contents() override { return bytes_.data(); }

  bool isOverrun() const {
    return std::count(bytes_.end() - kGuardBytes, bytes_.end(), emulator::kPoison) != kGuardBytes;
  }

 private:
  std::vector<unsigned char> bytes_;
};

}  // namespace

const Hardware* hardware() {
  static const Hardware emulated{"Emulator (not a GPU)", size_t{1} << 30, size_t{2} << 30};
  return &emulated;
}

std::unique_ptr<Storage> allocate(size_t bytes) { return std::make_unique<GuardedStorage>(bytes); }

std::string dispatch(const Kernel& kernel, std::vector<Argument>& arguments, size_t threadgroups,
                     unsigned threads) {
  std::vector<emulator::Pointer> pointers;
  for (Argument& argument : arguments) {
    void* start = argument.storage ? argument.storage->contents() : argument.constant.data();
    pointers.push_back({static_cast<char*>(start) + argument.offset});
  }
  const std::string mistake = emulator::dispatch(reinterpret_cast<emulator::Body>(kernel.code),
                                                 pointers.data(), threadgroups, threads);
  for (const Argument& argument : arguments) {
    if (argument.storage && static_cast<GuardedStorage*>(argument.storage)->isOverrun()) {
      return "wrote past the end of a buffer";
    }
  }
  return mistake;
}

std::string finish() { return ""; }

}  // namespace backend
