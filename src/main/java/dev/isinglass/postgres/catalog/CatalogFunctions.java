package dev.isinglass.postgres.catalog;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.BOOLEAN;
import static dev.isinglass.column.DataType.VARCHAR;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.catalog.Literals;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.RowArguments;
import dev.isinglass.expr.function.RowFunction;
import dev.isinglass.plugin.FunctionInfo;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.sql.scope.Supplement.Routine;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The functions of `pg_catalog` that tell of the session or of the catalog's objects. What one
/// needs is gathered when a query first names it, so that running it touches no table.
record CatalogFunctions(CatalogObjects objects, SessionFacts session) {
  /// These need no parentheses.
  static final Set<String> KEYWORDS =
      Set.of(
          "current_user",
          "session_user",
          "current_role",
          "user",
          "current_schema",
          "current_catalog");

  private static final Pattern READING =
      Pattern.compile("select|usage|connect|execute", Pattern.CASE_INSENSITIVE);

  /// Null if there is none of this name.
  @Nullable Routine named(String name) {
    return switch (name) {
      case "version" -> constant(name, "PostgreSQL " + PgCatalog.SERVER_VERSION + " (Isinglass)");
      case "current_database", "current_catalog" -> constant(name, PgCatalog.DATABASE);
      case "current_schema" -> constant(name, PgCatalog.PUBLIC);
      case "current_user", "session_user", "current_role", "user" -> constant(name, session.user());
      case "pg_client_encoding" -> constant(name, "UTF8");
      case "pg_backend_pid" -> constant(name, session.process());
      case "pg_is_in_recovery" -> constant(name, false);
      case "pg_advisory_unlock_all" -> constant(name, "");
      case "pg_get_keywords" -> keywords();
      case "current_schemas" ->
          routine(name + "(implicit)", CatalogFunctions::schemas, DataType.list(VARCHAR), BOOLEAN);
      case "current_setting" -> settings();
      case "pg_encoding_to_char" -> byOid(name, VARCHAR, Map.of(6L, "UTF8"));
      case "pg_get_userbyid" ->
          byOid(name, VARCHAR, Map.of(CatalogObjects.OWNER, PgCatalog.DATABASE));
      case "pg_table_is_visible" ->
          byOid(name, BOOLEAN, each(objects.relations(), CatalogObjects.Entry::isVisible));
      case "pg_function_is_visible", "pg_type_is_visible", "pg_collation_is_visible" ->
          routine(name + "(oid)", _ -> true, BOOLEAN, BIGINT);
      case "pg_relation_is_publishable" -> routine(name + "(oid)", _ -> false, BOOLEAN, BIGINT);
      case "pg_get_viewdef" ->
          byRelation(name, VARCHAR, each(objects.relations(), CatalogObjects.Entry::definition));
      case "pg_relation_size", "pg_table_size", "pg_total_relation_size" ->
          byRelation(name, BIGINT, objects.sizes());
      case "pg_indexes_size" -> byRelation(name, BIGINT, each(objects.relations(), _ -> 0L));
      case "pg_get_function_result" ->
          byOid(name, VARCHAR, each(objects.functions(), it -> typeName(it.returnType())));
      case "pg_get_function_arguments", "pg_get_function_identity_arguments" ->
          byOid(name, VARCHAR, each(objects.functions(), CatalogFunctions::arguments));
      case "pg_get_function_sqlbody" ->
          byOid(name, VARCHAR, each(objects.functions(), FunctionInfo::body));
      case "obj_description", "shobj_description" -> byOid(name, VARCHAR, comments());
      case "col_description" -> columnComments();
      case "has_table_privilege",
          "has_column_privilege",
          "has_any_column_privilege",
          "has_schema_privilege",
          "has_database_privilege",
          "has_function_privilege",
          "has_type_privilege",
          "pg_has_role" ->
          privilege(name);
      // They describe what does not exist here.
      case "pg_get_expr",
          "pg_get_constraintdef",
          "pg_get_indexdef",
          "pg_get_partkeydef",
          "pg_get_ruledef",
          "pg_get_serial_sequence",
          "pg_get_statisticsobjdef_columns",
          "pg_get_triggerdef",
          "pg_tablespace_location" ->
          Routine.of(_ -> new Expr.Literal(null, VARCHAR));
      case "pg_stat_get_numscans", "pg_database_size", "pg_tablespace_size" ->
          Routine.of(_ -> new Expr.Literal(null, BIGINT));
      default -> reference(name);
    };
  }

  /// `regclass(x)`, `to_regclass(x)` and their kin.
  private @Nullable Routine reference(String name) {
    boolean lenient = name.startsWith("to_");
    for (ObjectReference type : ObjectReference.values()) {
      if (name.equals((lenient ? "to_" : "") + type.typeName())) {
        Declaration one = declare(name + "(name)", TypeRule.arity(1, unchanged(BIGINT)));
        return checked(one, args -> type.from(args.getFirst(), objects, lenient));
      }
    }
    return null;
  }

  private Routine settings() {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    session.settings().forEach(setting -> values.put(setting.name(), setting.value()));
    RowFunction lookUp =
        args -> {
          String value = values.get(args.text(0));
          if (value == null && !Boolean.TRUE.equals(args.orNull(1))) {
            throw new IsinglassException(ErrorCode.NOT_FOUND, "Unknown setting " + args.text(0));
          }
          return value;
        };
    return Routine.of(
        BuiltinFunction.function(
                    "current_setting(name [, missing_ok])",
                    "",
                    TypeRule.optional(1, VARCHAR, VARCHAR, BOOLEAN))
                .byRow(lookUp)
            ::call);
  }

  private Map<Long, String> comments() {
    return objects.comments().stream()
        .filter(comment -> comment.column() == 0)
        .collect(Collectors.toMap(CatalogObjects.Comment::oid, CatalogObjects.Comment::text));
  }

  private Routine columnComments() {
    Map<List<Long>, String> texts = new HashMap<>();
    objects.comments().forEach(it -> texts.put(List.of(it.oid(), (long) it.column()), it.text()));
    return routine(
        "col_description(oid, column)",
        args -> texts.get(List.of(args.integer(0), args.integer(1))),
        VARCHAR,
        BIGINT,
        BIGINT);
  }

  /// As [#byOid], but a relation may also be given by its name.
  private Routine byRelation(String name, DataType result, Map<Long, ?> values) {
    Routine byOid = byOid(name, result, values);
    return checked(
        declare(name + "(relation [, option])", TypeRule.arity(1, 2, unchanged(result))),
        args ->
            byOid
                .call()
                .apply(List.of(ObjectReference.REGCLASS.from(args.getFirst(), objects, false))));
  }

  /// A second argument, such as `pretty`, makes no difference here.
  private static Routine byOid(String name, DataType result, Map<Long, ?> values) {
    Routine lookUp = routine(name + "(oid)", args -> values.get(args.integer(0)), result, BIGINT);
    return Routine.of(args -> lookUp.call().apply(args.size() == 2 ? args.subList(0, 1) : args));
  }

  /// Everyone may read everything, and nobody may write.
  private static Routine privilege(String name) {
    Routine reads =
        routine(
            name + "(privilege)", args -> READING.matcher(args.text(0)).find(), BOOLEAN, VARCHAR);
    return checked(
        declare(name + "([user,] object, privilege)", TypeRule.arity(2, 4, unchanged(BOOLEAN))),
        args -> reads.call().apply(List.of(args.getLast())));
  }

  private static Routine keywords() {
    List<List<Object>> words =
        SqlText.RESERVED.stream()
            .sorted()
            .map(word -> List.<Object>of(word.toLowerCase(Locale.ROOT), "R"))
            .toList();
    DataType row =
        DataType.struct(List.of(new Field("word", VARCHAR), new Field("catcode", VARCHAR)));
    return new Routine(_ -> new Expr.Literal(words, DataType.list(row)), true);
  }

  private static List<String> schemas(RowArguments args) {
    return args.get(0).equals(true)
        ? List.of(PgCatalog.OWN_SCHEMA, PgCatalog.PUBLIC)
        : List.of(PgCatalog.PUBLIC);
  }

  private static String arguments(FunctionInfo function) {
    return function.arguments().stream()
            .map(argument -> Identifiers.quote(argument.name()) + " " + typeName(argument.type()))
            .collect(Collectors.joining(", "))
        + (function.varargs() ? ", ..." : "");
  }

  private static String typeName(String engineName) {
    return PgType.format(PgType.oidOf(CatalogObjects.typeOf(engineName)), -1).orElseThrow();
  }

  private static <T> Map<Long, @Nullable Object> each(
      Map<Long, T> objects, Function<T, @Nullable Object> property) {
    Map<Long, @Nullable Object> values = new HashMap<>();
    objects.forEach((oid, object) -> values.put(oid, property.apply(object)));
    return values;
  }

  private static Routine constant(String name, Object value) {
    Expr literal = Literals.of(value);
    return checked(declare(name + "()", TypeRule.fixed(literal.type())), _ -> literal);
  }

  private static Routine routine(
      String usage, RowFunction body, DataType result, DataType... parameters) {
    BuiltinFunction function =
        BuiltinFunction.function(usage, "", TypeRule.fixed(result, parameters))
            .neverFails()
            .byRow(body);
    return Routine.of(function::call);
  }

  private static Routine checked(Declaration declaration, Function<List<Expr>, Expr> call) {
    return Routine.of(
        args -> {
          var _ = declaration.resolve(args);
          return call.apply(args);
        });
  }

  private static Declaration declare(String usage, TypeRule types) {
    return new Declaration(usage, "", types);
  }

  private static TypeRule unchanged(DataType result) {
    return args -> TypeRule.unchanged(args, result);
  }
}
