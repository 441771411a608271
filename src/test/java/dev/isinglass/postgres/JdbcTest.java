package dev.isinglass.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.report.QueryReport;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// pgjdbc, with its metadata calls.
class JdbcTest {
  private static TestServer server;
  private Connection connection;
  private DatabaseMetaData metadata;

  @BeforeAll
  static void start() throws IOException {
    server = new TestServer().withDefinitions();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    connection = server.jdbc("user=maps&password=maps-secret");
    metadata = connection.getMetaData();
  }

  @AfterEach
  void disconnect() throws Exception {
    connection.close();
    server.awaitIdle();
  }

  @Test
  void aCachedStatementIsPreparedAgainWhenItsColumnsChangePlaces() throws SQLException {
    try (Connection cached = server.jdbc("prepareThreshold=1");
        PreparedStatement select = cached.prepareStatement("SELECT * FROM swapping")) {
      for (String columns : List.of("1 AS a, 2 AS b", "1 AS a, 2 AS b", "2 AS b, 1 AS a")) {
        server.data.query("CREATE OR REPLACE VIEW swapping AS SELECT " + columns);
        try (ResultSet rows = select.executeQuery()) {
          assertThat(rows.next()).isTrue();
          assertThat(rows.getInt("a")).isEqualTo(1);
        }
      }
    } finally {
      server.data.query("DROP VIEW swapping");
    }
  }

  @Test
  void aFetchSizeStreamsThroughAPortal() throws SQLException {
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    Statement statement = connection.createStatement();
    statement.setFetchSize(1000);
    ResultSet rows = statement.executeQuery(TestServer.FLOOD);
    for (int row = 0; row < 10_000; row++) {
      assertThat(rows.next()).isTrue();
    }
    assertThat(server.lastReport().state()).isEqualTo(QueryReport.State.RUNNING);
    connection.commit();
    assertThat(server.lastReport().state()).isEqualTo(QueryReport.State.CANCELLED);
  }

  @Test
  void aStatementThatIsUsedOftenTurnsBinaryAndStaysRight() throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement("SELECT id + ? AS n, time FROM obs WHERE id = ?");
    for (int id = 0; id < 8; id++) {
      statement.setLong(1, 1L << (5 * id));
      statement.setInt(2, id);
      assertThat(rows(statement.executeQuery(), "n")).containsExactly("" + (id + (1L << (5 * id))));
    }
  }

  @Test
  void statementsAndResultsAreDescribed() throws SQLException {
    PreparedStatement statement = connection.prepareStatement("SELECT * FROM money WHERE id > ?");
    assertThat(statement.getParameterMetaData().getParameterType(1)).isEqualTo(Types.INTEGER);
    ResultSetMetaData columns = statement.getMetaData();
    assertThat(columns.getColumnTypeName(2)).isEqualTo("numeric");
    assertThat(List.of(columns.getPrecision(2), columns.getScale(2))).containsExactly(20, 2);
    assertThat(columns.isNullable(1)).isEqualTo(ResultSetMetaData.columnNullableUnknown);
    assertThat(connection.isValid(60)).isTrue();
    assertThat(connection.getSchema()).isEqualTo("public");
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
  }

  @Test
  void aTimeOutCancels() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.executeQuery(TestServer.ENDLESS))
        .hasFieldOrPropertyWithValue("SQLState", "57014");
  }

  @Test
  void tablesAndColumnsAreListedThoughOneTableIsBroken() throws SQLException {
    assertThat(rows(metadata.getCatalogs(), "TABLE_CAT")).containsExactly("isinglass");
    assertThat(rows(metadata.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("information_schema", "pg_catalog", "public");
    assertThat(
            rows(
                metadata.getTables(null, "public", "%", null),
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS"))
        .contains(
            "obs TABLE Observations",
            "cut TABLE null",
            "deep VIEW null",
            "kinds MATERIALIZED VIEW null");
    assertThat(
            rows(
                metadata.getColumns(null, "public", "%", "%"),
                "TABLE_NAME",
                "COLUMN_NAME",
                "TYPE_NAME",
                "ORDINAL_POSITION",
                "REMARKS"))
        .contains(
            "obs time timestamp 2 null",
            "obs depth int4 5 Metres down",
            "deep id int8 1 null",
            "nested tags _text 2 null",
            "nested pos json 3 null");
  }

  @Test
  void functionsAndTypesAreListed() throws SQLException {
    assertThat(rows(metadata.getFunctions(null, "public", "%"), "FUNCTION_NAME"))
        .contains("kelvin");
    assertThat(
            rows(
                metadata.getFunctionColumns(null, null, "kelvin", "%"), "COLUMN_NAME", "TYPE_NAME"))
        .containsExactly("returnValue float8", "celsius float8");
    assertThat(rows(metadata.getTypeInfo(), "TYPE_NAME")).contains("int4", "_float8");
    assertThat(metadata.getSQLKeywords()).contains("ilike");
    assertThat(metadata.getMaxColumnNameLength()).isEqualTo(63);
    assertThat(metadata.getMaxColumnsInIndex()).isEqualTo(32);
    assertThat(metadata.getDatabaseMajorVersion()).isEqualTo(15);
    assertThat(metadata.getDefaultTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(rows(metadata.getTablePrivileges(null, "public", "obs"), "PRIVILEGE"))
        .contains("SELECT");
    assertThat(rows(metadata.getColumnPrivileges(null, "public", "obs", "id"), "PRIVILEGE"))
        .contains("SELECT");
  }

  @Test
  void whatDoesNotExistHereIsAnEmptyList() throws SQLException {
    assertThat(
            List.of(
                metadata.getPrimaryKeys(null, "public", "obs"),
                metadata.getImportedKeys(null, "public", "obs"),
                metadata.getExportedKeys(null, "public", "obs"),
                metadata.getIndexInfo(null, "public", "obs", false, true),
                metadata.getBestRowIdentifier(null, "public", "obs", 0, true),
                metadata.getProcedures(null, "public", "%"),
                metadata.getUDTs(null, "public", "%", null)))
        .allSatisfy(rows -> assertThat(rows.next()).isFalse());
  }

  private static List<String> rows(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner(" ");
      for (String column : columns) {
        row.add(result.getString(column));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
