package dev.isinglass.cluster;

import dev.isinglass.exec.join.JoinTypes;
import dev.isinglass.expr.Traits;
import dev.isinglass.plan.physical.Aggregate;
import dev.isinglass.plan.physical.FallibleKey;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.Limit;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.plan.physical.Project;
import dev.isinglass.plan.physical.RowCount;
import dev.isinglass.plan.physical.Scan;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.Union;
import dev.isinglass.plan.physical.Window;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Divides a plan between the server and the cluster, and notes why each part stays.
///
/// A node is *spread* if its rows can be made by many tasks. The highest such nodes become
/// [Remote]s, each with the aggregate, top-k or limit directly above it, of which tasks do a share.
final class Division {
  private final ClusterRun run;
  private final ClusterSettings settings;
  private final boolean auto;
  private final Obstacles obstacles;
  private final IdentityHashMap<PlanNode, Boolean> spread = new IdentityHashMap<>();
  private final Set<String> remarks = new LinkedHashSet<>();
  private boolean sendsAnything;

  Division(ClusterRun run) {
    this.run = run;
    this.settings = run.settings();
    this.auto = run.query().mode() == ClusterMode.AUTO;
    this.obstacles = new Obstacles(run.cluster(), run.query().functions());
  }

  /// The server's plan, without devices.
  PlanNode divide(PlanNode plan) {
    long most = Volumes.unpruned(plan);
    if (Plans.scans(plan).findAny().isEmpty()) {
      remarks.add("the query reads no table");
    } else if (auto && most < settings.minBytes()) {
      remarks.add(Volumes.tooLittle(most, settings));
    } else {
      return place(Plans.withoutDevices(plan), false);
    }
    return plan;
  }

  boolean sendsAnything() {
    return sendsAnything;
  }

  String remarks() {
    return remarks.isEmpty() ? "the server only passes the rows on" : String.join("; ", remarks);
  }

  /// @param limited whether a LIMIT above may stop before the node's last row
  private PlanNode place(PlanNode node, boolean limited) {
    if (node instanceof FallibleKey key) {
      return key.withInput(place(key.input(), limited));
    }
    boolean stops = limited || node instanceof Limit;
    if (isSpread(node) || (endsSpread(node) && isSpread(node.inputs().getFirst()))) {
      String waste = auto ? waste(node) : null;
      if (waste != null) {
        remarks.add(waste);
        return node;
      }
      if (!stops
          || streamed(node)
              .noneMatch(part -> (auto && part instanceof Scan) || mayReadAhead(part))) {
        return remote(node, stops);
      }
      remarks.add("the server runs what a LIMIT may stop early");
    } else if (node instanceof Scan || node.inputs().stream().anyMatch(this::isSpread)) {
      remark(node);
    }
    List<PlanNode> inputs = new ArrayList<>();
    for (PlanNode input : node.inputs()) {
      boolean readWhole = blocks(node) || (node instanceof Join && !inputs.isEmpty());
      inputs.add(place(input, stops && !readWhole));
    }
    return node.withInputs(inputs);
  }

  private void remark(PlanNode node) {
    String name =
        node instanceof Scan scan
            ? "the scan of " + scan.table().name()
            : node.getClass().getSimpleName();
    String obstacle = Objects.requireNonNullElse(obstacle(node), "its other rows are made there");
    remarks.add("the server runs %s: %s".formatted(name, obstacle));
  }

  private boolean isSpread(PlanNode node) {
    Boolean found = spread.get(node);
    if (found == null) {
      found =
          switch (node) {
                case Scan _ -> true;
                case Union union -> union.inputs().stream().anyMatch(this::isSpread);
                default -> !node.inputs().isEmpty() && isSpread(node.inputs().getFirst());
              }
              && obstacle(node) == null;
      spread.put(node, found);
    }
    return found;
  }

  private @Nullable String obstacle(PlanNode node) {
    String own = obstacles.of(node);
    if (own != null) {
      return own;
    }
    boolean whole = node instanceof Join join && Plans.cannotPartition(join);
    for (PlanNode input :
        node.inputs().subList(node instanceof Join ? 1 : 0, node.inputs().size())) {
      if ((whole || !isSpread(input))
          && (node instanceof Join || node instanceof Union)
          && Volumes.given(input) > settings.largestBroadcast()) {
        return "an input would have to be broadcast, and may be over "
            + Volumes.text(settings.largestBroadcast());
      }
    }
    return null;
  }

  private static boolean endsSpread(PlanNode node) {
    return node instanceof Limit
        || node instanceof Sort
        || (node instanceof Aggregate aggregate && Obstacles.hasStates(aggregate));
  }

  private static boolean blocks(PlanNode node) {
    return node instanceof Sort || node instanceof Aggregate;
  }

  /// Why `auto` would lose by sending a node; null if it would gain.
  private @Nullable String waste(PlanNode node) {
    long bytes = run.volumes().read(node);
    if (bytes < settings.minBytes()) {
      return Volumes.tooLittle(bytes, settings);
    }
    return Plans.nodes(node).allMatch(this::isIdle)
        ? "most rows would come back as they are read"
        : null;
  }

  /// The node and those below it that do no more work than their reader asks for.
  private static Stream<PlanNode> streamed(PlanNode node) {
    if (blocks(node) || node instanceof Window) {
      return Stream.empty();
    }
    List<PlanNode> inputs = node instanceof Join join ? List.of(join.left()) : node.inputs();
    return Stream.concat(Stream.of(node), inputs.stream().flatMap(Division::streamed));
  }

  /// Whether the cluster may read an input of a node whole, and so meet an error that a LIMIT
  /// hides.
  private boolean mayReadAhead(PlanNode node) {
    return switch (node) {
      case Join join ->
          !Plans.cannotPartition(join)
              && (isSpread(join.right()) || JoinTypes.tracksRight(join.type()));
      case Union union -> !union.inputs().stream().allMatch(this::isSpread);
      default -> false;
    };
  }

  /// Whether a node neither drops many rows nor does much with them.
  private boolean isIdle(PlanNode node) {
    return switch (node) {
      case Scan scan ->
          Traits.cost(scan.filter()) < Traits.COSTLY
              && 2 * RowCount.of(scan).rows() > run.volumes().rowsLeft(scan);
      case Project project ->
          project.exprs().stream().allMatch(expr -> Traits.cost(expr) < Traits.COSTLY);
      default -> node instanceof Union;
    };
  }

  private PlanNode remote(PlanNode node, boolean limited) {
    sendsAnything = true;
    if (!isSpread(node)) {
      remark(node);
    }
    List<PlanNode> local = new ArrayList<>();
    PlanNode template = cut(node, local);
    if (auto) {
      run.expect(run.volumes().read(template));
    }
    return new Remote(template, local, !isSpread(node), limited, run);
  }

  /// A node that is spread, with a hole for each input that the server makes and adds to `local`.
  private PlanNode cut(PlanNode node, List<PlanNode> local) {
    List<PlanNode> inputs = new ArrayList<>();
    for (PlanNode side : node.inputs()) {
      PlanNode input = Plans.belowKey(side);
      boolean stored = node instanceof Join && !inputs.isEmpty();
      if (isSpread(input) && !(stored && auto && isSmall(input))) {
        inputs.add(Plans.withRows(side, cut(input, local)));
      } else {
        inputs.add(Plans.withRows(side, Remote.hole(local.size(), input)));
        local.add(isSpread(input) ? input : place(input, false));
        remarks.add(
            "the server computes an input of %s, and sends it"
                .formatted(node.getClass().getSimpleName()));
      }
    }
    return node.withInputs(inputs);
  }

  private boolean isSmall(PlanNode node) {
    return Math.max(run.volumes().decoded(node), Volumes.given(node)) <= settings.broadcastBytes();
  }
}
