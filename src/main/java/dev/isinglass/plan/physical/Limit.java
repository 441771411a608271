package dev.isinglass.plan.physical;

/// Skips `offset` rows, then keeps at most `fetch`, which may be [Sort#ALL].
public record Limit(PlanNode input, long offset, long fetch) implements UnaryNode {
  @Override
  public PlanNode withInput(PlanNode input) {
    return new Limit(input, offset, fetch);
  }
}
