package dev.isinglass.offload;

import dev.isinglass.offload.calibration.Calibration;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.operator.Judgement;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.report.OffloadDecision;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The policy of `offload=auto`. A full sort goes to the device unless the engine was measured to
/// be clearly faster; everything else only where the device was.
record MeasuredPolicy(OffloadSettings settings, @Nullable Calibration table) implements Policy {
  @Override
  public Judgement plan(Shape shape, List<RowCount> inputs, long mostRows) {
    OffloadDecision.Operator operator = shape.operator();
    RowCount rows = inputs.getFirst();
    if (choice(operator) == OffloadSettings.Choice.ENGINE) {
      return Judgement.leave("the settings keep this operator in the engine");
    }
    if (operator == OffloadDecision.Operator.JOIN) {
      return inputs.stream().allMatch(RowCount::isExact)
          ? run(shape.withSize(rows.rows(), inputs.getLast().rows()))
          : Judgement.leave(
              "a join needs the exact row counts of both inputs, and has "
                  + rows
                  + " and "
                  + inputs.getLast());
    }
    if (mostRows < settings.minRows()) {
      return tooSmall((rows.isExact() ? "" : "at most ") + mostRows);
    }
    boolean unknown = rows.certainty() == RowCount.Certainty.UNKNOWN;
    if (!rows.isExact() && !(unknown ? settings.unknownRows() : settings.estimatedRows())) {
      return Judgement.leave(
          "the input has "
              + rows
              + ", and the settings accept no "
              + (unknown ? "unknown" : "estimated")
              + " count");
    }
    Shape expected = shape.withSize(Math.max(rows.rows(), settings.minRows()), 1);
    if (operator == OffloadDecision.Operator.AGGREGATE
        && choice(operator) == OffloadSettings.Choice.MEASURED
        && table != null) {
      // The planner's guess tends to be an upper bound, and even a look at the rows has a cost.
      long most = shape.groups() > 0 ? shape.groups() : expected.rows();
      return table.winsForSomeGroups(expected.withSize(expected.rows(), most))
          ? Judgement.take(rows + "; the number of groups decides at run time")
          : Judgement.leave(
              rows
                  + ", at which the device was not measured to win by far for up to "
                  + most
                  + " groups");
    }
    if (rows.isExact()) {
      return run(shape.withSize(rows.rows(), 1));
    }
    Judgement likely = measured(expected);
    return operator == OffloadDecision.Operator.SORT || likely.take()
        ? Judgement.take(rows + "; the real count decides at run time")
        : Judgement.leave(rows + "; " + likely.reason());
  }

  @Override
  public Judgement run(Shape shape) {
    long rows =
        shape.operator() == OffloadDecision.Operator.JOIN
            ? Math.max(shape.rows(), shape.groups())
            : shape.rows();
    if (rows < settings.minRows()) {
      return tooSmall(String.valueOf(rows));
    }
    Judgement verdict = measured(shape);
    return new Judgement(verdict.take(), rows + " rows; " + verdict.reason());
  }

  private Judgement measured(Shape shape) {
    if (choice(shape.operator()) == OffloadSettings.Choice.DEVICE) {
      return Judgement.take("the settings give this operator to the device");
    }
    boolean sort = shape.operator() == OffloadDecision.Operator.SORT;
    return Optional.ofNullable(table)
        .flatMap(measurements -> measurements.nearest(shape))
        .map(
            nearest ->
                new Judgement(
                    sort ? !nearest.engineWins() : nearest.deviceWins(), nearest.describe()))
        .orElse(
            new Judgement(
                sort,
                "nothing like it was measured, and unmeasured a device takes only full sorts"));
  }

  private Judgement tooSmall(String rows) {
    return new Judgement(
        false, rows + " rows, under min-rows " + settings.minRows(), /* tooSmall= */ true);
  }

  private OffloadSettings.Choice choice(OffloadDecision.Operator operator) {
    return switch (operator) {
      case AGGREGATE -> settings.aggregate();
      case JOIN -> settings.join();
      case SORT, TOP_K, FILTER -> OffloadSettings.Choice.MEASURED;
    };
  }
}
