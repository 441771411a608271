package dev.isinglass.plan.physical;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.aggregate.GeneralAggregates;
import dev.isinglass.storage.Table;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanCheckTest {
  private static final Field COUNT = new Field("n", DataType.BIGINT);

  private static PlanNode values(DataType type) {
    return new ValuesNode(Schema.of(new Field("a", type)), List.of());
  }

  private static void assertRefused(PlanNode plan, String fault) {
    assertThatThrownBy(() -> PlanCheck.verify(plan))
        .isInstanceOf(IsinglassException.class)
        .hasMessageContaining(fault);
  }

  @Test
  void typesMustLineUp() {
    assertRefused(new Union(List.of(values(DataType.INTEGER), values(DataType.BIGINT))), "union");
    assertRefused(
        new Filter(values(DataType.INTEGER), new Expr.Column(0, DataType.BOOLEAN)), "another type");
    List<Join.Key> keys = List.of(new Join.Key(0, 0, false));
    assertRefused(
        new Join(
            Join.Type.INNER,
            values(DataType.INTEGER),
            values(DataType.BIGINT),
            keys,
            Expr.TRUE,
            List.of()),
        "join keys");
  }

  @Test
  void noNodeStandsTwice() {
    PlanNode input = values(DataType.INTEGER);
    assertRefused(new Union(List.of(input, input)), "twice");
  }

  @Test
  void aWindowNeedsItsOwnOrder() {
    List<SortKey> descending = List.of(new SortKey(0, true, true));
    PlanNode sorted = new Sort(values(DataType.INTEGER), descending, Sort.ALL, null);
    PlanCheck.verify(new Window(sorted, List.of(), descending, List.of()));
    assertRefused(
        new Window(sorted, List.of(), List.of(new SortKey(0, false, false)), List.of()),
        "not sorted");
  }

  @Test
  void aDynamicFilterNeedsAnOperatorAboveItsScan() {
    DynamicFilter.Cutoff cutoff = new DynamicFilter.Cutoff(false, false);
    Table table = TestEngine.shared().engine().catalog().snapshot(false).find("obs").orElseThrow();
    DynamicFilter.Use use =
        new DynamicFilter.Use(cutoff, new Expr.Column(0, table.schema().type(0)));
    PlanNode scan = new Scan(table, List.of(0), Expr.TRUE, Expr.TRUE, List.of(use));
    List<SortKey> keys = List.of(new SortKey(0, false, false));
    PlanCheck.verify(new Sort(scan, keys, 1, cutoff));
    assertRefused(new Sort(scan, keys, 1, null), "dynamic filter");
  }

  @Test
  void rowCountsAreExactOnlyWhereNothingIsGuessed() {
    Table table = TestEngine.shared().engine().catalog().snapshot(false).find("obs").orElseThrow();
    PlanNode scan = new Scan(table, List.of(0), Expr.TRUE, Expr.TRUE, List.of());
    assertThat(RowCount.of(new Limit(scan, table.rows() - 3, 10))).isEqualTo(RowCount.exact(3));
    AggregateCall count = AggregateCall.of(GeneralAggregates.COUNT, List.of(), COUNT);
    assertThat(RowCount.of(new Aggregate(scan, List.of(), List.of(count))))
        .isEqualTo(RowCount.exact(1));
    assertThat(RowCount.of(new Union(List.of(scan, new Filter(scan, Expr.FALSE)))).certainty())
        .isEqualTo(RowCount.Certainty.ESTIMATED);
  }
}
