package dev.isinglass.expr.catalog;

import dev.isinglass.expr.SqlText;
import java.util.Locale;
import java.util.Set;

/// The names that no plugin or SQL-bodied function can take: those of the first release's
/// built-ins, and the words that the parser reads as syntax before a parenthesis.
///
/// This list never grows. A built-in that is added later gives way to a user's function of its
/// name, so that an upgrade breaks no plugin and changes no query.
public final class ReservedNames {
  private static final Set<String> NAMES =
      Set.of(
          """
          abs acos acosd acosh age age_part any_value arg_max arg_min array array_agg array_append
          array_cat array_contains array_has_all array_has_any array_length array_position
          array_prepend array_remove array_sort array_to_string ascii asin asind asinh atan atan2
          atan2d atand atanh avg bit_and bit_length bit_or bit_xor bitand bitor bitxor bool_and
          bool_or btrim cardinality cast cbrt ceil ceiling char_length character_length chr
          coalesce concat concat_ws contains corr cos cosd cosh cot count count_if covar_pop
          covar_samp cube cume_dist current_date current_time current_timestamp date date_add
          date_bin date_diff date_part date_subtract date_trunc datediff day dayname dayofmonth
          dayofweek dayofyear decode degrees dense_rank div encode ends_with epoch every exists
          exp extract filter first first_value floor format gcd generate_series greatest grouping
          hour if ifnull initcap instr interval isfinite isinf isnan isodow isoyear lag last
          last_day last_value lcm lead least left len length list list_contains list_has_all
          list_has_any list_sort ln localtime localtimestamp log log10 log2 lower lpad ltrim
          make_date make_interval make_time make_timestamp map_keys map_values max max_by md5 mean
          median min min_by minute mod mode month monthname now nth_value ntile nullif nvl
          octet_length over overlay percent_rank percentile_cont percentile_disc pg_typeof pi
          position pow power quantile_cont quantile_disc quarter radians random rank read_arrow
          read_csv read_parquet regexp_count regexp_like regexp_match regexp_matches
          regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr regr_avgx
          regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy repeat
          replace reverse right rollup round row row_number rpad rtrim second sha256 shift_left
          shift_right sign sin sind sinh split_part sqrt starts_with stddev stddev_pop stddev_samp
          strftime string_agg string_split string_to_array string_to_table strlen strpos strptime
          substr substring sum table tan tand tanh time_bucket timezone to_char to_date to_hex
          to_timestamp today translate trim trunc truncate try_cast typeof unnest upper values
          var_pop var_samp variance week weekofyear width_bucket year
          """
              .split("\\s+"));

  private ReservedNames() {}

  /// In any case; the keywords are among them.
  public static boolean contains(String name) {
    return NAMES.contains(name.toLowerCase(Locale.ROOT))
        || SqlText.RESERVED.contains(name.toUpperCase(Locale.ROOT));
  }
}
