package dev.isinglass.report;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Collects the decisions of one query as it is planned and run. Safe to read while it runs.
public final class Decisions {
  private final Set<HookDecision> hooks = new LinkedHashSet<>();
  private final List<LiveScan> scans = new ArrayList<>();
  private final List<Supplier<OffloadDecision>> offload = new ArrayList<>();
  private final IdentityHashMap<Object, Supplier<JoinReport>> joinsByNode = new IdentityHashMap<>();
  private final List<Supplier<JoinReport>> joins = new ArrayList<>();
  private final List<Object> attachments = new ArrayList<>();
  private final Warnings warnings = new Warnings();
  private final Map<String, Integer> firings = new LinkedHashMap<>();
  private final AtomicLong spilledBytes = new AtomicLong();
  private volatile Supplier<@Nullable BuildReport> build = () -> null;

  /// A scan's counters.
  public interface LiveScan {
    /// It takes longer with [ScanReport#boxes].
    ScanReport report(boolean withBoxes);
  }

  /// Counts one change to the plan by the rule of this name.
  public synchronized void addFiring(String rule) {
    firings.merge(rule, 1, Integer::sum);
  }

  /// In the order in which they first fired.
  public synchronized List<QueryReport.RuleUse> rules() {
    return firings.entrySet().stream()
        .map(rule -> new QueryReport.RuleUse(rule.getKey(), rule.getValue()))
        .toList();
  }

  /// Records a hook's outcome, unless the same is recorded already.
  public synchronized void addHook(HookDecision decision) {
    hooks.add(decision);
  }

  /// Registers a scan's live counters.
  public synchronized void addScan(Supplier<ScanReport> scan) {
    scans.add(_ -> scan.get());
  }

  /// Registers a scan that can also say where its files lie.
  public synchronized void addMappedScan(LiveScan scan) {
    scans.add(scan);
  }

  /// The live counters of the join that this plan node stands for, registered if they are new.
  public synchronized Supplier<JoinReport> addJoin(
      Object node, Supplier<Supplier<JoinReport>> counters) {
    return joinsByNode.computeIfAbsent(
        node,
        _ -> {
          joins.add(counters.get());
          return joins.getLast();
        });
  }

  /// Registers a decision that may change once the data is seen.
  public synchronized void addOffload(Supplier<OffloadDecision> decision) {
    offload.add(decision);
  }

  /// Keeps what belongs to this run and not to its plan, which holds only the number returned.
  public synchronized int attach(Object state) {
    attachments.add(state);
    return attachments.size() - 1;
  }

  public synchronized <T> T attached(int number, Class<T> type) {
    return type.cast(attachments.get(number));
  }

  /// Registers the live counters of a materialized view's build.
  public void setBuild(Supplier<@Nullable BuildReport> progress) {
    build = progress;
  }

  public @Nullable BuildReport build() {
    return build.get();
  }

  /// Records a warning, within the bounds of [Warnings].
  public void warn(Warning warning) {
    warnings.add(warning);
  }

  /// Forgets what was decided for a plan that is not the statement's own, or will not be run.
  public synchronized void clear() {
    hooks.clear();
    scans.clear();
    joins.clear();
    joinsByNode.clear();
    offload.clear();
    warnings.clear();
    firings.clear();
  }

  /// Makes room for another way to run the plan, which decides anew about devices. The result goes
  /// back to the first way, and forgets what the other one counted.
  public synchronized Runnable setAside() {
    List<Supplier<OffloadDecision>> planned = List.copyOf(offload);
    offload.clear();
    return () -> restore(planned);
  }

  private synchronized void restore(List<Supplier<OffloadDecision>> planned) {
    scans.clear();
    joins.clear();
    joinsByNode.clear();
    offload.clear();
    offload.addAll(planned);
  }

  public void addSpilledBytes(long bytes) {
    spilledBytes.addAndGet(bytes);
  }

  public synchronized List<HookDecision> hooks() {
    return List.copyOf(hooks);
  }

  public List<ScanReport> scans() {
    return scans(/* withBoxes= */ false);
  }

  public synchronized List<ScanReport> scans(boolean withBoxes) {
    return scans.stream().map(scan -> scan.report(withBoxes)).toList();
  }

  public synchronized List<JoinReport> joins() {
    return joins.stream().map(Supplier::get).toList();
  }

  public synchronized List<OffloadDecision> offload() {
    return offload.stream().map(Supplier::get).toList();
  }

  public List<Warning> warnings() {
    return warnings.list();
  }

  public long spilledBytes() {
    return spilledBytes.get();
  }
}
