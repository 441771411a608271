package dev.isinglass.error;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;

/// Finds what a misspelt name was meant to be.
public final class Suggestions {
  private static final int LONGEST_NAME = 200;
  private static final int SHORTEST_PREFIX = 3;

  private Suggestions() {}

  /// `. Did you mean x?` for the closest of `known`, or nothing if none is close.
  public static String didYouMean(String name, Collection<String> known) {
    if (name.length() > LONGEST_NAME) {
      return "";
    }
    String sought = name.toLowerCase(Locale.ROOT);
    int tolerated = Math.min(sought.length() - 1, Math.max(2, sought.length() / 3));
    return known.stream()
        .map(other -> Map.entry(other, distance(sought, other.toLowerCase(Locale.ROOT), tolerated)))
        .filter(scored -> scored.getValue() >= 0)
        .min(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(best -> ". Did you mean " + best.getKey() + "?")
        .orElse("");
  }

  /// Edits, or -1 for too many. An abbreviation (`lon`, `longitude`) ranks after any typing slip.
  private static int distance(String sought, String other, int tolerated) {
    int edits = new LevenshteinDistance(Math.max(0, tolerated)).apply(sought, other);
    boolean abbreviation =
        Math.min(sought.length(), other.length()) >= SHORTEST_PREFIX
            && (sought.startsWith(other) || other.startsWith(sought));
    return edits < 0 && abbreviation
        ? tolerated + Math.abs(sought.length() - other.length())
        : edits;
  }
}
