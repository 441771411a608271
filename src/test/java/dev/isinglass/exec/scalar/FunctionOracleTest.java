package dev.isinglass.exec.scalar;

import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Functions of columns against DuckDB, where it means the same as PostgreSQL.
class FunctionOracleTest {
  @Test
  void agreesWithDuckDb() {
    try (TestEngine engine = new TestEngine();
        DuckDb duck = new DuckDb(engine)) {
      duck.store(
          "samples",
          2048,
          """
          SELECT i AS id, nullif((hash(i, 1) % 21)::INTEGER - 10, 7) AS n, (hash(i, 2) % 2000000)::INTEGER / 1e3 - 1000 AS x,
            ((hash(i, 3) % 200000)::INTEGER * 0.01 - 1000)::DECIMAL(12, 2) AS d,
            nullif(['a,b', ' é😀 ', '', 'Aba,', 'none'][1 + i % 5] || ['', 'ab', ',_'][1 + i % 3], 'none') AS s,
            md5(i::VARCHAR) AS h, make_timestamp((hash(i, 4) % 8000000000000000)::BIGINT - 4000000000000000) AS t
          FROM range(4500) r(i)
          """);
      for (String calls :
          List.of(
              "n * n - n, 100 / nullif(n, 0), id % nullif(n, 0), abs(n), sign(n), gcd(id, n),"
                  + " lcm(id, n), greatest(n, 0, id - 20), least(n, d)",
              "d * (1 - d) * (1 + d), d + n, -d, round(d, 1), round(d), floor(d), ceil(d),"
                  + " trunc(d), CAST(d AS DOUBLE), CAST(d AS VARCHAR)",
              "round(x, 2), round(x, -1), floor(x), trunc(x), x % 7, sin(x), tan(x), atan2(x, n),"
                  + " exp(x / 100), ln(abs(x) + 1), log2(id + 1), cbrt(x), power(x, 3)",
              "length(s), upper(s), lower(s), reverse(s), trim(s), ltrim(s, 'a,'), left(s, n),"
                  + " right(s, n), substring(s, 2, abs(n)), lpad(s, n, 'é-'), repeat(s, n)",
              "replace(s, ',', '::'), translate(s, 'aé,', 'xy'), split_part(s, ',', 2),"
                  + " split_part(s, ',', -1), strpos(h, 'ab'), s || h, concat_ws('/', s, n),"
                  + " md5(s), ascii(s)",
              "s LIKE '%b', s ILIKE 'a_a%', h LIKE '%a%0_1%', h < 'a', s IN ('a,b', ''), h ="
                  + " 'c4ca4238a0b923820dcc509a6f75849b', regexp_replace(h, '([a-c]+)(\\d)',"
                  + " '\\2\\1', 'g')",
              "CASE WHEN n < 0 THEN s WHEN n < 5 THEN h END, CASE WHEN n > 0 THEN 'up' WHEN n < 0"
                  + " THEN 'down' END, coalesce(s, h), n > 0 AND s > 'a', n > 0 OR s > 'a'",
              Stream.of(
                      "year",
                      "quarter",
                      "month",
                      "week",
                      "day",
                      "hour",
                      "minute",
                      "microsecond",
                      "dow",
                      "isodow",
                      "doy",
                      "isoyear",
                      "decade",
                      "century",
                      "epoch")
                  .map(field -> "date_part('" + field + "', t)")
                  .collect(Collectors.joining(", ")),
              Stream.of("decade", "year", "quarter", "month", "week", "day", "hour", "second")
                  .map(unit -> "CAST(date_trunc('" + unit + "', t) AS TIMESTAMP)")
                  .collect(Collectors.joining(", ")),
              "t + INTERVAL '13' MONTH, t - INTERVAL '36' HOUR, CAST(CAST(t AS DATE) + n AS"
                  + " VARCHAR), CAST(t AS DATE) - DATE '2000-01-01', CAST(t AS VARCHAR)")) {
        String sql = "SELECT " + calls + " FROM samples ORDER BY id";
        Answers.assertSame(sql, engine.query(sql).rows(), duck.rows(sql), true);
      }
    }
  }
}
