package dev.isinglass.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The catalog's functions and types, and questions like those of DBeaver, QGIS and Grafana.
class PgCatalogTest {
  private static TestServer server;
  private static WireClient client;

  @BeforeAll
  static void start() throws IOException {
    server = new TestServer().withDefinitions();
    client = WireClient.loggedIn(server);
  }

  @AfterAll
  static void stop() throws IOException {
    client.close();
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          current_user, current_schema, current_database()          | anonymous public isinglass
          pg_catalog.current_schemas(true)                          | {pg_catalog,public}
          current_setting('server_version_num')::int / 100          | 1500
          current_setting('nope', true)                             | NULL
          'pg_class'::regclass::oid, 1259::regclass                 | 1259 pg_class
          regclass('"public"."obs"'), to_regclass('nope')           | obs NULL
          CAST(CAST('int4' AS regtype) AS text), to_regtype('hstore') | integer NULL
          'public'::regnamespace::int, 'a'::name                    | 2200 a
          format_type(1700, 655366), format_type(1009, NULL)        | numeric(10,2) text[]
          quote_ident('a'), quote_ident('A"'), quote_ident('from')  | a "A""\" "from"
          parse_ident('Public . "a.B"')                             | {public,a.B}
          json_build_object('a', 1, 'b', NULL, 'c', ['x'])          | {"a":1,"b":null,"c":["x"]}
          pg_size_pretty(10239), pg_size_pretty(10240)              | 10239 bytes 10 kB
          obj_description('obs'::regclass), col_description('obs'::regclass, 5) | Observations Metres down
          pg_relation_size('money'), pg_relation_size('cut')        | 763 NULL
          has_table_privilege('obs', 'select'), has_table_privilege('obs', 'UPDATE') | t f
          (information_schema._pg_expandarray(['a'])).n             | 1
          """)
  void functionsAndTypes(String values, String row) throws IOException {
    assertThat(rows("SELECT " + values)).containsExactly(row);
  }

  @Test
  void anUnknownNameIsAnError() throws IOException {
    assertThat(client.query("SELECT 'nope'::regclass").getFirst()).startsWith("E 42P01");
    assertThat(client.query("SELECT current_setting('nope')")).contains("E 42704");
    assertThat(client.query("SELECT version(1)").getFirst()).startsWith("E 42883");
  }

  @Test
  void everyRelationCanBeRead() throws IOException {
    List<String> relations = rows("SELECT oid::regclass FROM pg_class WHERE relnamespace <> 2200");
    assertThat(relations).hasSizeGreaterThan(40);
    for (String relation : relations) {
      rows("SELECT * FROM " + relation);
    }
  }

  @Test
  void theColumnsOfOneTableOpenNoOther() throws IOException {
    assertThat(rows("SELECT attname FROM pg_attribute WHERE attrelid = 'deep'::regclass"))
        .containsExactly("id", "depth");
    assertThat(server.lastReport().scans().getFirst().rowGroups().read()).isOne();
  }

  @Test
  void aUsersNamesComeFirstAndOtherClientsSeeNoCatalog() throws IOException {
    server.data.store("pg_enum", 10, "SELECT 'mine' AS \"user\"");
    assertThat(rows("SELECT user FROM pg_enum")).containsExactly("mine");
    assertThat(rows("SELECT * FROM pg_catalog.pg_enum")).isEmpty();
    assertThatThrownBy(() -> server.data.query("SELECT 1::oid")).hasMessageContaining("type oid");
    assertThatThrownBy(() -> server.data.query("FROM pg_class")).hasMessageContaining("Unknown");
  }

  @Test
  void asDbeaverListsTablesColumnsAndFunctions() throws IOException {
    assertThat(
            rows(
                """
                SELECT c.relname, d.description, pg_catalog.pg_get_partkeydef(c.oid)
                FROM pg_catalog.pg_class c LEFT OUTER JOIN pg_catalog.pg_description d
                  ON d.objoid = c.oid AND d.objsubid = 0 AND d.classoid = 'pg_class'::regclass
                WHERE c.relnamespace = 2200 AND c.relkind NOT IN ('i', 'I', 'c')
                """))
        .contains("obs Observations NULL", "deep NULL NULL");
    assertThat(
            rows(
                """
                SELECT a.attname, pg_catalog.pg_get_expr(ad.adbin, ad.adrelid, true), dep.objid
                FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_class c ON a.attrelid = c.oid
                LEFT JOIN pg_catalog.pg_attrdef ad ON a.attrelid = ad.adrelid AND a.attnum = ad.adnum
                LEFT JOIN pg_depend dep ON dep.refobjid = a.attrelid AND dep.refobjsubid = a.attnum
                WHERE NOT a.attisdropped AND c.relname = 'money' ORDER BY a.attnum
                """))
        .containsExactly("id NULL NULL", "x NULL NULL");
    assertThat(rows("SELECT proname, prorettype::regtype FROM pg_proc WHERE pronamespace = 2200"))
        .containsExactly("kelvin double precision");
  }

  @Test
  void asQgisFindsTablesWithoutGeometry() throws IOException {
    assertThat(
            rows(
                """
                SELECT relname, relkind, obj_description(c.oid), array_agg(attname ORDER BY attnum)
                FROM pg_class c, pg_namespace n, pg_attribute a
                WHERE n.oid = relnamespace AND c.oid = attrelid AND attnum > 0
                  AND has_schema_privilege(nspname, 'usage') AND NOT pg_has_role(relowner, 'MEMBER')
                GROUP BY 1, 2, 3
                """))
        .contains("deep v NULL {id,depth}", "kinds m NULL {kind}");
  }

  @Test
  void asGrafanaFillsItsQueryBuilder() throws IOException {
    assertThat(
            rows(
                """
                SELECT quote_ident(column_name), data_type FROM information_schema.columns
                WHERE table_name = (parse_ident('public.obs'))[2] AND table_schema IN (
                  SELECT CASE WHEN trim(path[n]) = '"$user"' THEN user ELSE trim(path[n]) END
                  FROM string_to_array(current_setting('search_path'), ',') path,
                    generate_series(array_lower(path, 1), array_upper(path, 1)) n)
                """))
        .contains("time timestamp without time zone", "lon double precision", "platform text");
  }

  private static List<String> rows(String sql) throws IOException {
    List<String> replies = client.query(sql);
    assertThat(replies).as(sql).noneMatch(reply -> reply.startsWith("E"));
    return replies.stream().filter(it -> it.startsWith("D")).map(it -> it.substring(2)).toList();
  }
}
