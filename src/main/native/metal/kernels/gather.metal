// Gathers. A row outside the source gives zeros.

/// A thread per part of a value, so that neighbouring threads write neighbouring memory.
template <typename Part>
inline void gatherPart(device const Part* source, uint sourceRows, device const uint* rows,
                       uint parts, device Part* target, uint i) {
  uint row = rows[i / parts];
  target[i] = row < sourceRows ? source[ulong(row) * parts + i % parts] : Part(0);
}

kernel void gatherBytes(constant Launch& launch [[buffer(0)]],
                        device const uchar* source [[buffer(1)]],
                        constant uint& sourceRows [[buffer(2)]],
                        device const uint* rows [[buffer(3)]],
                        constant uint& parts [[buffer(4)]],
                        device uchar* target [[buffer(5)]],
                        uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i < launch.count) gatherPart(source, sourceRows, rows, parts, target, i);
}

kernel void gatherInts(constant Launch& launch [[buffer(0)]],
                       device const uint* source [[buffer(1)]],
                       constant uint& sourceRows [[buffer(2)]],
                       device const uint* rows [[buffer(3)]],
                       constant uint& parts [[buffer(4)]],
                       device uint* target [[buffer(5)]],
                       uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i < launch.count) gatherPart(source, sourceRows, rows, parts, target, i);
}

/// A thread per byte of the target.
kernel void gatherBits(constant Launch& launch [[buffer(0)]],
                       device const uchar* source [[buffer(1)]],
                       constant uint& flags [[buffer(2)]],
                       constant uint& sourceRows [[buffer(3)]],
                       device const uint* rows [[buffer(4)]],
                       constant uint& rowCount [[buffer(5)]],
                       device uchar* target [[buffer(6)]],
                       uint place [[thread_position_in_grid]]) {
  uint i = launch.first + place;
  if (i >= launch.count) return;
  uint bits = 0;
  for (uint bit = 0; bit < 8 && i * 8 + bit < rowCount; bit++) {
    uint row = rows[i * 8 + bit];
    if (row < sourceRows && isPresent(source, flags & kHasValidity, row)) bits |= 1u << bit;
  }
  target[i] = uchar(bits);
}
