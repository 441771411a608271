package dev.isinglass.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.sql.algebra.RelBuilders;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.junit.jupiter.api.Test;

/// Calcite's own rules can work on an analyzed query, but cannot apply their semantics to it.
class CalciteRulesTest {
  @Test
  void theyFindTheEquiJoinAndLeaveFloatComparisonsAlone() {
    RelNode query =
        Analyses.query(
                "SELECT 1 FROM obs a LEFT JOIN obs b ON true WHERE a.id = b.id AND NOT a.lon > 2"
                    + " AND b.lon <> b.lon")
            .rel();
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addRuleInstance(
                    CoreRules.FILTER_REDUCE_EXPRESSIONS
                        .config
                        .withRelBuilderFactory(RelBuilders.FACTORY)
                        .toRule())
                .addRuleInstance(
                    CoreRules.FILTER_INTO_JOIN
                        .config
                        .withRelBuilderFactory(RelBuilders.FACTORY)
                        .toRule())
                .build());
    planner.setRoot(query);

    assertThat(RelOptUtil.toString(planner.findBestExp()))
        .contains(
            "LogicalJoin(condition=[=($0, $8)], joinType=[inner])",
            "NOT(GREATER($2, 2.0E0",
            "NOT_EQUAL($2, $2)");
  }
}
