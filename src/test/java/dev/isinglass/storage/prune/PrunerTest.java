package dev.isinglass.storage.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.hooks.Bounds;
import dev.isinglass.hooks.PluginBounds;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.RowRange;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.catalog.CatalogSettings;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.parquet.write.ParquetFixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Pruning over statistics that no writer at hand would produce.
class PrunerTest {
  private static final Expr A = new Expr.Column(0, DataType.BIGINT);
  private static final Expr B = new Expr.Column(1, DataType.BIGINT);

  @TempDir Path data;

  private record Paged(long rows, List<List<RowGroup.Page>> indexes) implements RowGroup {
    @Override
    public Interval interval(int column) {
      return Interval.all(SqlType.BIGINT);
    }

    @Override
    public List<Page> pages(int column) {
      return indexes.get(column);
    }

    @Override
    public boolean mightContain(int column, Object value) {
      return !value.equals(0.0);
    }
  }

  private static RowGroup.Page page(long firstRow, long value) {
    return new RowGroup.Page(firstRow, Interval.point(value));
  }

  private static Expr isOne(Expr column) {
    return Exprs.predicate(Builtin.EQUAL, column, new Expr.Literal(1L, DataType.BIGINT));
  }

  private static List<RowRange> sweep(RowGroup group, Expr predicate) {
    Bounds bounds = Bounds.of(predicate);
    return new PageSweep(group, new int[] {0, 1})
        .rowsWhere(pages -> bounds.over(pages, PluginBounds.NONE).mayBeTrue());
  }

  @Test
  void pagesOfDifferentColumnsNeedNotStartTogether() {
    RowGroup group =
        new Paged(
            100,
            List.of(
                List.of(page(0, 1), page(40, 0), page(80, 1)),
                List.of(page(0, 0), page(30, 1), page(50, 0), page(90, 1))));
    assertThat(sweep(group, Exprs.and(List.of(isOne(A), isOne(B)))))
        .containsExactly(new RowRange(30, 40), new RowRange(90, 100));
    assertThat(sweep(group, Exprs.or(List.of(isOne(A), isOne(B)))))
        .containsExactly(new RowRange(0, 50), new RowRange(80, 100));
  }

  @Test
  void aColumnWithoutAPageIndexRulesOutNothing() {
    RowGroup group = new Paged(100, List.of(List.of(page(0, 1), page(40, 0)), List.of()));
    assertThat(sweep(group, Exprs.or(List.of(isOne(A), isOne(B)))))
        .containsExactly(new RowRange(0, 100));
    assertThat(sweep(group, Exprs.and(List.of(isOne(A), isOne(B)))))
        .containsExactly(new RowRange(0, 40));
  }

  @Test
  void aBloomFilterThatHoldsOnlyNegativeZeroStillMatchesZero() {
    Expr zero =
        Exprs.predicate(
            Builtin.EQUAL,
            new Expr.Column(0, DataType.DOUBLE),
            new Expr.Literal(0.0, DataType.DOUBLE));
    assertThat(BloomFilters.ruleOut(zero, new Paged(1, List.of()), new int[] {0})).isFalse();
  }

  @Test
  void aDescendingTopKCannotSkipAGroupThatMayHoldNaN() {
    List<Interval> keys =
        List.of(
            Interval.of(1.0, 2.0, false, true),
            Interval.of(1.0, 2.0, false, false),
            Interval.of(1.0, 5.0, false, false));
    TopKOrder order = new TopKOrder(DataType.DOUBLE, true, false);
    Expr.Literal cutoff = new Expr.Literal(5.0, DataType.DOUBLE);
    assertThat(keys.stream().map(group -> order.cannotWin(group, cutoff)))
        .containsExactly(false, true, false);
  }

  @Test
  void estimatesFollowRangesDistinctValuesAndHooks() {
    Schema schema = Schema.of(new Field("a", DataType.BIGINT), new Field("b", DataType.BIGINT));
    ParquetFixtures.write(
        data.resolve("t.parquet"),
        schema,
        100,
        LongStream.range(0, 1000).mapToObj(id -> List.of(id, id % 4)).toList());
    Table table =
        new TableCatalog(data, CatalogSettings.DEFAULT).snapshot(false).find("t").orElseThrow();
    List<Integer> columns = List.of(0, 1);
    Expr limit = new Expr.Literal(250L, DataType.BIGINT);
    Expr early = Exprs.predicate(Builtin.LESS, A, limit);
    assertThat(Selectivity.of(table, columns, early, true)).isBetween(0.24, 0.26);
    assertThat(Selectivity.of(table, columns, isOne(B), true)).isBetween(0.2, 0.3);
    assertThat(Selectivity.of(table, columns, Exprs.and(List.of(early, isOne(B))), true))
        .isBetween(0.05, 0.08);
    InstalledFunction same =
        Functions.ofFunctions(
                ScalarFunction.named("same")
                    .args(SqlType.BIGINT)
                    .returns(SqlType.BIGINT)
                    .increasing()
                    .ofLong(x -> x))
            .lookup("same")
            .getFirst();
    Expr late =
        Exprs.predicate(
            Builtin.GREATER,
            new Expr.Call(new PluginFunction(same), List.of(A), DataType.BIGINT),
            limit);
    assertThat(Selectivity.of(table, columns, late, true)).isBetween(0.7, 0.8);
    assertThat(Selectivity.of(table, columns, late, false)).isLessThan(0.5);
  }
}
