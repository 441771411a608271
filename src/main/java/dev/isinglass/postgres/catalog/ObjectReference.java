package dev.isinglass.postgres.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TypeRule;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.postgres.type.PgType;
import dev.isinglass.sql.parser.TypeParser;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The types `regclass` and its kin, whose values are numbers that print as names.
///
/// The engine has no such types. A value is a BIGINT within a call that does nothing, and by which
/// a cast to text, or a select list, knows to look the name up.
enum ObjectReference {
  REGCLASS("table"),
  REGTYPE("type"),
  REGNAMESPACE("schema"),
  REGROLE("role");

  private static final Map<ObjectReference, BuiltinFunction> MARKS =
      Stream.of(values()).collect(Collectors.toMap(it -> it, ObjectReference::mark));

  private final String noun;

  ObjectReference(String noun) {
    this.noun = noun;
  }

  /// The type of a value, if it is one of these.
  static Optional<ObjectReference> of(Expr value) {
    return Stream.of(values())
        .filter(type -> Exprs.isCall(value, Objects.requireNonNull(MARKS.get(type))))
        .findFirst();
  }

  /// The plain number of a value that may be one of these.
  static Expr bare(Expr value) {
    return of(value).isPresent() ? value.args().getFirst() : value;
  }

  String typeName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// A number or a name as this type.
  ///
  /// @param lenient whether an unknown name gives NULL, and not an error
  Expr from(Expr value, CatalogObjects objects, boolean lenient) {
    Expr number = bare(value);
    if (value.type().kind() == Kind.VARCHAR) {
      Function<String, @Nullable Long> finder = finder(objects);
      Function<String, @Nullable Long> lookUp = lenient ? finder : name -> required(name, finder);
      number =
          value instanceof Expr.Literal(String name, DataType _)
              ? new Expr.Literal(lookUp.apply(name), DataType.BIGINT)
              : declare("to_", DataType.BIGINT, DataType.VARCHAR)
                  .byRow(args -> lookUp.apply(args.text(0)))
                  .call(List.of(value));
    }
    return Calls.of(Objects.requireNonNull(MARKS.get(this)), number);
  }

  /// The function that gives a number's name; for an unknown one, its digits.
  BuiltinFunction namer(CatalogObjects objects) {
    Map<Long, String> names = new HashMap<>(Map.of(0L, "-"));
    switch (this) {
      case REGCLASS ->
          objects
              .relations()
              .forEach(
                  (oid, it) ->
                      names.put(
                          oid,
                          (it.isVisible() ? "" : it.schema() + ".")
                              + Identifiers.quote(it.name())));
      case REGTYPE ->
          typeNumbers()
              .values()
              .forEach(oid -> names.put(oid, PgType.format(oid, -1).orElseThrow()));
      case REGNAMESPACE -> CatalogObjects.SCHEMAS.forEach((name, oid) -> names.put(oid, name));
      case REGROLE -> names.put(CatalogObjects.OWNER, PgCatalog.DATABASE);
    }
    return declare("name_of_", DataType.VARCHAR, DataType.BIGINT)
        .neverFails()
        .byRow(args -> names.getOrDefault(args.integer(0), Long.toString(args.integer(0))));
  }

  private Long required(String name, Function<String, @Nullable Long> finder) {
    Long oid = name.matches("[0-9]{1,10}") ? Long.valueOf(name) : finder.apply(name);
    if (oid == null) {
      throw new IsinglassException(ErrorCode.VALIDATION, "Unknown " + noun + " " + name);
    }
    return oid;
  }

  private Function<String, @Nullable Long> finder(CatalogObjects objects) {
    return switch (this) {
      case REGCLASS -> relationFinder(objects);
      case REGTYPE -> {
        Map<String, Long> numbers = typeNumbers();
        yield name -> type(name, numbers);
      }
      case REGNAMESPACE -> name -> CatalogObjects.SCHEMAS.get(Identifiers.parse(name).getLast());
      case REGROLE -> name -> name.equals(PgCatalog.DATABASE) ? CatalogObjects.OWNER : null;
    };
  }

  /// As in a query, case does not matter unless it tells two tables apart.
  private static Function<String, @Nullable Long> relationFinder(CatalogObjects objects) {
    Map<String, Long> exact = new HashMap<>();
    Map<String, Long> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (CatalogObjects.Entry entry : objects.relations().values()) {
      exact.put(entry.schema() + "." + entry.name(), entry.oid());
      if (entry.isVisible()) {
        exact.put(entry.name(), entry.oid());
      }
    }
    anyCase.putAll(exact);
    return written -> {
      String name = String.join(".", Identifiers.parse(written));
      return exact.containsKey(name) ? exact.get(name) : anyCase.get(name);
    };
  }

  private static @Nullable Long type(String written, Map<String, Long> numbers) {
    String name = written.toLowerCase(Locale.ROOT).replace(PgCatalog.OWN_SCHEMA + ".", "");
    if (numbers.containsKey(name)) {
      return numbers.get(name);
    }
    try {
      return (long) PgType.oidOf(TypeParser.parse(name).type());
    } catch (IsinglassException _) {
      return null;
    }
  }

  private static Map<String, Long> typeNumbers() {
    Map<String, Long> numbers = new HashMap<>();
    for (PgType type : PgType.values()) {
      for (String name : List.of(type.typeName(), type.sqlName())) {
        numbers.put(name, (long) type.oid());
        numbers.put(name + "[]", (long) type.arrayOid());
      }
      numbers.put("_" + type.typeName(), (long) type.arrayOid());
    }
    return numbers;
  }

  private BuiltinFunction mark() {
    return declare("", DataType.BIGINT, DataType.BIGINT).neverFails().byRow(args -> args.get(0));
  }

  private BuiltinFunction.Builder declare(String prefix, DataType result, DataType argument) {
    return BuiltinFunction.function(
        prefix + typeName() + "(value)", "", TypeRule.fixed(result, argument));
  }
}
