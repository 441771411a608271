package dev.isinglass.spark;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/// Loads the engine once in an executor, under the platform class loader, so that none of its
/// libraries meets Spark's. Only the JDK's types cross.
final class EngineHost {
  /// The folder that Spark unpacks the engine's class path into.
  static final String ARCHIVE = "isinglass-engine";

  private static final String RUNNER = "dev.isinglass.cluster.executor.FragmentRunner";

  private static @Nullable Object runner;

  private EngineHost() {}

  /// Calls `FragmentRunner.run`, and closes what that returns when the task ends.
  @SuppressWarnings("unchecked")
  static Iterator<Map.Entry<Integer, byte[]>> run(
      byte[] order,
      Function<String, List<byte[]>> published,
      List<Iterator<byte[]>> reads,
      TaskContext context) {
    ClassLoader sparks = Thread.currentThread().getContextClassLoader();
    Function<String, List<byte[]>> named = name -> within(sparks, () -> published.apply(name));
    List<Iterator<byte[]>> inputs =
        reads.stream().map(read -> iterateWithin(sparks, read)).toList();
    Object engine = runner(named);
    ClassLoader loader = engine.getClass().getClassLoader();
    var output =
        (Iterator<Map.Entry<Integer, byte[]>>)
            call(
                loader,
                () ->
                    engine
                        .getClass()
                        .getMethod("run", byte[].class, Function.class, List.class)
                        .invoke(engine, order, named, inputs));
    context.addTaskCompletionListener((TaskCompletionListener) _ -> close(output));
    return iterateWithin(loader, output);
  }

  private static synchronized Object runner(Function<String, List<byte[]>> published) {
    if (runner == null) {
      Path archive = Path.of(SparkFiles.get(ARCHIVE)).toAbsolutePath();
      ClassLoader loader =
          new URLClassLoader("isinglass", classPath(archive), ClassLoader.getPlatformClassLoader());
      runner =
          call(
              loader,
              () ->
                  loader
                      .loadClass(RUNNER)
                      .getConstructor(Path.class, Function.class)
                      .newInstance(archive.resolveSibling("isinglass-scratch"), published));
    }
    return runner;
  }

  private static URL[] classPath(Path archive) {
    List<URL> entries = new ArrayList<>();
    try (Stream<Path> listed = Files.list(archive)) {
      for (Path entry : listed.sorted().toList()) {
        entries.add(entry.toUri().toURL());
      }
    } catch (IOException failure) {
      throw new IllegalStateException("The engine did not reach this executor", failure);
    }
    return entries.toArray(URL[]::new);
  }

  private static void close(Object output) {
    try {
      ((AutoCloseable) output).close();
    } catch (Exception failure) {
      throw new IllegalStateException("A task did not close", failure);
    }
  }

  private interface Reflective {
    Object call() throws ReflectiveOperationException;
  }

  private static Object call(ClassLoader loader, Reflective code) {
    return within(
        loader,
        () -> {
          try {
            return code.call();
          } catch (InvocationTargetException thrown) {
            throw new IllegalStateException(String.valueOf(thrown.getCause()), thrown);
          } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("The engine cannot be loaded: " + failure, failure);
          }
        });
  }

  private static <T> Iterator<T> iterateWithin(ClassLoader loader, Iterator<T> items) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return within(loader, items::hasNext);
      }

      @Override
      public T next() {
        return within(loader, items::next);
      }
    };
  }

  /// Spark and the engine's libraries both find classes through the context class loader, so it
  /// changes with each call from one to the other.
  private static <T> T within(ClassLoader loader, Supplier<T> code) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return code.get();
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
