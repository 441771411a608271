package dev.isinglass.postgres.catalog;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import dev.isinglass.column.DataType;
import dev.isinglass.plugin.FunctionInfo;
import dev.isinglass.plugin.PluginRegistry;
import dev.isinglass.sql.parser.TypeParser;
import dev.isinglass.view.Namespace;
import dev.isinglass.view.Relation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The schemas, relations and functions that one query sees, each with the number by which
/// PostgreSQL's catalog would know it. A user's object is numbered by the hash of its name, so
/// that clients find it again in a later query, and after a restart.
final class CatalogObjects {
  static final long OWNER = 10;
  static final long DATABASE = 16_384;
  static final long TABLESPACE = 1663;
  static final long HEAP = 2;
  static final long SQL_LANGUAGE = 14;
  static final long JAVA_LANGUAGE = 16_385;
  static final Map<String, Long> SCHEMAS =
      Map.of(PgCatalog.OWN_SCHEMA, 11L, PgCatalog.PUBLIC, 2200L, "information_schema", 13_000L);

  /// Hashes fall into two ranges of this size, which keeps all numbers below 2^31.
  private static final long RANGE = 1 << 29;

  /// A row of `pg_class`.
  ///
  /// @param relation null for one of the catalog's own
  record Entry(
      long oid,
      String schema,
      String name,
      @Nullable Relation relation,
      Supplier<List<Relation.Column>> columns) {
    String kind() {
      return switch (relation == null ? Relation.Form.TABLE : relation.form()) {
        case TABLE -> schema.equals("information_schema") ? "v" : "r";
        case VIEW -> "v";
        case MATERIALIZED_VIEW -> "m";
      };
    }

    boolean isVisible() {
      return !schema.equals("information_schema");
    }

    @Nullable String definition() {
      return relation == null ? null : relation.definition();
    }
  }

  /// A row of `pg_description`.
  ///
  /// @param column from 1; 0 for the whole object
  record Comment(long oid, String catalog, int column, String text) {}

  private final Namespace names;
  private final Supplier<Map<Long, Entry>> relations = Suppliers.memoize(this::listRelations);
  private final Supplier<Map<Long, FunctionInfo>> functions;

  CatalogObjects(Namespace names, PluginRegistry plugins) {
    this.names = names;
    this.functions = Suppliers.memoize(() -> numberFunctions(plugins.functions()));
  }

  Map<Long, Entry> relations() {
    return relations.get();
  }

  /// Those of plugins, and those defined in SQL.
  Map<Long, FunctionInfo> functions() {
    return functions.get();
  }

  /// Only a table that has comments on its columns is opened for this.
  List<Comment> comments() {
    List<Comment> comments = new ArrayList<>();
    for (Entry entry : relations().values()) {
      Relation relation = entry.relation();
      if (relation != null && relation.comment() != null) {
        comments.add(new Comment(entry.oid(), "pg_class", 0, relation.comment()));
      }
      if (relation != null && !relation.columnComments().isEmpty()) {
        int number = 0;
        for (Relation.Column column : entry.columns().get()) {
          number++;
          String text = relation.columnComments().get(column.name());
          if (text != null) {
            comments.add(new Comment(entry.oid(), "pg_class", number, text));
          }
        }
      }
    }
    functions()
        .forEach(
            (oid, function) -> {
              if (!function.description().isEmpty()) {
                comments.add(new Comment(oid, "pg_proc", 0, function.description()));
              }
            });
    return comments;
  }

  /// The bytes of each table's files, where they are known without reading them all.
  Map<Long, Long> sizes() {
    Map<Long, Long> sizes = new HashMap<>();
    for (Entry entry : relations().values()) {
      if (entry.relation() == null || entry.kind().equals("v")) {
        sizes.put(entry.oid(), 0L);
      } else {
        names.bytes(entry.name()).ifPresent(bytes -> sizes.put(entry.oid(), bytes));
      }
    }
    return sizes;
  }

  /// The type of a function's argument or result, by the name that its listing gives.
  static DataType typeOf(String name) {
    return TypeParser.parse(name).type();
  }

  private Map<Long, Entry> listRelations() {
    Map<Long, Entry> all = new LinkedHashMap<>();
    for (SystemRelation own : SystemRelation.ALL.values()) {
      Supplier<List<Relation.Column>> columns =
          () ->
              own.schema().fields().stream()
                  .map(field -> new Relation.Column(field.name(), field.type(), Map.of()))
                  .toList();
      all.put(own.oid(), new Entry(own.oid(), own.namespace(), own.name(), null, columns));
    }
    for (Relation relation : names.relations()) {
      String name = relation.name();
      long oid = number(name, RANGE, all.keySet());
      all.put(oid, new Entry(oid, PgCatalog.PUBLIC, name, relation, () -> names.columns(name)));
    }
    return all;
  }

  private static Map<Long, FunctionInfo> numberFunctions(List<FunctionInfo> functions) {
    Map<Long, FunctionInfo> all = new LinkedHashMap<>();
    for (FunctionInfo function : functions) {
      all.put(number(function.name() + function.arguments(), 2 * RANGE, all.keySet()), function);
    }
    return all;
  }

  private static long number(String name, long first, Set<Long> taken) {
    int hash = Hashing.murmur3_32_fixed().hashString(name, StandardCharsets.UTF_8).asInt();
    long oid = first + Math.floorMod(hash, RANGE);
    while (taken.contains(oid)) {
      oid++;
    }
    return oid;
  }
}
