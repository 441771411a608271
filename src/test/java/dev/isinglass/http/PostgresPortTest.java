package dev.isinglass.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.http.lifecycle.PostgresPort;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.postgresql.Driver;

/// `--pg-port` shares its tokens, its history and its metrics with HTTP.
@QuarkusTest
@TestProfile(Servers.Open.class)
class PostgresPortTest {
  @Inject PostgresPort postgres;

  @Test
  void aPasswordIsAskedOnlyOfThoseWhoGiveATokensName() throws SQLException {
    try (Connection anyone = connect("user=someone");
        Connection maps = connect("user=maps&password=maps-secret");
        Connection admin = connect("user=admin&password=admin-secret")) {
      assertThat(value(anyone, "SELECT current_user")).isEqualTo("anonymous");
      assertThat(value(maps, "SELECT count(*) FROM obs")).isEqualTo("" + Servers.ROWS);
      String report = "/queries/" + value(maps, "SHOW isinglass.last_query");
      assertThat(Client.as("maps").get(report).jsonPath().getString("state")).isEqualTo("FINISHED");
      Client.as("charts").get(report).then().statusCode(404);
      assertThat(Client.as("admin").get("/metrics").asString())
          .contains("isinglass_pg_connections 3.0");
      assertThat(admin.createStatement().execute("REFRESH TABLE obs")).isFalse();
      assertThatThrownBy(() -> maps.createStatement().execute("REFRESH TABLE obs"))
          .hasFieldOrPropertyWithValue("SQLState", "42501");
    }
    assertThatThrownBy(() -> connect("user=admin&password=guess"))
        .hasFieldOrPropertyWithValue("SQLState", "28P01");
  }

  private Connection connect(String login) throws SQLException {
    String url = "jdbc:postgresql://127.0.0.1:" + postgres.port().orElseThrow() + "/isinglass?";
    return new Driver().connect(url + login, new Properties());
  }

  private static String value(Connection connection, String sql) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(sql);
    assertThat(rows.next()).isTrue();
    return rows.getString(1);
  }
}
