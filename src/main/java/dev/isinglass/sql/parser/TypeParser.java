package dev.isinglass.sql.parser;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.TypeName;
import dev.isinglass.expr.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// Reads type names, PostgreSQL's among them.
public final class TypeParser {

  private static final int REAL_BITS = 24;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int DEEPEST_LIST = 32;
  private static final Map<String, DataType> NAMES = new HashMap<>();
  private static final Set<String> CATALOG_TYPES =
      Set.of("oid", "regclass", "regtype", "regnamespace", "regrole", "regproc", "name");

  static {
    name(DataType.BOOLEAN, "BOOLEAN", "BOOL");
    name(DataType.TINYINT, "TINYINT");
    name(DataType.SMALLINT, "SMALLINT", "INT2");
    name(DataType.INTEGER, "INTEGER", "INT", "INT4");
    name(DataType.BIGINT, "BIGINT", "INT8");
    name(DataType.REAL, "REAL", "FLOAT4");
    name(DataType.DOUBLE, "DOUBLE", "FLOAT", "FLOAT8");
    name(Types.UNSIZED_DECIMAL, "DECIMAL", "NUMERIC", "DEC");
    name(DataType.DATE, "DATE");
    name(DataType.TIME, "TIME");
    name(DataType.TIMESTAMP, "TIMESTAMP", "DATETIME");
    name(DataType.TIMESTAMP_NANOS, "TIMESTAMP_NS");
    name(DataType.TIMESTAMP_TZ, "TIMESTAMPTZ", "TIMESTAMP_TZ");
    name(DataType.INTERVAL, "INTERVAL");
    name(DataType.VARCHAR, "VARCHAR", "TEXT", "STRING", "CHAR", "CHARACTER", "BPCHAR");
    name(DataType.VARBINARY, "VARBINARY", "BYTEA", "BLOB", "BINARY");
  }

  private TypeParser() {}

  /// Whether a literal such as `DATE '2020-01-03'` comes next.
  static boolean atTypedLiteral(Lexemes in) {
    if (!NAMES.containsKey(in.next().key())) {
      return false;
    }
    int ahead = in.peek(1).isAny("PRECISION", "VARYING") ? 2 : 1;
    while (ahead < 7 && (in.peek(ahead).isAny("(", ",", ")") || isSize(in, ahead))) {
      if (ahead == 1 && !in.peek(1).is("(")) {
        return false;
      }
      if (in.peek(ahead++).is(")")) {
        break;
      }
    }
    if (ahead > 1 && !in.peek(ahead - 1).isAny(")", "PRECISION", "VARYING")) {
      return false;
    }
    ahead += in.peek(ahead).isAny("WITH", "WITHOUT") && in.peek(ahead + 1).is("TIME") ? 3 : 0;
    return in.peek(ahead).type() == Lexeme.Type.STRING;
  }

  /// Reads a text such as `DECIMAL(10, 2)`.
  ///
  /// @throws IsinglassException if it is not one type
  public static TypeName parse(String text) {
    Lexemes in = new Lexemes(new SourceText(text));
    TypeName name = parse(in);
    if (in.next().type() != Lexeme.Type.END) {
      throw in.error(ErrorCode.SYNTAX, in.next(), "Malformed type " + text);
    }
    return name;
  }

  public static TypeName parse(Lexemes in) {
    TypeName name = scalar(in);
    for (int depth = 0; in.skip("[", "]") || in.skip("ARRAY"); depth++) {
      if (depth == DEEPEST_LIST) {
        throw in.error(ErrorCode.LIMIT, in.peek(-1), "This type is nested too deeply");
      }
      name = new TypeName(DataType.list(name.type()));
    }
    return name;
  }

  private static TypeName scalar(Lexemes in) {
    in.skip("PG_CATALOG", ".");
    Lexeme word = in.next();
    in.word();
    String key = word.text().toUpperCase(Locale.ROOT);
    String lower = word.text().toLowerCase(Locale.ROOT);
    if (CATALOG_TYPES.contains(lower)) {
      boolean text = lower.equals("regproc") || lower.equals("name");
      return new TypeName(
          text ? DataType.VARCHAR : DataType.BIGINT, TypeName.UNLIMITED, true, lower);
    }
    DataType type = NAMES.get(key);
    if (type == null) {
      throw in.error(
          ErrorCode.VALIDATION,
          word,
          "Unknown type " + word.text() + Suggestions.didYouMean(key, NAMES.keySet()));
    }
    in.skip(word.is("DOUBLE") ? "PRECISION" : "VARYING");
    List<Integer> sizes = sizes(in);
    int size = sizes.isEmpty() ? TypeName.UNLIMITED : sizes.getFirst();
    return switch (type.kind()) {
      case DECIMAL -> decimal(in, word, sizes);
      case VARCHAR -> new TypeName(type, size, true);
      case DOUBLE -> new TypeName(size > 0 && size <= REAL_BITS ? DataType.REAL : type);
      case TIME, TIMESTAMP, TIMESTAMP_TZ ->
          new TypeName(
              temporal(in, word, type, size),
              size < MICROSECOND_DIGITS ? size : TypeName.UNLIMITED,
              !sizes.isEmpty());
      case INTERVAL ->
          new TypeName(in.skip("YEAR", "TO", "MONTH") ? DataType.INTERVAL_MONTHS : type);
      default -> new TypeName(type);
    };
  }

  private static TypeName decimal(Lexemes in, Lexeme word, List<Integer> sizes) {
    if (sizes.isEmpty()) {
      return new TypeName(Types.UNSIZED_DECIMAL, TypeName.UNLIMITED, false);
    }
    int precision = sizes.getFirst();
    int scale = sizes.size() > 1 ? sizes.get(1) : 0;
    if (precision < 1 || precision > DataType.MAX_DECIMAL_DIGITS || scale > precision) {
      throw in.error(
          ErrorCode.VALIDATION,
          word,
          "A DECIMAL has 1 to 38 digits, and no more after the point than in all");
    }
    return new TypeName(DataType.decimal(precision, scale));
  }

  private static DataType temporal(Lexemes in, Lexeme word, DataType type, int digits) {
    in.skip("WITHOUT", "TIME", "ZONE");
    boolean zoned = in.skip("WITH", "TIME", "ZONE") || type.kind() == Kind.TIMESTAMP_TZ;
    if (type.kind() == Kind.TIME && digits != TypeName.UNLIMITED && digits < MICROSECOND_DIGITS) {
      throw in.error(
          ErrorCode.UNSUPPORTED,
          word,
          "A TIME keeps all its digits; cast to TIMESTAMP(0) first to drop them");
    }
    if (type.kind() == Kind.TIME) {
      if (zoned) {
        throw in.error(ErrorCode.UNSUPPORTED, word, "TIME WITH TIME ZONE is not supported");
      }
      return type;
    }
    if (digits > MICROSECOND_DIGITS) {
      return zoned ? DataType.TIMESTAMP_TZ_NANOS : DataType.TIMESTAMP_NANOS;
    }
    return zoned ? DataType.TIMESTAMP_TZ : type;
  }

  private static List<Integer> sizes(Lexemes in) {
    List<Integer> sizes = new ArrayList<>();
    if (in.skip("(")) {
      do {
        if (!isSize(in, 0)) {
          throw in.error(ErrorCode.SYNTAX, in.next(), "Expected a size");
        }
        sizes.add(Integer.parseInt(in.take().text()));
      } while (sizes.size() < 2 && in.skip(","));
      in.expect(")");
    }
    return sizes;
  }

  private static boolean isSize(Lexemes in, int ahead) {
    return in.peek(ahead).type() == Lexeme.Type.NUMBER
        && in.peek(ahead).text().matches("[0-9]{1,9}");
  }

  private static void name(DataType type, String... names) {
    for (String name : names) {
      NAMES.put(name, type);
    }
  }
}
