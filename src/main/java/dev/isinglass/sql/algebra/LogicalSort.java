package dev.isinglass.sql.algebra;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/// ORDER BY, OFFSET and LIMIT; there may be no keys.
public final class LogicalSort extends LogicalNode {
  /// The fetch that sets no limit.
  public static final long ALL = Long.MAX_VALUE;

  private final List<OrderKey> keys;
  private final long offset;
  private final long fetch;

  public LogicalSort(RelNode input, List<OrderKey> keys, long offset, long fetch) {
    super(List.of(input), List.of());
    this.keys = keys;
    this.offset = offset;
    this.fetch = fetch;
  }

  public List<OrderKey> keys() {
    return keys;
  }

  public long offset() {
    return offset;
  }

  public long fetch() {
    return fetch;
  }

  public boolean limits() {
    return offset > 0 || fetch != ALL;
  }

  /// The number of leading rows that it needs, or [#ALL].
  public long end() {
    return fetch < ALL - offset ? offset + fetch : ALL;
  }

  @Override
  public LogicalNode withInputs(List<? extends RelNode> inputs) {
    return new LogicalSort(inputs.getFirst(), keys, offset, fetch);
  }
}
