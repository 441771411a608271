// A predicate's instructions, one dispatch each. A row's stack of truth values is one integer, two bits
// a value. In this order of values, AND is the lesser and OR the greater.

enum : unsigned int { kFalse, kUnknown, kTrue };

inline uint orderOf(long left, long right) {
  return left < right ? uint(kLess) : left == right ? uint(kEqual) : uint(kGreater);
}

/// IEEE 754 order, from the bits: the GPU has no doubles.
inline uint orderOfDoubles(ulong left, ulong right) {
  long leftSize = long(left & ~(1ul << 63));
  long rightSize = long(right & ~(1ul << 63));
  long infinity = 0x7FF0000000000000l;
  if (leftSize > infinity || rightSize > infinity) return kUnordered;
  return orderOf((left >> 63) != 0 ? -leftSize : leftSize,
                 (right >> 63) != 0 ? -rightSize : rightSize);
}

inline void push(device uint* stack, uint flags, uint truth) {
  stack[0] = (flags & kStartsStack) != 0 ? truth : (stack[0] << 2) | truth;
}

kernel void pushComparison(constant Launch& launch [[buffer(0)]],
                           device uint* stacks [[buffer(1)]],
                           device const ulong* left [[buffer(2)]],
                           device const uchar* leftValidity [[buffer(3)]],
                           device const ulong* right [[buffer(4)]],
                           device const uchar* rightValidity [[buffer(5)]],
                           constant ulong& literal [[buffer(6)]],
                           constant uint& orderings [[buffer(7)]],
                           constant uint& flags [[buffer(8)]],
                           uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row >= launch.count) return;
  uint truth = kUnknown;
  if (isPresent(leftValidity, flags & kHasValidity, row) &&
      isPresent(rightValidity, flags & kHasRightValidity, row)) {
    ulong other = literal;
    if ((flags & kHasRightColumn) != 0) other = right[row];
    uint order = (flags & kDoubles) != 0 ? orderOfDoubles(left[row], other)
                                         : orderOf(long(left[row]), long(other));
    truth = (order & orderings) != 0 ? kTrue : kFalse;
  }
  push(stacks + row, flags, truth);
}

kernel void pushIsNull(constant Launch& launch [[buffer(0)]],
                       device uint* stacks [[buffer(1)]],
                       device const uchar* validity [[buffer(2)]],
                       constant uint& flags [[buffer(3)]],
                       uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row >= launch.count) return;
  uint truth = isPresent(validity, flags & kHasValidity, row) ? kFalse : kTrue;
  push(stacks + row, flags, truth);
}

/// kNot, kAnd or kOr on the top of the stack; kIsTrue replaces the stack by a mark of 0 or 1.
kernel void applyLogic(constant Launch& launch [[buffer(0)]],
                       device uint* stacks [[buffer(1)]],
                       constant uint& operation [[buffer(2)]],
                       uint place [[thread_position_in_grid]]) {
  uint row = launch.first + place;
  if (row >= launch.count) return;
  uint top = stacks[row] & 3;
  uint rest = stacks[row] >> 2;
  if (operation == kNot) stacks[row] = (rest << 2) | (kTrue - top);
  if (operation == kAnd) stacks[row] = (rest & ~3u) | min(rest & 3, top);
  if (operation == kOr) stacks[row] = (rest & ~3u) | max(rest & 3, top);
  if (operation == kIsTrue) stacks[row] = top == kTrue ? 1 : 0;
}
