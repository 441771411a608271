package dev.isinglass.postgres.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TypeName;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.plugin.PluginRegistry;
import dev.isinglass.sql.scope.Supplement;
import dev.isinglass.storage.Table;
import dev.isinglass.view.Namespace;
import dev.isinglass.view.StateTable;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// PostgreSQL's catalog, as one statement of one session sees it. Its relations are tables and its
/// functions are functions, so the engine answers whatever a client asks of them.
public final class PgCatalog implements Supplement {
  public static final String DATABASE = "isinglass";

  /// Clients choose their catalog queries by it.
  public static final String SERVER_VERSION = "15.0";

  public static final String SERVER_VERSION_NUMBER = "150000";

  static final String OWN_SCHEMA = "pg_catalog";
  static final String PUBLIC = "public";

  private final Namespace names;
  private final SessionFacts session;
  private final CatalogObjects objects;

  /// Two calls are equal, as GROUP BY needs, only if they call the same instance.
  private final Map<String, Optional<Routine>> routines = new HashMap<>();

  private final Map<ObjectReference, BuiltinFunction> namers = new EnumMap<>(ObjectReference.class);

  public PgCatalog(Namespace names, PluginRegistry plugins, SessionFacts session) {
    this.names = names;
    this.session = session;
    this.objects = new CatalogObjects(names, plugins);
  }

  @Override
  public Optional<Table> table(String name) {
    SystemRelation relation =
        SystemRelation.ALL.get(name.contains(".") ? name : OWN_SCHEMA + "." + name);
    return Optional.ofNullable(relation)
        .map(found -> new CatalogRows(found, objects, session))
        .map(
            rows ->
                new StateTable(
                        rows.relation().qualifiedName(),
                        rows.relation().schema(),
                        _ -> rows.parts())
                    .open(names));
  }

  @Override
  public Optional<Routine> function(String qualified) {
    return routines.computeIfAbsent(
        qualified.replace("information_schema._", "_"),
        name ->
            PureFunctions.ALL.stream()
                .filter(function -> function.sqlName().equals(name))
                .findFirst()
                .map(function -> new Routine(function::call, name.equals("_pg_expandarray")))
                .or(() -> Optional.ofNullable(new CatalogFunctions(objects, session).named(name))));
  }

  @Override
  public Optional<Expr> keyword(String name) {
    return CatalogFunctions.KEYWORDS.contains(name)
        ? function(name).map(routine -> routine.call().apply(List.of()))
        : Optional.empty();
  }

  @Override
  public Expr beforeCast(Expr value, TypeName type) {
    for (ObjectReference reference : ObjectReference.values()) {
      if (reference.typeName().equals(type.catalogType())) {
        return reference.from(value, objects, false);
      }
    }
    if ("regproc".equals(type.catalogType())) {
      // The catalog's columns of this type hold names.
      return Calls.of(
          FunctionCatalog.function("replace").orElseThrow(),
          Calls.cast(value, DataType.VARCHAR),
          Exprs.text(OWN_SCHEMA + "."),
          Exprs.text(""));
    }
    return type.type().kind() == Kind.VARCHAR ? shown(value) : ObjectReference.bare(value);
  }

  @Override
  public Expr shown(Expr value) {
    return ObjectReference.of(value)
        .map(type -> namers.computeIfAbsent(type, _ -> type.namer(objects)).call(List.of(value)))
        .orElse(value);
  }
}
