package dev.isinglass.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The real programs. A test whose program is missing is skipped, unless `CI` is set.
class ClientsTest {
  private static final String SCRIPTS = "src/test/resources/postgres/";

  /// One that has psycopg, psycopg2, SQLAlchemy, pandas and pytest.
  private static final String PYTHON = System.getenv().getOrDefault("DRIVERS_PYTHON", "python3");

  private static final String SYSTEM_PYTHON = "/usr/bin/python3";

  @TempDir private static Path folder;
  private static TestServer server;

  @BeforeAll
  static void start() throws IOException {
    server = new TestServer().withDefinitions();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @Test
  void psqlBrowsesAndQueries() throws Exception {
    need("psql", "--version");
    assertThat(psql("\\d")).contains("public|obs|table|isinglass", "public|deep|view|isinglass");
    assertThat(psql("\\dt+ ob*")).matches("public\\|obs\\|.*\\|\\d+ kB\\|Observations\n");
    assertThat(psql("\\dv")).isEqualTo("public|deep|view|isinglass\n");
    assertThat(psql("\\d money")).isEqualTo("id|integer|||\nx|numeric(20,2)|||\n");
    assertThat(psql("\\d+ obs")).contains("depth|integer||||plain|||Metres down");
    assertThat(psql("\\d+ deep", "\\d+ kinds")).contains("id|bigint", "kind|text");
    assertThat(psql("\\sv deep")).contains("WHERE depth > 1900");
    assertThat(psql("\\l")).startsWith("isinglass|isinglass|UTF8|");
    assertThat(psql("\\df")).contains("public|kelvin|double precision|celsius double precision");
    assertThat(psql("\\dn")).isEqualTo("public|isinglass\n");
    assertThat(psql("\\set FETCH_COUNT 2", "SELECT id FROM obs LIMIT 3")).isEqualTo("0\n1\n2\n");
  }

  @Test
  void psqlCopiesToAFile() throws Exception {
    need("psql", "--version");
    Path file = folder.resolve("copied.csv");
    assertThat(psql("\\copy (SELECT id, depth FROM obs LIMIT 1) TO '" + file + "' CSV HEADER"))
        .isEqualTo("COPY 1\n");
    assertThat(file).hasContent("id,depth\n0,1857\n");
  }

  @Test
  void psqlDefinesAViewForTheAdmin() throws Exception {
    need("psql", "--version");
    String login = "user=admin password=admin-secret";
    String script = "CREATE VIEW one AS SELECT 1; TABLE one; DROP VIEW one";
    assertThat(run("", "psql", "-XAt", "-d", login, "-c", script)).endsWith("DROP VIEW\n");
  }

  @Test
  void psycopgSqlAlchemyAndPandas() throws Exception {
    need(PYTHON, "-c", "import pandas, psycopg, psycopg2, pytest, sqlalchemy");
    assertThat(run("", PYTHON, "-Bm", "pytest", "-qp", "no:cacheprovider", SCRIPTS + "drivers.py"))
        .contains(" passed");
  }

  @Test
  void asyncpg() throws Exception {
    need(SYSTEM_PYTHON, "-c", "import asyncpg");
    assertThat(run("", SYSTEM_PYTHON, SCRIPTS + "described.py")).isEqualTo("[0, 1] ['a', 'b']\n");
  }

  @Test
  void rPostgreSql() throws Exception {
    need("Rscript", "-e", "library(RPostgreSQL)");
    assertThat(run("", "Rscript", SCRIPTS + "dbi.R")).endsWith("passed\n");
  }

  @Test
  void ogr2ogr() throws Exception {
    need("ogr2ogr", "--version");
    String source = "PG:dbname=isinglass";
    assertThat(run("", "ogr2ogr", "-f", "CSV", "/vsistdout/", source, "obs").lines())
        .hasSize(3201)
        .startsWith("id,time,lon,lat,depth,temp,platform");
    String select = "SELECT id, time, kelvin(temp) AS k FROM obs WHERE id = 0";
    assertThat(run("", "ogr2ogr", "-f", "GeoJSON", "/vsistdout/", source, "-sql", select))
        .contains("\"id\": 0, \"time\": \"2020-01-01T00:00:00\", \"k\": 288.06");
  }

  @Test
  void psqlOdbc() throws Exception {
    need("odbcinst", "-q", "-d", "-n", "PostgreSQL Unicode");
    need("isql", "--version");
    String source =
        "Driver=PostgreSQL Unicode;Server=127.0.0.1;Database=isinglass;UseDeclareFetch=1;Port="
            + server.port();
    String script = "SELECT id, time FROM obs\nhelp\nhelp money\n";
    assertThat(run(script, "isql", "-v", "-b", "-d,", "-k", source))
        .contains(
            "3199,2022-07-22 01:00:00.003199",
            "isinglass,public,deep,VIEW",
            "isinglass,public,money,x,2,numeric,20");
  }

  private static String psql(String... commands) throws Exception {
    List<String> command = new ArrayList<>(List.of("psql", "-XAt", "-v", "ON_ERROR_STOP=1"));
    Stream.of(commands).forEach(each -> command.addAll(List.of("-c", each)));
    return run("", command.toArray(String[]::new));
  }

  private static void need(String... probe) throws InterruptedException {
    if (System.getenv("CI") != null) {
      return;
    }
    boolean works;
    try {
      works =
          new ProcessBuilder(probe)
                  .redirectErrorStream(true)
                  .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                  .start()
                  .waitFor()
              == 0;
    } catch (IOException _) {
      works = false;
    }
    assumeTrue(works, () -> "Cannot run " + String.join(" ", probe));
  }

  /// What a program that must succeed prints.
  private static String run(String input, String... command) throws Exception {
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(Files.writeString(folder.resolve("input"), input).toFile())
            .redirectOutput(output.toFile())
            .redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("PG"));
    environment.putAll(
        Map.of(
            "PGHOST", "127.0.0.1",
            "PGPORT", "" + server.port(),
            "PGDATABASE", "isinglass",
            "PGUSER", "someone",
            "PGGSSENCMODE", "disable"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(Duration.ofMinutes(3))).as("ended").isTrue();
    } finally {
      process.destroyForcibly();
    }
    String printed = Files.readString(output);
    assertThat(process.exitValue()).as(printed).isZero();
    return printed;
  }
}
