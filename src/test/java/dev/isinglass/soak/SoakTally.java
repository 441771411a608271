package dev.isinglass.soak;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// What the soak's clients did, and what went wrong.
final class SoakTally {
  private static final int ENOUGH_FAULTS = 20;
  private static final int LONGEST_FAULT = 1000;

  private final Map<SoakClient.Action, Long> passed = new EnumMap<>(SoakClient.Action.class);
  private final List<String> faults = new ArrayList<>();
  private long turnedAway;

  synchronized void pass(SoakClient.Action action) {
    passed.merge(action, 1L, Long::sum);
  }

  synchronized void turnedAway() {
    turnedAway++;
  }

  synchronized void fault(String description) {
    faults.add(description.substring(0, Math.min(description.length(), LONGEST_FAULT)));
  }

  synchronized boolean hasSeenEnough() {
    return faults.size() >= ENOUGH_FAULTS;
  }

  /// Tells whether nothing went wrong, in a run long enough to have tried everything.
  synchronized boolean print() {
    for (SoakClient.Action action : SoakClient.Action.values()) {
      String name = action.name().toLowerCase(Locale.ROOT).replace('_', ' ');
      System.out.printf("%9d %s%n", passed.getOrDefault(action, 0L), name);
      if (!passed.containsKey(action)) {
        fault("never passed, or the run was too short to try it: " + name);
      }
    }
    System.out.printf("%9d turned away by a full queue%n", turnedAway);
    faults.forEach(fault -> System.out.println("FAULT " + fault));
    return faults.isEmpty();
  }
}
