package dev.isinglass.offload.device;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// One operator's use of a device: its buffers, and the kernels that run over them.
///
/// - Kernels return when their work is done, and never change their inputs. An output must not
///   overlap an input.
/// - Segments are off-heap and in native byte order. They may be longer than needed, and are
///   aligned to their elements (16-byte elements to 8). A segment that is too short, misaligned or
///   freed is an `IllegalArgumentException`. See [DeviceStatus.Available#readsEngineMemory].
/// - The caller keeps memory of its own alive until the kernel returns.
/// - Row numbers are `int`s. Zero rows are fine everywhere.
/// - A validity is an Arrow bitmap that starts at bit 0: a set bit means present. `null` means that
///   every value is present.
/// - Any thread may call any method, and several may at once. Freeing waits for running kernels.
public interface DeviceSession extends AutoCloseable {
  /// The row number of a missing partner in an outer join.
  int NO_ROW = -1;

  /// An aligned buffer with undefined contents, which any thread may read and write directly. It
  /// lives until it is released or the session is closed; using it later throws.
  MemorySegment allocate(long bytes) throws DeviceException;

  /// Frees a buffer that [#allocate] returned.
  void release(MemorySegment buffer);

  /// The most that one call of a kernel allocates for itself, beyond the segments passed to it.
  ///
  /// @param secondSize see [Kernel]; ignored by the kernels that have none
  long scratchBytes(Kernel kernel, int rows, int secondSize);

  /// The most that this session has held at once, buffers and scratch together.
  long peakBytes();

  /// Writes the row numbers in ascending order of their keys. Equal keys keep their row order.
  ///
  /// @param permutation an `int` per row
  void sort(Keys keys, MemorySegment permutation) throws DeviceException;

  /// Numbers the distinct keys from 0, in order of first appearance.
  ///
  /// @param ids receives an `int` per row
  /// @param firstRows room for an `int` per row; receives each group's first row, so it ascends
  Groups group(Keys keys, MemorySegment ids, MemorySegment firstRows) throws DeviceException;

  /// Reduces each group's present values.
  ///
  /// @param values 8 bytes per row; `null` only for [Reduction#COUNT]
  /// @param results receives [Reduction#resultBytes] per group
  void reduce(
      Reduction reduction,
      Groups groups,
      @Nullable MemorySegment values,
      @Nullable MemorySegment validity,
      MemorySegment results)
      throws DeviceException;

  /// Finds the pairs of rows with equal keys. Both sides' keys have the same number of words. The
  /// hash table is made of the build side, which should be the smaller.
  Matches match(MatchSide probe, MatchSide build) throws DeviceException;

  /// Writes the rows for which the condition is true, ascending, and returns how many there are.
  ///
  /// @param selected room for an `int` per row
  /// @throws DeviceException also when the condition exceeds [Condition#MAX_DEPTH]
  int select(Condition condition, int rows, MemorySegment selected) throws DeviceException;

  /// Sets `target[i] = source[rows[i]]` for `i` below `count`. [#NO_ROW], like any other row
  /// outside `source`, gives zero bytes. Pass a slice of a permutation to gather a range of it.
  ///
  /// On `cpu`, a batch runs on the calling thread and allocates nothing. On `metal` every call is a
  /// round trip to the GPU, so gather many batches at once.
  ///
  /// @param width the bytes of one value: 1, 2, 4, 8 or 16
  void gather(int width, MemorySegment source, MemorySegment rows, int count, MemorySegment target)
      throws DeviceException;

  /// Gathers from a bitmap into the first `ceil(count / 8)` bytes of `target`, and clears the last
  /// byte's spare bits. [#NO_ROW] gives a clear bit, even when `source` is `null`.
  void gatherBits(
      @Nullable MemorySegment source, MemorySegment rows, int count, MemorySegment target)
      throws DeviceException;

  /// Frees every buffer. Closing twice is harmless.
  @Override
  void close();
}
