package dev.isinglass.postgres.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.plugin.FunctionInfo;
import dev.isinglass.postgres.catalog.CatalogObjects.Entry;
import dev.isinglass.postgres.catalog.SystemRelation.RowDraft;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.view.Relation;
import dev.isinglass.view.StateTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Makes the rows of one [SystemRelation]. Most have none: there are no indexes, constraints,
/// triggers or sequences.
record CatalogRows(SystemRelation relation, CatalogObjects objects, SessionFacts session) {
  private static final long DEFAULT_COLLATION = 100;
  private static final int UTF8 = 6;

  /// The columns of each table are a part of their own, so a query about one table opens no other.
  List<StateTable.Part> parts() {
    return switch (relation.name()) {
      case "pg_attribute" ->
          entries().map(it -> part(Map.of("attrelid", it.oid()), () -> attributes(it))).toList();
      case "columns" ->
          entries()
              .filter(it -> it.relation() != null)
              .map(it -> part(Map.of("table_name", it.name()), () -> standardColumns(it)))
              .toList();
      default -> List.of(part(Map.of(), this::rows));
    };
  }

  private Stream<RowDraft> rows() {
    return switch (relation.name()) {
      case "pg_namespace" ->
          new TreeMap<>(CatalogObjects.SCHEMAS)
              .entrySet().stream().map(it -> owned("nsp", it.getValue(), it.getKey()));
      case "pg_class" -> entries().map(this::pgClass);
      case "pg_type" -> Stream.of(PgType.values()).flatMap(this::types);
      case "pg_proc" -> objects.functions().entrySet().stream().map(this::function);
      case "pg_description" -> objects.comments().stream().map(this::description);
      case "pg_settings" -> session.settings().stream().map(this::setting);
      case "pg_tables" -> listed("r", "table");
      case "pg_views" -> listed("v", "view");
      case "pg_matviews" -> listed("m", "matview").map(row -> row.with("ispopulated", true));
      case "pg_database" -> Stream.of(database());
      case "pg_tablespace" -> Stream.of(owned("spc", CatalogObjects.TABLESPACE, "pg_default"));
      case "pg_language" ->
          Stream.of(
              owned("lan", CatalogObjects.SQL_LANGUAGE, "sql"),
              owned("lan", CatalogObjects.JAVA_LANGUAGE, "java"));
      case "pg_am" -> Stream.of(named("am", CatalogObjects.HEAP, "heap").with("amtype", "t"));
      case "pg_roles" ->
          Stream.of(
              named("rol", CatalogObjects.OWNER, PgCatalog.DATABASE).with("rolconnlimit", -1));
      case "pg_user" ->
          Stream.of(
              relation
                  .row()
                  .with("usename", PgCatalog.DATABASE)
                  .with("usesysid", CatalogObjects.OWNER));
      default -> Stream.empty();
    };
  }

  private RowDraft pgClass(Entry entry) {
    return owned("rel", entry.oid(), entry.name())
        .with("relnamespace", CatalogObjects.SCHEMAS.get(entry.schema()))
        .with("relkind", entry.kind())
        .with("relam", entry.kind().equals("v") ? 0 : CatalogObjects.HEAP)
        .with("reltuples", -1.0)
        .with("relnatts", null)
        .with("relpersistence", "p")
        .with("relispopulated", true)
        .with("relreplident", "d");
  }

  private Stream<RowDraft> attributes(Entry entry) {
    List<Relation.Column> columns = entry.columns().get();
    return IntStream.range(0, columns.size())
        .mapToObj(
            index -> {
              DataType type = columns.get(index).type();
              return relation
                  .row()
                  .with("attrelid", entry.oid())
                  .with("attname", columns.get(index).name())
                  .with("attnum", index + 1)
                  .with("atttypid", PgType.oidOf(type))
                  .with("attlen", PgType.lengthOf(type))
                  .with("atttypmod", PgType.modifierOf(type))
                  .with("attndims", PgType.isArray(type) ? 1 : 0)
                  .with("attcollation", collation(PgType.of(type)))
                  .with("attstorage", storage(PgType.lengthOf(type)))
                  .with("attstattarget", -1)
                  .with("attalign", "i")
                  .with("attcompression", "")
                  .with("attidentity", "")
                  .with("attgenerated", "")
                  .with("attislocal", true);
            });
  }

  /// As the engine's own `information_schema.columns`, but with PostgreSQL's names of types.
  private Stream<RowDraft> standardColumns(Entry entry) {
    List<Relation.Column> columns = entry.columns().get();
    Map<String, String> comments = Objects.requireNonNull(entry.relation()).columnComments();
    return IntStream.range(0, columns.size())
        .mapToObj(
            index -> {
              Relation.Column column = columns.get(index);
              return standardType(column.type())
                  .with("table_catalog", PgCatalog.DATABASE)
                  .with("table_schema", entry.schema())
                  .with("table_name", entry.name())
                  .with("column_name", column.name())
                  .with("ordinal_position", index + 1)
                  .with("is_nullable", "YES")
                  .with("is_identity", "NO")
                  .with("is_generated", "NEVER")
                  .with("is_updatable", "NO")
                  .with("column_comment", comments.get(column.name()))
                  .with("units", column.metadata().get("units"));
            });
  }

  private RowDraft standardType(DataType type) {
    boolean array = PgType.isArray(type);
    boolean decimal = type.kind() == Kind.DECIMAL;
    return relation
        .row()
        .with("data_type", array ? "ARRAY" : PgType.of(type).sqlName())
        .with("udt_catalog", PgCatalog.DATABASE)
        .with("udt_schema", PgCatalog.OWN_SCHEMA)
        .with("udt_name", (array ? "_" : "") + PgType.of(type).typeName())
        .with("numeric_precision", decimal ? type.precision() : null)
        .with("numeric_precision_radix", decimal ? 10 : null)
        .with("numeric_scale", decimal ? type.scale() : null)
        .with("datetime_precision", type.kind().isTimestamp() ? 6 : null);
  }

  private Stream<RowDraft> types(PgType type) {
    return Stream.of(
        type(type, type.oid(), type.typeName(), type.typeName(), type.length())
            .with("typcategory", String.valueOf(type.category()))
            .with("typarray", type.arrayOid()),
        type(type, type.arrayOid(), "_" + type.typeName(), "array_", -1)
            .with("typcategory", "A")
            .with("typelem", type.oid()));
  }

  /// @param io how the names of its functions for reading and writing start
  private RowDraft type(PgType scalar, long oid, String name, String io, int length) {
    return owned("typ", oid, name)
        .with("typnamespace", CatalogObjects.SCHEMAS.get(PgCatalog.OWN_SCHEMA))
        .with("typlen", length)
        .with("typbyval", length > 0 && length <= Long.BYTES)
        .with("typtype", "b")
        .with("typisdefined", true)
        .with("typdelim", ",")
        .with("typinput", io + "in")
        .with("typoutput", io + "out")
        .with("typreceive", io + "recv")
        .with("typsend", io + "send")
        .with("typalign", "i")
        .with("typstorage", storage(length))
        .with("typtypmod", -1)
        .with("typcollation", collation(scalar));
  }

  private RowDraft function(Map.Entry<Long, FunctionInfo> numbered) {
    FunctionInfo function = numbered.getValue();
    boolean inSql = function.body() != null;
    // A body in SQL may call anything, and VOLATILE promises nothing.
    String volatility = Objects.requireNonNullElse(function.volatility(), "VOLATILE");
    return owned("pro", numbered.getKey(), function.name())
        .with("pronamespace", CatalogObjects.SCHEMAS.get(PgCatalog.PUBLIC))
        .with("prolang", inSql ? CatalogObjects.SQL_LANGUAGE : CatalogObjects.JAVA_LANGUAGE)
        .with("prokind", "f")
        .with("provolatile", volatility.substring(0, 1).toLowerCase(Locale.ROOT))
        .with("proparallel", "s")
        .with("prorettype", PgType.oidOf(CatalogObjects.typeOf(function.returnType())))
        .with("pronargs", function.arguments().size())
        .with("proargnames", function.arguments().stream().map(it -> it.name()).toList())
        .with(
            "proargtypes",
            function.arguments().stream()
                .map(it -> Integer.toString(PgType.oidOf(CatalogObjects.typeOf(it.type()))))
                .collect(Collectors.joining(" ")))
        .with("prosrc", inSql ? function.body() : function.plugin());
  }

  private RowDraft description(CatalogObjects.Comment comment) {
    SystemRelation catalog = SystemRelation.ALL.get(PgCatalog.OWN_SCHEMA + "." + comment.catalog());
    return relation
        .row()
        .with("objoid", comment.oid())
        .with("classoid", Objects.requireNonNull(catalog).oid())
        .with("objsubid", comment.column())
        .with("description", comment.text());
  }

  private RowDraft setting(SessionFacts.SettingValue setting) {
    return relation
        .row()
        .with("name", setting.name())
        .with("setting", setting.value())
        .with("short_desc", setting.description())
        .with("vartype", "string");
  }

  private RowDraft database() {
    return named("dat", CatalogObjects.DATABASE, PgCatalog.DATABASE)
        .with("datdba", CatalogObjects.OWNER)
        .with("encoding", UTF8)
        .with("datlocprovider", "c")
        .with("datallowconn", true)
        .with("datconnlimit", -1)
        .with("dattablespace", CatalogObjects.TABLESPACE)
        .with("datcollate", "C")
        .with("datctype", "C");
  }

  /// The rows of `pg_tables` and its kin, whose columns' names start with a noun.
  private Stream<RowDraft> listed(String kind, String noun) {
    return entries()
        .filter(entry -> entry.kind().equals(kind))
        .map(
            entry -> {
              RowDraft row = relation.row().with("schemaname", entry.schema());
              row.with(noun + "name", entry.name()).with(noun + "owner", PgCatalog.DATABASE);
              return kind.equals("r") ? row : row.with("definition", entry.definition());
            });
  }

  private Stream<Entry> entries() {
    return objects.relations().values().stream();
  }

  /// @param prefix how the names of the relation's columns start
  private RowDraft named(String prefix, long oid, String name) {
    return relation.row().with("oid", oid).with(prefix + "name", name);
  }

  private RowDraft owned(String prefix, long oid, String name) {
    return named(prefix, oid, name).with(prefix + "owner", CatalogObjects.OWNER);
  }

  private static long collation(PgType type) {
    return type.category() == 'S' ? DEFAULT_COLLATION : 0;
  }

  private static String storage(int length) {
    return length < 0 ? "x" : "p";
  }

  private static StateTable.Part part(Map<String, Object> known, Supplier<Stream<RowDraft>> rows) {
    return new StateTable.Part(known, () -> rows.get().map(RowDraft::values).toList());
  }
}
