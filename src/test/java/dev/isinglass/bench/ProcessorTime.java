package dev.isinglass.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The processor time of this process, less the JIT compiler's, which other processes disturb far
/// less than the wall clock. For Linux. The JDK's own figure moves in steps of 10 ms.
final class ProcessorTime {
  private static final int CLOCK_PROCESS_CPUTIME_ID = 2;

  @SuppressWarnings("restricted")
  private static final MethodHandle CLOCK =
      Linker.nativeLinker()
          .downcallHandle(
              Linker.nativeLinker().defaultLookup().findOrThrow("clock_gettime"),
              FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT, ValueLayout.ADDRESS));

  private static final List<Path> COMPILERS = compilers(ProcessHandle.current());

  private ProcessorTime() {}

  static long nanos() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment time = arena.allocate(ValueLayout.JAVA_LONG, 2);
      CLOCK.invokeExact(CLOCK_PROCESS_CPUTIME_ID, time);
      long[] parts = time.toArray(ValueLayout.JAVA_LONG);
      return parts[0] * 1_000_000_000 + parts[1] - spentBy(COMPILERS);
    } catch (Throwable failure) {
      throw new IllegalStateException("Could not read the processor time", failure);
    }
  }

  /// The same for another JVM, in the JDK's steps.
  static long nanos(ProcessHandle jvm) throws IOException {
    return jvm.info().totalCpuDuration().orElseThrow().toNanos() - spentBy(compilers(jvm));
  }

  private static long spentBy(List<Path> threads) throws IOException {
    long nanos = 0;
    for (Path thread : threads) {
      nanos += Long.parseLong(Files.readString(thread).split(" ", 2)[0]);
    }
    return nanos;
  }

  /// The first thread of each compiler, which unlike the others never ends.
  private static List<Path> compilers(ProcessHandle jvm) {
    Map<String, Path> first = new HashMap<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + jvm.pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        String name = nameOf(thread);
        if (name.contains("CompilerThre")) {
          first.putIfAbsent(name, thread.resolve("schedstat"));
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException("Processor time needs Linux's /proc", failure);
    }
    return List.copyOf(first.values());
  }

  /// Empty for a thread that has ended since it was listed.
  private static String nameOf(Path thread) {
    try {
      return Files.readString(thread.resolve("comm"));
    } catch (IOException _) {
      return "";
    }
  }
}
