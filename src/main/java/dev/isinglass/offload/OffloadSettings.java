package dev.isinglass.offload;

import dev.isinglass.report.OffloadDecision;
import java.util.EnumSet;
import java.util.Set;

/// What the offload rule may take under `offload=auto`.
///
/// @param minRows no smaller input goes to a device
/// @param operators the operators that may go at all, under `offload=all` too
/// @param estimatedRows whether to replace a node whose row count is an estimate; the real count
///     then decides at run time
/// @param unknownRows the same, where there is not even an estimate
/// @param all treat every `auto` query as `all`
public record OffloadSettings(
    long minRows,
    Set<OffloadDecision.Operator> operators,
    boolean estimatedRows,
    boolean unknownRows,
    Choice aggregate,
    Choice join,
    boolean all) {
  public static final OffloadSettings DEFAULT =
      new OffloadSettings(
          250_000,
          EnumSet.allOf(OffloadDecision.Operator.class),
          true,
          false,
          Choice.MEASURED,
          Choice.MEASURED,
          false);

  public enum Choice {
    /// Where the measured table says that the device wins.
    MEASURED,
    DEVICE,
    ENGINE
  }

  public OffloadSettings {
    operators = Set.copyOf(operators);
    if (minRows < 0) {
      throw new IllegalArgumentException("The offload rule's minimum rows cannot be negative");
    }
  }
}
