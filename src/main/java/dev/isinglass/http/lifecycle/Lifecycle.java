package dev.isinglass.http.lifecycle;

import dev.isinglass.engine.Engine;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.http.access.Access;
import dev.isinglass.http.monitor.QueryLog;
import dev.isinglass.http.monitor.QueryMetrics;
import dev.isinglass.http.monitor.ReadinessCheck;
import dev.isinglass.http.query.QueryThreads;
import dev.isinglass.http.settings.Settings;
import dev.isinglass.state.StateFailures;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/// The port opens only once all of the start is done, so a server that answers is warm.
@Singleton
class Lifecycle {
  private static final System.Logger LOG = System.getLogger(Lifecycle.class.getName());

  private final Settings settings;
  private final Thread heapWatch = HeapWatch.start(1000);
  private @Nullable StateLock lock;

  Lifecycle(Settings settings) {
    this.settings = settings;
  }

  /// @param access asked for so that unsafe settings stop the start before any slow work
  @Produces
  @Singleton
  Engine engine(Access access) {
    try {
      lock = StateLock.take(settings.state());
      Folders.deleteTree(settings.transfers());
      Engine engine = EngineSettings.builder(settings, Folders.data(settings)).build();
      if (settings.examples() || settings.data().isEmpty()) {
        installExamples(engine);
      }
      return engine;
    } catch (IOException e) {
      throw new ConfigurationException(StateFailures.describe(settings.state(), e));
    } catch (UncheckedIOException e) {
      throw new ConfigurationException(
          StateFailures.describe(settings.state(), Objects.requireNonNull(e.getCause())));
    } catch (IsinglassException e) {
      throw new ConfigurationException(e.detail());
    } catch (IllegalArgumentException e) {
      throw new ConfigurationException("A setting is out of range: " + e.getMessage());
    }
  }

  void close(@Disposes Engine engine) throws IOException {
    heapWatch.interrupt();
    engine.close();
    Objects.requireNonNull(lock).close();
  }

  void start(
      @Observes StartupEvent event, Engine engine, QueryMetrics metrics, QueryThreads threads) {
    engine.onQueryEnd(metrics::record);
    engine.onQueryEnd(QueryLog::write);
    if (settings.warmUp().isPositive()) {
      WarmUp warmUp = new WarmUp(settings.transfers().resolve("warm-up"), settings.warmUp());
      CompletableFuture.runAsync(warmUp, threads::start).join();
    }
  }

  /// Runs on SIGTERM with the port still open, so that clients can be told to come back.
  void drain(
      @Observes ShutdownDelayInitiatedEvent event,
      Engine engine,
      @Readiness ReadinessCheck readiness) {
    readiness.beginDraining();
    int underWay = engine.runningQueries() + engine.queuedQueries();
    if (underWay > 0) {
      LOG.log(
          Level.INFO,
          "Stopping once %d queries have ended, or in %d s"
              .formatted(underWay, settings.drain().toSeconds()));
    }
    engine.drain(settings.drain());
  }

  /// A user's plugin may have taken one of their names, which is no reason not to serve.
  private static void installExamples(Engine engine) {
    try {
      engine.plugins().installExamples();
    } catch (IsinglassException e) {
      LOG.log(Level.WARNING, "The example plugins were not installed: " + e.detail());
    }
  }
}
