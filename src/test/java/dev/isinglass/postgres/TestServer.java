package dev.isinglass.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.engine.Engine;
import dev.isinglass.engine.QueryLimits;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.postgres.session.Login;
import dev.isinglass.postgres.session.SessionHost;
import dev.isinglass.postgres.session.SessionLimits;
import dev.isinglass.report.QueryReport;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.postgresql.Driver;

/// The sample tables behind a port on loopback. The users `admin` and `maps` need their tokens.
final class TestServer implements AutoCloseable {
  static final String ENDLESS =
      "SELECT count(*) FROM obs a, obs b, obs c WHERE sin(a.lon * b.lon * c.lat) > 2";
  static final String FLOOD = "SELECT a.*, b.id FROM obs a, obs b";
  static final int MESSAGE_BYTES = 200_000;

  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Map<String, Login> TOKENS =
      Map.of("admin-secret", new Login("admin", true), "maps-secret", new Login("maps", false));

  /// What a test may change before the server starts.
  static final class Setup {
    QueryLimits limits = QueryLimits.DEFAULT;
    Duration idleCursor = LONG;
    Duration stalledWrite = LONG;
    Duration loginTime = LONG;
    int connections = 20;
    SSLContext tls;
  }

  final TestEngine data;
  final List<ErrorCode> refusals = new CopyOnWriteArrayList<>();
  private final PostgresServer server;

  TestServer() throws IOException {
    this(_ -> {});
  }

  TestServer(Consumer<Setup> changes) throws IOException {
    Setup setup = new Setup();
    changes.accept(setup);
    data = new TestEngine(builder -> builder.limits(setup.limits)).withSampleTables();
    Passwords passwords =
        new Passwords() {
          @Override
          public boolean isNeededFor(String user) {
            return user.equals("admin") || user.equals("maps");
          }

          @Override
          public Optional<Login> check(String password) {
            return Optional.ofNullable(TOKENS.get(password));
          }
        };
    server =
        new PostgresServer(
            new SessionHost(
                data.engine(),
                work -> Thread.ofPlatform().daemon().stackSize(64 << 20).start(work),
                new SessionLimits(MESSAGE_BYTES, setup.idleCursor),
                refusals::add),
            new PostgresOptions(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                passwords,
                setup.tls,
                setup.tls != null,
                setup.connections,
                setup.loginTime,
                setup.stalledWrite));
  }

  /// Adds a view, a materialized view, a function and comments.
  TestServer withDefinitions() {
    data.query("CREATE VIEW deep AS SELECT id, depth FROM obs WHERE depth > 1900");
    data.query("CREATE MATERIALIZED VIEW kinds AS SELECT kind FROM platforms");
    data.query("CREATE FUNCTION kelvin(celsius DOUBLE) RETURNS DOUBLE RETURN celsius + 273.15");
    data.query("COMMENT ON TABLE obs IS 'Observations'");
    data.query("COMMENT ON COLUMN obs.depth IS 'Metres down'");
    return this;
  }

  int port() {
    return server.port();
  }

  Engine engine() {
    return data.engine();
  }

  Connection jdbc(String options) throws SQLException {
    return new Driver()
        .connect(
            "jdbc:postgresql://127.0.0.1:%d/isinglass?%s".formatted(port(), options),
            new Properties());
  }

  QueryReport lastReport() {
    return engine().history().reports().getFirst();
  }

  /// Waits until the engine holds nothing.
  void awaitIdle() throws InterruptedException {
    await(() -> engine().runningQueries() == 0 && engine().memory().used() == 0);
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("looks at a condition").isLessThan(6000);
      Thread.sleep(10);
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    data.close();
  }
}
