package dev.isinglass.http.lifecycle;

import dev.isinglass.engine.Engine;
import dev.isinglass.http.access.Access;
import dev.isinglass.http.monitor.QueryMetrics;
import dev.isinglass.http.query.QueryThreads;
import dev.isinglass.http.settings.Settings;
import dev.isinglass.postgres.PostgresOptions;
import dev.isinglass.postgres.PostgresServer;
import dev.isinglass.postgres.catalog.PgCatalog;
import dev.isinglass.postgres.session.SessionHost;
import dev.isinglass.postgres.session.SessionLimits;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.tls.TlsConfiguration;
import io.quarkus.tls.TlsConfigurationRegistry;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/// Opens `--pg-port`, with the address, the tokens and the certificate that HTTP has.
@Singleton
public class PostgresPort {
  private static final System.Logger LOG = System.getLogger(PostgresPort.class.getName());
  private static final Duration LOGIN_TIME = Duration.ofSeconds(30);

  private final Settings settings;
  private final Access access;
  private final Config config;
  private final TlsConfigurationRegistry certificates;
  private volatile @Nullable PostgresServer server;

  PostgresPort(
      Settings settings, Access access, Config config, TlsConfigurationRegistry certificates) {
    this.settings = settings;
    this.access = access;
    this.config = config;
    this.certificates = certificates;
  }

  /// The port that is open, if one is.
  public Optional<Integer> port() {
    return Optional.ofNullable(server).map(PostgresServer::port);
  }

  /// Follows the warm-up.
  void open(
      @Observes @Priority(ObserverMethod.DEFAULT_PRIORITY + 1) StartupEvent event,
      Engine engine,
      QueryThreads threads,
      QueryMetrics metrics,
      MeterRegistry registry) {
    Gauge.builder("isinglass_pg_connections", this::connections)
        .description("Clients that are logged in over PostgreSQL's protocol")
        .register(registry);
    if (settings.pgPort().isEmpty()) {
      return;
    }
    String host = config.getValue("quarkus.http.host", String.class);
    int port = settings.pgPort().getAsInt();
    Settings.Limits limits = settings.limits();
    try {
      server =
          new PostgresServer(
              new SessionHost(
                  engine,
                  threads::start,
                  new SessionLimits(limits.request().asLongValue(), limits.idleCursor()),
                  metrics::recordRejection),
              new PostgresOptions(
                  new InetSocketAddress(host, port),
                  access,
                  tls(),
                  requiresTls(),
                  limits.pgConnections(),
                  LOGIN_TIME,
                  limits.stalledWrite()));
    } catch (IOException | IllegalArgumentException e) {
      throw new ConfigurationException(
          "Cannot serve PostgreSQL's protocol on %s:%d: %s".formatted(host, port, e.getMessage()));
    }
    LOG.log(
        System.Logger.Level.INFO,
        "PostgreSQL's clients can connect: psql -h %s -p %d %s"
            .formatted(host, server.port(), PgCatalog.DATABASE));
  }

  /// Follows the draining of queries.
  void close(@Observes ShutdownEvent event) throws IOException {
    if (server != null) {
      server.close();
    }
  }

  private int connections() {
    return Optional.ofNullable(server).map(PostgresServer::connections).orElse(0);
  }

  private boolean requiresTls() {
    return !config
        .getOptionalValue("quarkus.http.insecure-requests", String.class)
        .orElse("enabled")
        .equalsIgnoreCase("enabled");
  }

  private @Nullable SSLContext tls() throws IOException {
    TlsConfiguration tls =
        config
            .getOptionalValue("quarkus.http.tls-configuration-name", String.class)
            .map(certificates::get)
            .orElseGet(certificates::getDefault)
            .orElse(null);
    try {
      return tls == null || tls.getKeyStore() == null ? null : tls.createSSLContext();
    } catch (Exception e) {
      throw new IOException("the certificate cannot be used: " + e.getMessage(), e);
    }
  }
}
