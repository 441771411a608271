// The fault that a test has injected, by its name in EmulatedMetal.Fault, or SKIP_ and a kernel's name.
#pragma once

#include <string>

namespace fake {

/// Counts one chance for this fault, and says whether it happens now.
bool strikes(const std::string& fault);

bool isArmed(const std::string& fault);

}  // namespace fake
