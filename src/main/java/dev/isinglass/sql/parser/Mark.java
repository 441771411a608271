package dev.isinglass.sql.parser;

/// Syntax that Calcite's grammar lacks. It travels through the parser as an identifier that no user
/// can write, and [ParsedSql#mark] gives it back.
public sealed interface Mark
    permits Mark.Cast, Mark.Infix, Mark.TrimFrom, Mark.IntervalOf, Mark.Placeholder, TableOperator {
  /// Starts the identifiers that stand for marks.
  char PREFIX = '\0';

  /// `x[mark]` for `x::type` and `type 'x'`; the second argument of `cast` and `try_cast`.
  record Cast(TypeName type) implements Mark {}

  /// `a || mark || b` for an operator such as `~` or `^`.
  record Infix(String symbol) implements Mark {
    public static final String AT_TIME_ZONE = "AT TIME ZONE";
  }

  /// `mark(characters, text)` for `TRIM(LEADING characters FROM text)`.
  record TrimFrom(String function) implements Mark {}

  /// `mark(count)` for `INTERVAL (count) DAY`.
  record IntervalOf(String unit) implements Mark {}

  enum Placeholder implements Mark {
    /// `SELECT mark(a, b), …` for `SELECT DISTINCT ON (a, b) …`.
    DISTINCT_ON,
    /// `CASE WHEN mark THEN x WHEN …` for `CASE x WHEN …`, where Calcite would copy `x`.
    CASE_SUBJECT,
    /// `GROUP BY mark` and `ORDER BY mark` for `ALL`.
    ALL_ITEMS,
    /// `*, mark(a, b)` for `* EXCLUDE (a, b)`.
    STAR_EXCLUDE,
    /// `*, mark(value, a)` for `* REPLACE (value AS a)`.
    STAR_REPLACE,
    /// `text LIKE mark(list)` for `ANY (list)`, and the next for `ALL (list)`.
    ANY_PATTERN,
    ALL_PATTERNS,
    /// `mark((query))` for `ARRAY(query)`.
    ARRAY_OF_QUERY,
    /// `list[a][mark][b]` for `list[a:b]`.
    SLICE,
    /// `ORDER BY …, mark, n` for `LIMIT n` and `FETCH FIRST n ROWS`, and the next for `OFFSET n`.
    LIMIT,
    OFFSET,
    /// `ORDER BY …, mark` for `WITH TIES`.
    WITH_TIES,
    /// `a UNION VALUES mark UNION b` for `a UNION BY NAME b`.
    BY_NAME,
    /// `FROM mark`, for a SELECT that has a WHERE but no FROM.
    NO_TABLE
  }

  /// Keywords that are parsed as another one; [ParsedSql#respelt] finds them by their position.
  enum Respelt {
    /// Parsed as LEFT JOIN, like the next.
    SEMI_JOIN,
    ANTI_JOIN,
    /// Parsed as the inner or LEFT JOIN that it is otherwise.
    ASOF_JOIN,
    /// Parsed as ROWS.
    GROUPS
  }
}
