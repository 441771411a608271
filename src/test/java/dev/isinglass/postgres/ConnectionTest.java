package dev.isinglass.postgres;

import static dev.isinglass.postgres.WireClient.VERSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.engine.QueryLimits;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.report.QueryReport;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Logging in, TLS, limits, and clients that break the protocol.
class ConnectionTest {
  private static final int SSL_REQUEST = 80877103;

  @Test
  void aTokenIsThePasswordAndDecidesWhoTheClientIs() throws IOException {
    try (TestServer server = new TestServer();
        WireClient wrong = new WireClient(server.port());
        WireClient maps = new WireClient(server.port());
        WireClient admin = new WireClient(server.port())) {
      assertThat(wrong.open(VERSION, "user", "admin", "").send('p', "guess").replies())
          .containsExactly("R 3", "E FATAL 28P01", "closed");
      assertThat(maps.open(VERSION, "user", "admin", "").send('p', "maps-secret").replies())
          .contains("R 0", "S session_authorization=maps", "S is_superuser=off");
      assertThat(maps.query("REFRESH TABLE obs")).containsExactly("E 42501", "Z I");
      assertThat(server.lastReport().user()).isEqualTo("maps");
      admin.open(VERSION, "user", "admin", "").send('p', "admin-secret").replies();
      assertThat(admin.query("REFRESH TABLE obs")).containsExactly("C REFRESH TABLE", "Z I");
      assertThat(admin.query("BEGIN READ ONLY; REFRESH TABLE obs")).contains("E 25006");
      assertThat(admin.query("ROLLBACK; BEGIN; REFRESH TABLE obs; ROLLBACK")).contains("N 01000");
    }
  }

  @Test
  void theStartUpMessageIsChecked() throws IOException {
    try (TestServer server = new TestServer()) {
      assertThat(opening(server, VERSION, "database", "other", "")).contains("E FATAL 3D000");
      assertThat(opening(server, 2 << 16)).contains("E FATAL 0A000");
      assertThat(opening(server, VERSION, "client_encoding", "LATIN1", ""))
          .contains("E FATAL 22023");
      assertThat(opening(server, VERSION + 2, "_pq_.x", "1", "")).startsWith("v", "R 0");
      assertThat(opening(server, VERSION, "TimeZone", "Asia/Tokyo", ""))
          .contains("N 01000", "S TimeZone=UTC", "Z I");
      assertThat(opening(server, VERSION, "options", "-c application_name=a\\ b", ""))
          .contains("S application_name=a b");
    }
  }

  @Test
  void aMalformedOrOversizedMessageClosesOnlyItsConnection() throws Exception {
    List<byte[]> messages =
        List.of(
            WireClient.encode('Q', 3),
            WireClient.encode('Q', -1),
            WireClient.encode('Q', TestServer.MESSAGE_BYTES + 1, "SELECT"),
            WireClient.encode('Q', 5, 'x'),
            WireClient.encode('?', 4),
            WireClient.encode('S', 5, 'x'),
            WireClient.encode('D', 6, 'x', ""),
            WireClient.encode('P', 8, "", "", (short) 9));
    try (TestServer server = new TestServer();
        WireClient bystander = WireClient.loggedIn(server)) {
      for (byte[] message : messages) {
        try (WireClient client = WireClient.loggedIn(server)) {
          client.query("BEGIN; DECLARE c CURSOR FOR " + TestServer.FLOOD);
          assertThat(client.raw(message).replies()).containsExactly("E FATAL 08P01", "closed");
        }
      }
      try (WireClient browser = new WireClient(server.port())) {
        assertThat(browser.raw(WireClient.encode("POST / HTTP/1.1\r\n\r\n")).replies())
            .containsExactly("E FATAL 08P01", "closed");
      }
      server.awaitIdle();
      assertThat(bystander.send('Q', new byte[] {-1, 0}).replies()).contains("E 22021");
      assertThat(bystander.query("SELECT 1")).contains("D 1");
    }
  }

  @Test
  void damagedValuesAreErrorsAndNeverFaultsOfTheServer() throws IOException {
    Random random = new Random(16);
    try (TestServer server = new TestServer();
        WireClient client = WireClient.loggedIn(server)) {
      for (PgType type : PgType.values()) {
        for (int round = 0; round < 24; round++) {
          byte[] value = new byte[List.of(0, 2, 4, 8, 10, 16).get(round % 6)];
          random.nextBytes(value);
          client.parse("", "SELECT $1", round < 18 ? type.oid() : type.arrayOid());
          short one = 1;
          client.send('B', "", "", one, one, one, value.length, value, one, (short) (round % 2));
          assertThat(client.send('E', "", 0).sync())
              .as("%s %s", type, HexFormat.of().formatHex(value))
              .doesNotContain("E XX000")
              .endsWith("Z I");
        }
      }
    }
  }

  @Test
  void whatAConnectionKeepsIsBounded() throws IOException {
    String large = "SELECT '" + "x".repeat(TestServer.MESSAGE_BYTES * 9 / 10) + "'";
    try (TestServer server = new TestServer();
        WireClient client = WireClient.loggedIn(server)) {
      assertThat(client.parse("a", large).parse("b", large).parse("c", large).sync())
          .containsExactly("1", "1", "E 54000", "Z I");
      assertThat(client.send('C', 'S', "a").parse("c", large).sync())
          .containsExactly("3", "1", "Z I");
    }
  }

  @Test
  void whatAllConnectionsKeepIsBoundedToo() throws Exception {
    String large = "SELECT '" + "x".repeat(TestServer.MESSAGE_BYTES * 9 / 10) + "'";
    List<WireClient> clients = new ArrayList<>();
    try (TestServer server = new TestServer()) {
      List<String> replies;
      do {
        clients.add(WireClient.loggedIn(server));
        replies = clients.getLast().parse("a", large).parse("b", large).sync();
      } while (replies.equals(List.of("1", "1", "Z I")) && clients.size() < 15);
      assertThat(replies).anyMatch(reply -> reply.endsWith("53000"));
      assertThat(clients.getFirst().query("SELECT 1")).contains("D 1");
      clients.getFirst().query("DEALLOCATE ALL");
      clients.add(WireClient.loggedIn(server));
      assertThat(clients.getLast().parse("a", large).parse("b", large).sync())
          .hasSize(3)
          .endsWith("1", "Z I");
    } finally {
      for (WireClient client : clients) {
        client.close();
      }
    }
  }

  @Test
  void queriesAreAdmittedAsAnyOthersAre() throws IOException {
    QueryLimits usual = QueryLimits.DEFAULT;
    QueryLimits one = new QueryLimits(1, 0, usual.timeout(), usual.planning(), 9, usual.sql());
    try (TestServer server = new TestServer(setup -> setup.limits = one);
        WireClient first = WireClient.loggedIn(server);
        WireClient second = WireClient.loggedIn(server)) {
      first.query("DECLARE c CURSOR WITH HOLD FOR " + TestServer.FLOOD);
      assertThat(second.query("SELECT 1")).containsExactly("E 53000", "Z I");
      assertThat(server.refusals).containsExactly(ErrorCode.BUSY);
      assertThat(first.query("SELECT 1")).containsExactly("E 54000", "Z I");
      first.query("CLOSE c");
      assertThat(second.query("SELECT 1")).contains("D 1");
    }
  }

  @Test
  void anIdleCursorGivesUpItsPlaceAndSaysSo() throws Exception {
    try (TestServer server = new TestServer(setup -> setup.idleCursor = Duration.ofMillis(1));
        WireClient client = WireClient.loggedIn(server)) {
      client.query("BEGIN; DECLARE c CURSOR FOR " + TestServer.FLOOD);
      server.awaitIdle();
      assertThat(server.lastReport().error().detail()).contains("idle-cursor");
      assertThat(client.query("FETCH ALL c")).endsWith("E 57014", "Z E");
    }
  }

  @Test
  void stalledAndSilentClientsAreDropped() throws Exception {
    try (TestServer server = new TestServer(setup -> setup.stalledWrite = Duration.ofMillis(100));
        WireClient client = WireClient.loggedIn(server)) {
      client.send('Q', TestServer.FLOOD).reply();
      server.awaitIdle();
      assertThat(server.lastReport().state()).isEqualTo(QueryReport.State.CANCELLED);
    }
    try (TestServer server = new TestServer(setup -> setup.loginTime = Duration.ofMillis(1));
        WireClient silent = new WireClient(server.port())) {
      assertThat(silent.reply()).isEqualTo("closed");
    }
  }

  @Test
  void aFullServerRefusesClientsButStillCancels() throws Exception {
    try (TestServer server = new TestServer(setup -> setup.connections = 1);
        WireClient client = WireClient.loggedIn(server)) {
      assertThat(opening(server, VERSION, "")).containsExactly("E FATAL 53300", "closed");
      client.send('Q', TestServer.ENDLESS);
      TestServer.await(() -> server.engine().runningQueries() == 1);
      client.cancel(true);
      assertThat(client.replies()).contains("E 57014");
    }
  }

  @Test
  void tlsIsOfferedOnlyWithACertificateAndCanBeRequired(@TempDir Path folder) throws Exception {
    try (TestServer server = new TestServer()) {
      assertThatThrownBy(() -> server.jdbc("sslmode=require")).hasMessageContaining("SSL");
    }
    SSLContext tls = selfSigned(folder.resolve("keys.p12"));
    try (TestServer server = new TestServer(setup -> setup.tls = tls);
        Connection secure = server.jdbc("sslmode=require&user=maps&password=maps-secret");
        WireClient smuggler = new WireClient(server.port())) {
      ResultSet rows =
          secure
              .createStatement()
              .executeQuery("SELECT count(*) FROM obs a, obs b WHERE sin(a.lon * b.lon) < 2");
      assertThat(rows.next()).isTrue();
      assertThat(rows.getLong(1)).isEqualTo(3200 * 3200);
      assertThat(opening(server, VERSION, "")).containsExactly("E FATAL 28000", "closed");
      smuggler.raw(WireClient.encode(8, SSL_REQUEST, 9, VERSION, ""));
      assertThat(List.of(smuggler.letter(), smuggler.letter())).containsExactly((int) 'S', -1);
    }
  }

  private static List<String> opening(TestServer server, Object... fields) throws IOException {
    try (WireClient client = new WireClient(server.port())) {
      return client.open(fields).replies();
    }
  }

  private static SSLContext selfSigned(Path file) throws Exception {
    char[] password = "secret".toCharArray();
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.command().addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost"));
    keytool.command().addAll(List.of("-storepass", "secret", "-keystore", file.toString()));
    assertThat(keytool.start().waitFor()).isZero();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(file.toFile(), password), password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }
}
