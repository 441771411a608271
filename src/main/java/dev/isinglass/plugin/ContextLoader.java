package dev.isinglass.plugin;

import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.ImpliesContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The context class loader under which some code runs. Libraries look for their services and
/// resources there, so a plugin's code must find its own jar, and the server's code the server.
record ContextLoader(@Nullable ClassLoader loader) {
  static ContextLoader current() {
    return new ContextLoader(Thread.currentThread().getContextClassLoader());
  }

  <T extends @Nullable Object> T call(Supplier<T> code) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return code.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  void run(Runnable code) {
    call(
        () -> {
          code.run();
          return true;
        });
  }

  /// The same context, for a hook to call back into.
  ImpliesContext around(ImpliesContext context) {
    return new ImpliesContext() {
      @Override
      public boolean knows(String name) {
        return ContextLoader.this.call(() -> context.knows(name));
      }

      @Override
      public Optional<List<Expr>> argumentsOf(Expr expression, String name) {
        return ContextLoader.this.call(() -> context.argumentsOf(expression, name));
      }
    };
  }
}
