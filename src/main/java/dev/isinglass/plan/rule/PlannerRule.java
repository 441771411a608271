package dev.isinglass.plan.rule;

import dev.isinglass.sql.algebra.AlgebraNode;
import dev.isinglass.sql.algebra.LogicalNode;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/// A Calcite rule that is given by its pattern alone, and named after its class.
///
/// What it puts in a node's place must give all the node's variables; it may give more. It is
/// fired until it changes nothing, so where its result would match again, it [#settle]s that.
public abstract class PlannerRule extends RelRule<PlannerRule.Pattern> {
  /// Calcite's settings of a rule, without the annotation processor that usually writes them.
  public record Pattern(
      OperandTransform operandSupplier,
      @Nullable String description,
      RelBuilderFactory relBuilderFactory)
      implements RelRule.Config {
    @Override
    public RelOptRule toRule() {
      throw new UnsupportedOperationException("Call the rule's constructor");
    }

    @Override
    public Pattern withOperandSupplier(OperandTransform other) {
      return new Pattern(other, description, relBuilderFactory);
    }

    @Override
    public Pattern withDescription(@Nullable String other) {
      return new Pattern(operandSupplier, other, relBuilderFactory);
    }

    @Override
    public Pattern withRelBuilderFactory(RelBuilderFactory other) {
      return new Pattern(operandSupplier, description, other);
    }
  }

  protected PlannerRule(OperandTransform pattern) {
    super(
        new Pattern(
            pattern,
            null,
            (_, _) -> {
              throw new UnsupportedOperationException("Build nodes with their constructors");
            }));
  }

  /// Matches a node of this class.
  protected static OperandTransform node(Class<? extends RelNode> type) {
    return node(type, _ -> true);
  }

  protected static <N extends RelNode> OperandTransform node(
      Class<N> type, Predicate<? super N> test) {
    return operand -> operand.operand(type).predicate(test).anyInputs();
  }

  /// Matches a node of this class, as `call.rel(0)`, whose first input matches, as `call.rel(1)`.
  protected static OperandTransform over(Class<? extends RelNode> type, OperandTransform input) {
    return operand -> operand.operand(type).oneInput(input);
  }

  /// Keeps the rules that are now running from matching the node again, but not its inputs.
  protected static <N extends AlgebraNode> N settle(N node) {
    node.setSettled(true);
    return node;
  }

  /// Ends a rule that rewrites each node's expressions once.
  ///
  /// @param rewritten what [LogicalNode#mapExprs] made of the matched node
  protected static void replaceExprs(RelOptRuleCall call, LogicalNode rewritten) {
    LogicalNode node = settle(call.<LogicalNode>rel(0));
    if (!rewritten.inputs().equals(node.inputs())) {
      // A filter has gone, and its input's turn is yet to come.

      call.transformTo(rewritten);
    } else if (!rewritten.exprs().equals(node.exprs())) {
      call.transformTo(settle(rewritten));
    }
  }

  @Override
  public boolean matches(RelOptRuleCall call) {
    return !call.<AlgebraNode>rel(0).isSettled();
  }
}
