// What the programs that try a device out have in common.
#pragma once

#include <cstdlib>

#include "device.h"

namespace isinglass {

/// SplitMix64: the same numbers everywhere, and several times quicker than the standard's engines.
class QuickRandom {
 public:
  Word operator()() {
    Word bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

 private:
  Word state_ = 0;
};

/// A size from the command line. Half of the device's limit leaves room for a join's pairs.
inline Row parseRows(const std::string& text, const Device& device) {
  const Row most = device.limits().maxRows / 2;
  char* end;
  const unsigned long long rows = std::strtoull(text.c_str(), &end, 10);
  if (*end != 0 || rows < 2 || rows > most) {
    throw DeviceError("'" + text + "' is not a number of rows from 2 to " + std::to_string(most));
  }
  return static_cast<Row>(rows);
}

}  // namespace isinglass
