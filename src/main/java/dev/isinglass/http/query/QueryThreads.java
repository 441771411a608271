package dev.isinglass.http.query;

import dev.isinglass.plugin.RenewedPool;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.concurrent.ThreadFactory;

/// A thread for each admitted query, so the engine's admission bounds their number. They are not
/// Quarkus's workers: waiting queries must not starve other routes, and planning recurses deeply.
@Singleton
public class QueryThreads {
  private static final long STACK_BYTES = 64 << 20;

  private final ThreadFactory factory =
      Thread.ofPlatform()
          .name("isinglass-query-", 1)
          .daemon()
          .stackSize(STACK_BYTES)
          .inheritInheritableThreadLocals(false)
          .factory();
  private final RenewedPool threads = RenewedPool.unbounded(this::newThread);

  public void start(Runnable work) {
    threads.execute(work);
  }

  @PreDestroy
  void stop() {
    threads.shutdown();
  }

  private Thread newThread(Runnable work) {
    Thread thread = factory.newThread(work);
    thread.setContextClassLoader(QueryThreads.class.getClassLoader());
    return thread;
  }
}
