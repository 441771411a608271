package dev.isinglass.storage.prune;

import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.ColumnRanges;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.hooks.Verdict;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Guesses which share of a table's rows a predicate keeps, from a sample of its row groups.
///
/// Values are taken to be spread evenly within a row group, and columns to be independent.
public final class Selectivity {
  private static final int SAMPLED_ROW_GROUPS = 128;

  private static final double EQUALITY = 0.05;
  private static final double PATTERN = 0.1;
  private static final double NULLS = 0.05;
  private static final double UNKNOWN = 0.33;

  /// What a plugin's call keeps of the rows that ranges on its columns let through: those were
  /// most likely derived from it.
  private static final double AFTER_IMPLIED = 0.75;

  private final Table table;
  private final List<Integer> columns;
  private final List<Statistics> sample;
  private final PluginBounds hooks;

  private Selectivity(
      Table table, List<Integer> columns, List<Statistics> sample, PluginBounds hooks) {
    this.table = table;
    this.columns = columns;
    this.sample = sample;
    this.hooks = hooks;
  }

  /// A share from 0 to 1. It is a guess even at those ends, so it must not decide an answer.
  ///
  /// @param columns where in the table's schema each of the predicate's columns is
  /// @param hooksOn whether the plugins' bounds hooks may be asked
  public static double of(Table table, List<Integer> columns, Expr predicate, boolean hooksOn) {
    if (predicate.equals(Expr.TRUE)) {
      return 1;
    }
    List<Statistics> sample = table.sample(SAMPLED_ROW_GROUPS);
    if (sample.isEmpty()) {
      return 1;
    }
    double share =
        PluginBounds.run(
            hooksOn,
            List.of(predicate),
            hooks -> new Selectivity(table, columns, sample, hooks).ofAll(predicate));
    boolean partial = sample.stream().mapToLong(Statistics::rows).sum() < table.rows();
    // What a sample misses altogether is small, but not nothing.
    return share == 0 && partial ? 0.1 / sample.size() : Math.clamp(share, 0, 1);
  }

  private double ofAll(Expr conjunction) {
    List<Expr> terms = Exprs.conjuncts(conjunction);
    Set<Expr> ranging =
        terms.stream()
            .filter(Selectivity::isRange)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    BitSet confined = Exprs.columns(Exprs.and(List.copyOf(ranging)));
    double share = 1;
    for (Expr term : terms) {
      if (!ranging.contains(term)) {
        boolean enclosed =
            Exprs.contains(term, Exprs::isPluginCall) && Exprs.columns(term).intersects(confined);
        share *= enclosed ? AFTER_IMPLIED : ofTerm(term);
      }
    }
    Map<Expr.Column, Interval> ranges = ColumnRanges.of(List.copyOf(ranging));
    return ranges.isEmpty() ? share : share * average(group -> overlap(group, ranges));
  }

  /// A comparison that confines one column.
  private static boolean isRange(Expr term) {
    return term instanceof Expr.Call call
        && switch (call.function()) {
          case Builtin.LESS,
              Builtin.LESS_OR_EQUAL,
              Builtin.GREATER,
              Builtin.GREATER_OR_EQUAL,
              Builtin.BETWEEN ->
              Exprs.columns(term).cardinality() == 1 && !ColumnRanges.of(List.of(term)).isEmpty();
          default -> false;
        };
  }

  private double ofTerm(Expr term) {
    if (!(term instanceof Expr.Call(Builtin function, List<Expr> args, _))) {
      return byVerdicts(term, UNKNOWN);
    }
    return switch (function) {
      case OR ->
          1 - args.stream().mapToDouble(branch -> 1 - ofAll(branch)).reduce(1, (a, b) -> a * b);
      case IMPLIED -> ofAll(args.getFirst());
      case NOT -> 1 - ofAll(args.getFirst());
      case EQUAL, IN, NOT_DISTINCT ->
          Math.min(byVerdicts(term, 1), Math.max(byVerdicts(term, 0), equalities(args)));
      case NOT_EQUAL -> byVerdicts(term, 1 - equalities(args));
      case LIKE, ILIKE -> byVerdicts(term, PATTERN);
      case IS_NULL -> byVerdicts(term, NULLS);
      case IS_NOT_NULL -> byVerdicts(term, 1 - NULLS);
      default -> byVerdicts(term, UNKNOWN);
    };
  }

  private double equalities(List<Expr> args) {
    long distinct =
        args.stream()
            .map(arg -> Exprs.isCall(arg, Builtin.CAST) ? arg.args().getFirst() : arg)
            .mapToLong(
                arg ->
                    arg instanceof Expr.Column column
                        ? table.distinctValues(columns.get(column.index())).orElse(0)
                        : 0)
            .max()
            .orElse(0);
    return Math.min(1, (args.size() - 1) * (distinct > 0 ? 1.0 / distinct : EQUALITY));
  }

  /// @param maybe the share to assume where the statistics do not decide
  private double byVerdicts(Expr term, double maybe) {
    Bounds bounds = Bounds.of(term);
    return average(
        group ->
            switch (Verdict.of(bounds.over(column -> interval(group, column), hooks))) {
              case NEVER -> 0;
              case MAYBE -> maybe;
              case ALWAYS -> 1;
            });
  }

  private double overlap(Statistics group, Map<Expr.Column, Interval> ranges) {
    double share = 1;
    for (Map.Entry<Expr.Column, Interval> range : ranges.entrySet()) {
      Interval held = interval(group, range.getKey()).values();
      Interval shared = held.intersect(range.getValue()).orElse(null);
      if (shared == null) {
        return 0;
      }
      if (!shared.encloses(held)) {
        double part = width(shared) / width(held);
        share *= part > 0 && part <= 1 ? part : shared.isPoint() ? EQUALITY : UNKNOWN;
      }
    }
    return share;
  }

  /// NaN where the range has no measurable width.
  private static double width(Interval range) {
    boolean discrete = range.type() == SqlType.BIGINT || range.type() == SqlType.DATE;
    return position(range.high()) - position(range.low()) + (discrete ? 1 : 0);
  }

  private static double position(@Nullable Object end) {
    return switch (end) {
      case Long integer ->
          integer == Long.MIN_VALUE || integer == Long.MAX_VALUE ? Double.NaN : (double) integer;
      case Number number -> number.doubleValue();
      case LocalDate day -> (double) day.toEpochDay();
      case LocalTime time -> (double) time.toNanoOfDay();
      case LocalDateTime time -> position(time.toInstant(ZoneOffset.UTC));
      case Instant instant -> instant.getEpochSecond() + instant.getNano() / 1e9;
      case null, default -> Double.NaN;
    };
  }

  private Interval interval(Statistics group, Expr.Column column) {
    return group.interval(columns.get(column.index()));
  }

  private double average(ToDoubleFunction<Statistics> share) {
    double kept = 0;
    double all = 0;
    for (Statistics group : sample) {
      kept += share.applyAsDouble(group) * (double) group.rows();
      all += (double) group.rows();
    }
    return kept / all;
  }
}
