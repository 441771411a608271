package dev.isinglass.http.query;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.http.format.Format;
import dev.isinglass.http.problem.Problem;
import dev.isinglass.http.problem.ProblemException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Chooses a result's format from the `Accept` header.
final class Negotiation {
  private Negotiation() {}

  /// The highest quality wins, then a type named outright, then the client's order.
  ///
  /// @throws ProblemException 406, if no format is acceptable
  static Format choose(@Nullable String accept) {
    if (accept == null || accept.isBlank()) {
      return Format.ARROW;
    }
    List<Range> ranges = Arrays.stream(accept.split(",")).map(Range::parse).toList();
    Comparator<Range> preference =
        Comparator.comparingDouble(Range::quality)
            .thenComparingInt(Range::precision)
            .thenComparingInt(range -> -ranges.indexOf(range));
    Format best = null;
    Range bestRange = null;
    for (Format format : Format.values()) {
      Range range =
          ranges.stream()
              .filter(candidate -> candidate.covers(format))
              .max(Comparator.comparingInt(Range::precision))
              .filter(closest -> closest.quality() > 0)
              .orElse(null);
      if (range != null && (bestRange == null || preference.compare(range, bestRange) > 0)) {
        best = format;
        bestRange = range;
      }
    }
    if (best == null) {
      List<String> types = Arrays.stream(Format.values()).map(Format::mediaType).toList();
      throw new ProblemException(
          Problem.of(406, ErrorCode.BAD_REQUEST, "Accept must allow one of " + types));
    }
    return best;
  }

  private record Range(String type, double quality) {
    static Range parse(String text) {
      String[] parts = text.toLowerCase(Locale.ROOT).split(";", -1);
      double quality = 1;
      for (String parameter : parts) {
        if (parameter.strip().matches("q=(\\d+\\.?\\d*|\\.\\d+)")) {
          quality = Double.parseDouble(parameter.strip().substring(2));
        }
      }
      return new Range(parts[0].strip(), quality);
    }

    int precision() {
      return type.equals("*/*") ? 0 : type.endsWith("/*") ? 1 : 2;
    }

    boolean covers(Format format) {
      return switch (precision()) {
        case 0 -> true;
        case 1 -> format.mediaType().startsWith(type.substring(0, type.length() - 1));
        default -> format.mediaType().equals(type);
      };
    }
  }
}
