package dev.isinglass.offload.operator;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Collected;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.PartitionedRows;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.DeviceStatus;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.report.OffloadDecision;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Collects a node's input and runs it on the device. Input that turns out too small or too large
/// is handed back, and a device that fails is fallen back from: either way the engine's own
/// operator then runs over the rows already collected and those still to come.
public final class DeviceOperator implements Operator {
  static final String TOO_LARGE =
      "the input would exceed the query's memory, and the device does not spill";

  private final PlanNode node;
  private final DeviceAlgorithm algorithm;
  private final Placement placement;
  private final Function<List<Operator>, Operator> engine;
  private final QueryContext context;

  /// How the engine would get each input, given what has been read of it so far.
  private final List<Operator> inputs;

  public DeviceOperator(
      PlanNode node,
      Placement placement,
      List<Operator> inputs,
      Function<List<Operator>, Operator> engine,
      QueryContext context) {
    this.node = node;
    this.algorithm = DeviceAlgorithm.of(node).orElseThrow();
    this.placement = placement;
    this.inputs = new ArrayList<>(inputs);
    this.engine = engine;
    this.context = context;
    placement.record(
        OffloadDecision.Outcome.HANDBACK,
        "chosen for the device, but the query has not got as far as running it");
  }

  @Override
  public Source open() {
    List<RowBuffer> collected = new ArrayList<>();
    // The last input first, as the engine's join reads them.
    for (int index = inputs.size() - 1; index >= 0; index--) {
      long start = System.nanoTime();
      Optional<String> refusal = collect(index, collected);
      placement.charge(Placement.Stage.INPUT, start);
      if (refusal.isPresent()) {
        return inEngine(OffloadDecision.Outcome.HANDBACK, refusal.get());
      }
    }
    Verdict verdict =
        judge(collected.getFirst(), collected.getFirst().size(), collected.getLast().size());
    if (!verdict.take()) {
      return inEngine(OffloadDecision.Outcome.HANDBACK, verdict.reason());
    }
    try {
      Source result = onDevice(collected);
      placement.record(OffloadDecision.Outcome.TAKEN, verdict.reason());
      return result;
    } catch (DeviceException failure) {
      return inEngine(
          OffloadDecision.Outcome.FALLBACK, "the device failed: " + failure.getMessage());
    } catch (IsinglassException failure) {
      if (failure.code() != ErrorCode.LIMIT) {
        throw failure;
      }
      return inEngine(OffloadDecision.Outcome.HANDBACK, failure.detail());
    }
  }

  /// Puts an input's rows at the front of `collected`, or says why the engine should take over.
  private Optional<String> collect(int index, List<RowBuffer> collected) {
    List<DataType> types = node.inputs().get(index).schema().types();
    Source source = inputs.get(index).open();
    long expected = source.rows();
    if (context.shouldSpillBefore(
        expected * (RowBuffer.fixedWidth(types) + algorithm.bytesPerRow()))) {
      inputs.set(index, () -> source);
      return Optional.of(TOO_LARGE);
    }
    RowBuffer rows;
    try (Exchange input = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
      EarlyLook look = new EarlyLook(expected);
      Collected result = Collected.from(input, types, algorithm.bytesPerRow(), look, context);
      rows = result.rows();
      if (!result.complete()) {
        Source rest = PartitionedRows.resume(rows, input, types, context);
        inputs.set(index, () -> rest);
        return Optional.of(Objects.requireNonNullElse(look.refusal, TOO_LARGE));
      }
    }
    source.close();
    inputs.set(index, () -> RowSource.of(rows));
    collected.addFirst(rows);
    // The engine would not read the left input at all, and so would not meet its errors.
    boolean pointless =
        index == 1
            && rows.size() == 0
            && node instanceof Join join
            && join.type() != Join.Type.LEFT
            && join.type() != Join.Type.FULL;
    return pointless ? Optional.of("the right input is empty") : Optional.empty();
  }

  /// Judges an aggregate once by its first rows, so that one that the engine runs better is not
  /// first copied whole.
  private final class EarlyLook implements Predicate<RowBuffer> {
    private static final int AFTER_ROWS = 100_000;

    private final long expectedRows;
    private boolean looked;
    private @Nullable String refusal;

    EarlyLook(long expectedRows) {
      this.expectedRows = expectedRows;
    }

    @Override
    public boolean test(RowBuffer rows) {
      if (!looked && node instanceof Aggregate && rows.size() >= AFTER_ROWS) {
        looked = true;
        long total =
            expectedRows >= 0 ? expectedRows : RowCount.of(node.inputs().getFirst()).rows();
        Verdict verdict = total > 2L * rows.size() ? judge(rows, total, 1) : Verdict.take("");
        refusal = verdict.take() ? null : verdict.reason();
      }
      return refusal == null;
    }
  }

  private Verdict judge(RowBuffer seen, long rows, long rightRows) {
    if (!(node instanceof Aggregate aggregate)) {
      return placement.judge(rows, node instanceof Join ? rightRows : 1);
    }
    OffloadDecision.Groups groups =
        GroupProbe.estimate(seen, aggregate.keys(), rows, context.memory());
    placement.record(groups);
    Verdict verdict = placement.judge(rows, groups.estimate());
    return new Verdict(
        verdict.take(),
        (groups.low() == groups.high() ? "" : "about ")
            + groups.estimate()
            + " groups; "
            + verdict.reason());
  }

  private Source onDevice(List<RowBuffer> collected) throws DeviceException {
    DeviceWork work =
        new DeviceWork(placement, (DeviceStatus.Available) placement.device().status(), context);
    try {
      work.checkRows(collected.stream().mapToLong(RowBuffer::size).sum());
      Source result = algorithm.run(collected, work);
      work.dropInputs();
      collected.forEach(rows -> work.memory().onClose(rows::close));
      return result;
    } catch (DeviceException | RuntimeException failure) {
      work.close();
      throw failure;
    }
  }

  private Source inEngine(OffloadDecision.Outcome outcome, String reason) {
    placement.record(outcome, reason);
    return engine.apply(inputs).open();
  }
}
