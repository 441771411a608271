package dev.isinglass.offload.operator;

import dev.isinglass.column.BlockSource;
import dev.isinglass.column.Buffer;
import dev.isinglass.offload.device.Device;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.DeviceSession;
import dev.isinglass.offload.device.DeviceStatus;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/// A session on a device, whose buffers the engine's vectors can live in. A GPU reads no other
/// memory, so an operator collects its input here, and the GPU reads the columns where they are.
///
/// Those rows outlast the device's part if the engine takes over. So the session ends only when all
/// its users have closed it and every buffer has been given back.
final class SharedBuffers implements BlockSource, AutoCloseable {
  private final Device device;
  private final DeviceStatus.Available limits;
  private final DeviceSession session;
  private final Map<Long, MemorySegment> buffers = new HashMap<>();
  private long heldBytes;
  private int users = 1;

  SharedBuffers(Device device, Runnable checkpoint) throws DeviceException {
    this.device = device;
    this.session = device.open(checkpoint);
    this.limits = (DeviceStatus.Available) device.status();
  }

  Device device() {
    return device;
  }

  DeviceStatus.Available limits() {
    return limits;
  }

  DeviceSession session() {
    return session;
  }

  /// Adds a user, who must close it.
  synchronized SharedBuffers retain() {
    users++;
    return this;
  }

  synchronized long heldBytes() {
    return heldBytes;
  }

  /// Whether kernels can read an engine buffer where it is.
  synchronized boolean reaches(Buffer buffer) {
    return limits.readsEngineMemory() || buffers.containsKey(buffer.segment().address());
  }

  /// A buffer that lives until its address is given back.
  synchronized MemorySegment allocate(long bytes) throws DeviceException {
    MemorySegment buffer = session.allocate(bytes);
    buffers.put(buffer.address(), buffer);
    heldBytes += bytes;
    return buffer;
  }

  /// Leaves half of the device's memory to keys, scratch and results.
  @Override
  public synchronized long take(long bytes) {
    if (users == 0 || heldBytes + bytes > limits.maxTotalBytes() / 2) {
      return 0;
    }
    try {
      return allocate(bytes).address();
    } catch (DeviceException _) {
      return 0; // The host gathers such a column. A device that is failing says so in the kernels.
    }
  }

  @Override
  public synchronized boolean giveBack(long address) {
    MemorySegment buffer = buffers.remove(address);
    if (buffer == null) {
      return false;
    }
    heldBytes -= buffer.byteSize();
    session.release(buffer);
    endIfUnused();
    return true;
  }

  @Override
  public synchronized void close() {
    users--;
    endIfUnused();
  }

  private void endIfUnused() {
    if (users == 0 && buffers.isEmpty()) {
      session.close();
    }
  }
}
