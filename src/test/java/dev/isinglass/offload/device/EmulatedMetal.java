package dev.isinglass.offload.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/// A `metal` device for tests: the real bridge, host and kernel sources, over a double of the
/// Objective-C runtime that runs the kernels on the processor. It is not a GPU.
///
/// Each instance has a double of its own, so a fault injected into one touches no other.
public final class EmulatedMetal {
  public enum Fault {
    /// Metal returns no buffer. The message has `allocation refused`.
    ALLOCATION_REFUSED,
    /// The message has `command buffer error`.
    COMMAND_BUFFER_ERROR,
    /// Work never ends until [#heal]. The message has `timed out`.
    TIME_OUT
  }

  private static final Duration GPU_TIMEOUT = Duration.ofMillis(50);

  private final SymbolLookup symbols;
  private final Device device;

  /// Skips the self-test, which has tests of its own.
  public EmulatedMetal() {
    try (var library = copyOfDouble("healthy")) {
      symbols = SymbolLookup.libraryLookup(library.path(), Arena.global());
      NativeFiles.ofThisPlatform().loadLibrary();
      long handle = Bridge.openMetal(library.path().toString(), GPU_TIMEOUT.toMillis());
      device = NativeDevice.available(Devices.METAL, handle, "not run");
    } catch (DeviceException e) {
      throw new IllegalStateException(e);
    }
  }

  public Device device() {
    return device;
  }

  /// Makes every allocation or command buffer fail from now on.
  public EmulatedMetal inject(Fault fault) {
    return inject(fault, 0);
  }

  /// Lets `spared` more allocations or command buffers succeed first.
  public EmulatedMetal inject(Fault fault, int spared) {
    arm(fault.name(), spared);
    return this;
  }

  public void heal() {
    arm("healthy", 0);
  }

  /// Buffers and other Objective-C objects that are alive. Closed sessions leave none behind.
  public long liveObjects() {
    return (long) call("doubleLiveObjects", FunctionDescriptor.of(JAVA_LONG));
  }

  /// What the host or a kernel has done that Metal forbids, a line each.
  public String violations() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(4096);
      call("doubleViolations", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), text, 4096);
      return text.getString(0);
    }
  }

  private void arm(String fault, int spared) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocateFrom(fault);
      call("doubleInject", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), name, spared);
    }
  }

  private Object call(String name, FunctionDescriptor type, Object... arguments) {
    try {
      return Linker.nativeLinker()
          .downcallHandle(symbols.findOrThrow(name), type)
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /// A copy of the double that starts with the fault that it is named after.
  static NativeFiles.Extracted copyOfDouble(String fault) {
    Path library = Built.LIBRARY;
    try {
      Path copy = Files.createTempDirectory("isinglass-").resolve(fault);
      return new NativeFiles.Extracted(Files.copy(library, copy));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Built {
    static {
      TestDevices.run("src/test/native/build.sh");
    }

    static final Path LIBRARY = Path.of("target/native-test/runtime-double.bin");
  }
}
