package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.Fragment;
import dev.isinglass.cluster.fragment.Inflow;
import dev.isinglass.cluster.fragment.Outflow;
import dev.isinglass.cluster.fragment.PortableValues;
import dev.isinglass.cluster.fragment.TaskOrder;
import dev.isinglass.cluster.fragment.TaskSummary;
import dev.isinglass.cluster.link.DriverMessage;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.plan.physical.Aggregate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Tasks that are ready to be sent: a [Spread], and where its rows go.
final class ClusterStage {
  private record Errand(Spread.Strand strand, String fragment, Spread.Chore chore) {}

  private final ClusterRun run;
  private final int number;
  private final @Nullable Aggregate partial;
  private final Outflow outflow;
  private final List<Errand> errands = new ArrayList<>();
  private final Set<String> names = new LinkedHashSet<>();

  /// A stage that the report counts, unless it has no task.
  ///
  /// @param partial as [Fragment#partial]
  ClusterStage(ClusterRun run, Spread rows, @Nullable Aggregate partial, Outflow outflow) {
    this(run, rows.tasks() == 0 ? 0 : run.newStage(), rows, partial, outflow);
  }

  private ClusterStage(
      ClusterRun run, int number, Spread rows, @Nullable Aggregate partial, Outflow outflow) {
    this.run = run;
    this.number = number;
    this.partial = partial;
    this.outflow = outflow;
    for (Spread.Strand strand : rows.strands()) {
      Fragment fragment =
          new Fragment(
              Plans.forExecutors(strand.plan()),
              strand.inflows(),
              partial,
              outflow,
              run.query().options());
      String name = run.publish(List.of(PortableValues.write(fragment)));
      names.add(name);
      for (Inflow inflow : strand.inflows()) {
        if (inflow instanceof Inflow.Broadcast broadcast) {
          names.add(broadcast.name());
        }
      }
      strand.chores().forEach(chore -> errands.add(new Errand(strand, name, chore)));
    }
    if (outflow instanceof Outflow.Ranged ranged) {
      names.add(ranged.bounds());
    }
  }

  /// One of the tasks again, with its rows going elsewhere.
  ClusterStage again(int task, Outflow elsewhere) {
    Errand errand = errands.get(task);
    return new ClusterStage(
        run,
        number,
        new Spread(List.of(errand.strand().with(List.of(errand.chore())))),
        partial,
        elsewhere);
  }

  /// Further tasks that count as part of this stage.
  ClusterStage sequel(Spread rows, Outflow elsewhere) {
    return new ClusterStage(run, number, rows, null, elsewhere);
  }

  int number() {
    return number;
  }

  int tasks() {
    return errands.size();
  }

  Outflow outflow() {
    return outflow;
  }

  /// Of what the query has published for these tasks.
  List<String> names() {
    return List.copyOf(names);
  }

  DriverMessage.Work work(int task, List<String> plugins) {
    Errand errand = errands.get(task);
    TaskOrder order = new TaskOrder(errand.fragment(), plugins, task, errand.chore().share().get());
    return new DriverMessage.Work(PortableValues.write(order), errand.chore().reads());
  }

  /// Adds a task's counts to the report, unless the same rows are counted in another run.
  void count(int task, TaskSummary summary) {
    Errand errand = errands.get(task);
    ScanTally scan = errand.chore().scan();
    if (scan != null
        && summary.failure() != null
        && summary.failure().code() == ErrorCode.BAD_FILE) {
      run.cluster().catalog().doubt(scan.table());
    }
    if (summary.written().tooLarge()
        || outflow instanceof Outflow.Sampled
        || errand.chore().counted().getAndSet(true)) {
      return;
    }
    TaskSummary.Counts counts = summary.counts();
    if (scan != null) {
      scan.add(counts);
    }
    for (int join = 0; join < counts.joins().size(); join++) {
      errand.strand().joins().get(join).add(counts.joins().get(join));
    }
    run.tallies().add(number, counts);
  }
}
