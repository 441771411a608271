package dev.isinglass.column;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.isinglass.error.IsinglassException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/// Raw blocks from the C library. Large ones are mapped, so that freeing them shrinks the process,
/// and ask for huge pages, because first-touch faults otherwise cost as much as the work.
final class NativeHeap {
  private static final long MAPPED_FROM = 1 << 20;
  private static final boolean LINUX = System.getProperty("os.name").startsWith("Linux");
  private static final int READ_WRITE = 3;
  private static final int PRIVATE_ANONYMOUS = 2 | (LINUX ? 0x20 : 0x1000);
  private static final int HUGE_PAGES = 14;

  private static final MethodHandle MALLOC =
      link("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
  private static final MethodHandle MMAP =
      link(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      link("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MADVISE =
      link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

  private NativeHeap() {}

  private static MethodHandle link(String name, FunctionDescriptor descriptor) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
  }

  /// The address of an uninitialised block, or 0 when the system refuses.
  static long allocate(long size) {
    try {
      if (size < MAPPED_FROM) {
        return (long) MALLOC.invokeExact(size);
      }
      long address = (long) MMAP.invokeExact(0L, size, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0L);
      if (address == -1) {
        return 0;
      }
      if (LINUX) {
        MADVISE.invokeExact(address, size, HUGE_PAGES);
      }
      return address;
    } catch (Throwable failure) {
      throw IsinglassException.from(failure);
    }
  }

  static void free(long address, long size) {
    try {
      if (size < MAPPED_FROM) {
        FREE.invokeExact(address);
      } else {
        MUNMAP.invokeExact(address, size);
      }
    } catch (Throwable failure) {
      throw IsinglassException.from(failure);
    }
  }
}
