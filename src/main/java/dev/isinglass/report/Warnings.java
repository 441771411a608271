package dev.isinglass.report;

import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Collects warnings from any thread: each once, and only the first few of each code, so that a
/// million files with titles neither swell a report nor hide a warning of another kind.
public final class Warnings {
  private static final int LISTED = 20;

  private final Map<Warning.Code, Set<Warning>> byCode = new EnumMap<>(Warning.Code.class);

  public synchronized void add(Warning warning) {
    Set<Warning> listed = byCode.computeIfAbsent(warning.code(), _ -> new LinkedHashSet<>());
    if (listed.size() < LISTED) {
      listed.add(warning);
    } else if (!listed.contains(warning)) {
      listed.add(new Warning(warning.code(), "There are more like the " + LISTED + " above"));
    }
  }

  synchronized void clear() {
    byCode.clear();
  }

  /// By code, and then in the order of their coming.
  public synchronized List<Warning> list() {
    return byCode.values().stream().flatMap(Set::stream).toList();
  }
}
