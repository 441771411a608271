package dev.isinglass.cluster.executor;

import dev.isinglass.cluster.fragment.BlockPacker;
import dev.isinglass.cluster.fragment.Fragment;
import dev.isinglass.cluster.fragment.Inflow;
import dev.isinglass.cluster.fragment.PortableValues;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.cluster.link.DriverMessage;
import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cursor;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Task;
import dev.isinglass.exec.aggregate.PartialAggregation;
import dev.isinglass.exec.build.Operators;
import dev.isinglass.exec.join.JoinProgress;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.StoreScan;
import dev.isinglass.report.Decisions;
import dev.isinglass.report.JoinReport;
import dev.isinglass.report.QueryReport;
import dev.isinglass.storage.catalog.SharedTable;
import dev.isinglass.storage.file.Requester;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One task of a stage: pulls the fragment's rows through an [OutflowWriter] as its blocks are
/// taken.
final class FragmentTask implements Iterator<Map.Entry<Integer, byte[]>>, AutoCloseable {
  private enum State {
    NEW,
    READING,
    DRAINING,
    ENDED
  }

  private final Fragment fragment;
  private final PlanNode plan;
  private final int number;
  private final @Nullable SharedTable table;
  private final Function<String, List<byte[]>> published;
  private final List<Iterator<byte[]>> reads;
  private final QueryContext context;
  private final Queue<Map.Entry<Integer, byte[]>> ready = new ArrayDeque<>();
  private State state = State.NEW;
  private @Nullable Pump pump;
  private @Nullable IsinglassException failure;

  /// Takes the context's memory over.
  ///
  /// @param plan the fragment's, with its devices and dynamic filters
  FragmentTask(
      Fragment fragment,
      PlanNode plan,
      int number,
      @Nullable SharedTable table,
      Function<String, List<byte[]>> published,
      List<Iterator<byte[]>> reads,
      QueryContext context) {
    this.fragment = fragment;
    this.plan = plan;
    this.number = number;
    this.table = table;
    this.published = published;
    this.reads = reads;
    this.context = context;
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && state != State.ENDED) {
      try {
        advance();
      } catch (IsinglassException problem) {
        fail(problem);
      }
    }
    return !ready.isEmpty();
  }

  @Override
  public Map.Entry<Integer, byte[]> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  @Override
  public void close() {
    try (Memory _ = context.memory()) {
      endReading();
    }
  }

  private void advance() {
    if (state == State.NEW) {
      start();
    } else if (state == State.READING) {
      context.run(List.of(Objects.requireNonNull(pump)));
      if (pump.isDone()) {
        endReading();
      }
    } else if (pump == null || !pump.writer.drain()) {
      end();
    }
  }

  /// The rows before the error still go out, for a LIMIT may want no more than those.
  private void fail(IsinglassException problem) {
    if (context.cancellation().isCancelled() || problem.code() == ErrorCode.CANCELLED) {
      throw new IllegalStateException("The task was stopped", problem);
    }
    failure = failure == null ? problem : failure;
    boolean draining = state == State.DRAINING;
    endReading();
    if (draining || !fragment.outflow().mayStop()) {
      end();
    }
  }

  private void start() {
    // Outside the engine's own error handling, so that a lost bucket reaches the cluster as it is.
    Operators operators = new Operators(context, fragment.options().hooks());
    for (Inflow inflow : fragment.inflows()) {
      operators = operators.with(inflow.scan().store(), receive(inflow));
    }
    List<DataType> types =
        fragment.partial() == null
            ? plan.schema().types()
            : PartialAggregation.stateTypes(fragment.partial(), context);
    OutflowWriter writer =
        OutflowWriter.of(
            fragment.outflow(),
            types,
            number,
            published,
            context,
            (bucket, block) -> ready.add(Map.entry(bucket, block)));
    try {
      pump =
          new Pump(
              new Requester(context.cancellation()::check).call(operators.of(plan)::open), writer);
    } catch (RuntimeException | StackOverflowError problem) {
      throw IsinglassException.from(problem);
    }
    state = State.READING;
  }

  private Operator receive(Inflow inflow) {
    return switch (inflow) {
      case Inflow.Broadcast(StoreScan scan, String name) ->
          unpack(published.apply(name).iterator(), scan.schema().types());
      case Inflow.Buckets(StoreScan scan, int read, Aggregate merged) ->
          merged == null
              ? unpack(reads.get(read), scan.schema().types())
              : PartialAggregation.merging(
                  unpack(reads.get(read), PartialAggregation.stateTypes(merged, context)),
                  merged,
                  context);
    };
  }

  private Operator unpack(Iterator<byte[]> blocks, List<DataType> types) {
    Source rows = BlockPacker.unpack(blocks, types, context);
    return () -> rows;
  }

  private void endReading() {
    boolean reading = state == State.READING;
    state = state == State.ENDED ? state : State.DRAINING;
    if (reading) {
      Objects.requireNonNull(pump).closeInput();
    }
  }

  private void end() {
    state = State.ENDED;
    Decisions decisions = context.decisions();
    TaskSummary summary =
        new TaskSummary(
            pump == null
                ? new TaskSummary.Written(0, new long[0], 0, false)
                : pump.writer.written(),
            failure == null ? null : QueryReport.Failure.of(failure),
            new TaskSummary.Counts(
                decisions.scans().stream().findFirst().orElse(null),
                table == null ? List.of() : table.filesRead(),
                joins(plan).toList(),
                decisions.offload(),
                decisions.hooks(),
                decisions.spilledBytes()));
    ready.add(Map.entry(DriverMessage.SUMMARY, PortableValues.write(summary)));
  }

  private Stream<JoinReport> joins(PlanNode node) {
    PlanNode plain = node instanceof PlanNode.Extension placed ? placed.replaced() : node;
    return Stream.concat(
        node.inputs().stream().flatMap(this::joins),
        plain instanceof Join join
            ? Stream.of(JoinProgress.of(join, context.decisions()).get())
            : Stream.empty());
  }

  /// Reads the splits one after another. It is run again and again, until there are blocks to take.
  private final class Pump implements Task {
    private final Source source;
    private final OutflowWriter writer;
    private final Cursor cursor;
    private final @Nullable PartialAggregation partial;
    private int turn;
    private boolean inSplit;
    private boolean done;

    Pump(Source source, OutflowWriter writer) {
      this.source = source;
      this.writer = writer;
      this.cursor = source.cursor(context.memory().child());
      this.partial =
          fragment.partial() == null ? null : new PartialAggregation(fragment.partial(), context);
      context.memory().announce(0);
    }

    boolean isDone() {
      return done;
    }

    @Override
    public Progress step() {
      if (inSplit) {
        read();
      } else if (turn < source.splits()) {
        cursor.start(turn++);
        inSplit = true;
      } else {
        if (partial != null) {
          partial.flush(writer::accept);
        }
        done = true;
      }
      done |= writer.wantsNoMore();
      return done || !ready.isEmpty() ? Progress.DONE : Progress.MORE;
    }

    private void read() {
      Batch batch = cursor.next();
      inSplit = batch != null;
      if (batch == null || batch.size() == 0) {
        return;
      }
      if (partial == null) {
        writer.accept(batch);
      } else {
        partial.add(batch, writer::accept);
      }
    }

    void closeInput() {
      try (source;
          partial) {
        cursor.close();
      }
    }
  }
}
