package dev.isinglass.offload.operator;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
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

  /// How the engine would get each input that has not been collected.
  private final List<Operator> inputs;

  /// The rows of the last inputs: those that have been read to their end.
  private final List<RowBuffer> collected = new ArrayList<>();

  private boolean shortOfMemory;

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
    try (SharedBuffers planned = openDevice()) {
      return open(planned);
    } catch (DeviceException failure) {
      return inEngine(
          OffloadDecision.Outcome.FALLBACK, "the device failed: " + failure.getMessage());
    }
  }

  private SharedBuffers openDevice() throws DeviceException {
    return new SharedBuffers(placement.device(), context.cancellation()::check);
  }

  private Source open(SharedBuffers planned) throws DeviceException {
    Memory home =
        planned.limits().readsEngineMemory() ? context.memory() : context.memory().child(planned);
    // The last input first, as the engine's join reads them.
    for (int index = inputs.size() - 1; index >= 0; index--) {
      long start = System.nanoTime();
      Optional<String> refusal = collect(index, home);
      placement.charge(Placement.Stage.INPUT, start);
      if (refusal.isPresent()) {
        return inEngine(OffloadDecision.Outcome.HANDBACK, refusal.get());
      }
    }
    Judgement verdict =
        judge(collected.getFirst(), collected.getFirst().size(), collected.getLast().size());
    if (!verdict.take()) {
      return inEngine(OffloadDecision.Outcome.HANDBACK, verdict.reason());
    }
    boolean moved = !placement.device().equals(planned.device());
    try (SharedBuffers buffers = moved ? openDevice() : planned.retain()) {
      Source result = onDevice(buffers);
      placement.record(OffloadDecision.Outcome.TAKEN, verdict.reason());
      return result;
    } catch (IsinglassException failure) {
      return inEngine(OffloadDecision.Outcome.HANDBACK, limitOf(failure));
    }
  }

  /// Why a limit hands the operator back. Any other failure is the query's own.
  private String limitOf(IsinglassException failure) {
    if (failure.code() != ErrorCode.LIMIT) {
      throw failure;
    }
    shortOfMemory = true;
    return failure.detail();
  }

  /// Puts an input's rows at the front of `collected`, or says why the engine should take over.
  private Optional<String> collect(int index, Memory home) {
    List<DataType> types = node.inputs().get(index).schema().types();
    Source source = inputs.get(index).open();
    long expected = source.rows();
    if (context.shouldSpillBefore(
        expected * (RowBuffer.fixedWidth(types) + algorithm.bytesPerRow()))) {
      inputs.set(index, () -> source);
      shortOfMemory = true;
      return Optional.of(TOO_LARGE);
    }
    RowBuffer rows;
    try (Exchange input = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
      EarlyLook look = new EarlyLook(expected);
      Collected result = Collected.from(input, types, algorithm.bytesPerRow(), look, home, context);
      rows = result.rows();
      if (!result.complete()) {
        shortOfMemory |= look.refusal == null;
        Source rest =
            holdsTooMuch()
                ? new SetAsideRows(rows, types, context).before(input)
                : PartitionedRows.resume(rows, input, types, context);
        inputs.set(index, () -> rest);
        return Optional.of(Objects.requireNonNullElse(look.refusal, TOO_LARGE));
      }
    }
    source.close();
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
        Judgement verdict = total > 2L * rows.size() ? judge(rows, total, 1) : Judgement.take("");
        refusal = verdict.take() ? null : verdict.reason();
      }
      return refusal == null;
    }
  }

  private Judgement judge(RowBuffer seen, long rows, long rightRows) {
    if (!(node instanceof Aggregate aggregate)) {
      return placement.judge(
          algorithm.shape(seen).withSize(rows, node instanceof Join ? rightRows : 1));
    }
    // Estimating the groups of a small input would cost as much as forming them.
    Judgement bySize = placement.judge(algorithm.shape().withSize(rows, 1));
    if (bySize.tooSmall()) {
      return bySize;
    }
    GroupProbe.Estimate probe;
    try {
      probe = GroupProbe.estimate(seen, aggregate.keys(), rows, context.memory());
    } catch (IsinglassException failure) {
      return Judgement.leave(limitOf(failure));
    }
    OffloadDecision.Groups groups = probe.groups();
    placement.record(groups);
    Judgement verdict = placement.judge(algorithm.shape(seen).withSize(rows, probe.alike()));
    return new Judgement(
        verdict.take(),
        (groups.low() == groups.high() ? "" : "about ")
            + groups.estimate()
            + (probe.alike() < groups.estimate()
                ? " groups, so uneven as to count as " + probe.alike() + "; "
                : " groups; ")
            + verdict.reason());
  }

  private Source onDevice(SharedBuffers buffers) throws DeviceException {
    checkRoomAbove();
    DeviceWork work = new DeviceWork(placement, buffers, context);
    try {
      work.checkRows(collected.stream().mapToLong(RowBuffer::size).sum());
      Source result = algorithm.run(collected, work);
      work.dropInputs();
      checkRoomAbove();
      collected.forEach(rows -> work.memory().onClose(rows::close));
      return result;
    } catch (DeviceException | RuntimeException failure) {
      work.close();
      throw failure;
    }
  }

  /// A result keeps its whole input while the operators above it run. Of the engine's own operators
  /// only a full sort does that.
  private void checkRoomAbove() {
    if (algorithm.shape().operator() != OffloadDecision.Operator.SORT && holdsTooMuch()) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "the rows would take memory that the rest of the query may need");
    }
  }

  /// Operators that can spill make do with half of the budget. Others may need nearly all of it.
  private boolean holdsTooMuch() {
    int parts = shortOfMemory || placement.feedsUnspillable() ? 16 : 2;
    return context.memory().used() > context.memory().pool().limit() / parts;
  }

  private Source inEngine(OffloadDecision.Outcome outcome, String reason) {
    placement.record(outcome, reason);
    context.memory().announce(0);
    int index = inputs.size() - collected.size();
    for (RowBuffer rows : collected) {
      List<DataType> types = node.inputs().get(index).schema().types();
      Source again = holdsTooMuch() ? new SetAsideRows(rows, types, context) : RowSource.of(rows);
      inputs.set(index++, () -> again);
    }
    return engine.apply(inputs).open();
  }
}
