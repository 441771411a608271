// Runs a loop with the widest vectors that this processor has, from a binary that runs on any.
#pragma once

namespace isinglass::cpu {

#if defined(__x86_64__)

inline bool hasAvx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"); }

inline const char* instructionSet() { return hasAvx2() ? "AVX2" : "SSE2"; }

template <typename Body>
__attribute__((target("avx2,bmi2,popcnt"), flatten)) auto withAvx2(const Body& body) {
  return body();
}

/// Compiles `body` twice, and picks at run time.
template <typename Body>
auto vectorized(const Body& body) {
  return hasAvx2() ? withAvx2(body) : body();
}

#else

inline const char* instructionSet() { return "NEON"; }

template <typename Body>
auto vectorized(const Body& body) {
  return body();
}

#endif

}  // namespace isinglass::cpu
