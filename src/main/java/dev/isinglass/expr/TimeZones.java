package dev.isinglass.expr;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Time zones by name or by ISO 8601 offset.
public final class TimeZones {
  private static final Map<String, String> NAMES =
      ZoneId.getAvailableZoneIds().stream()
          .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

  private TimeZones() {}

  /// The zone with this name, in any case, or with an offset east of Greenwich such as `+02:00`.
  public static @Nullable ZoneId find(String name) {
    String id = NAMES.get(name.toLowerCase(Locale.ROOT));
    try {
      return id != null ? ZoneId.of(id) : ZoneOffset.of(name.toUpperCase(Locale.ROOT));
    } catch (DateTimeException unknown) {
      return null;
    }
  }

  /// When a zone's clocks show `local`. A time that they skip or repeat is read with the smaller
  /// offset, which is standard time, as in PostgreSQL.
  public static Instant instant(LocalDateTime local, ZoneId zone) {
    return local.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }
}
