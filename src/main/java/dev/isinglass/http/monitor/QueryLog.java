package dev.isinglass.http.monitor;

import dev.isinglass.report.QueryReport;
import io.vertx.core.json.Json;
import java.lang.System.Logger.Level;
import java.util.Locale;

/// One line of `key=value` pairs for each query that ends.
public final class QueryLog {
  private static final System.Logger LOG = System.getLogger("isinglass.queries");
  private static final int SQL_CHARACTERS = 300;

  private QueryLog() {}

  public static void write(QueryReport report) {
    LOG.log(Level.INFO, () -> line(report));
  }

  /// The SQL is a JSON string, so nothing in it can begin another line or field.
  static String line(QueryReport report) {
    String sql = report.sql();
    return String.format(
        Locale.ROOT,
        "query id=%s user=%s state=%s code=%s rows=%d files=%d/%d bytes_read=%d peak_memory=%d"
            + " spilled_bytes=%d queue_ms=%.1f plan_ms=%.1f execute_ms=%.1f sql=%s",
        report.id(),
        report.user(),
        report.state(),
        report.error() == null ? "-" : report.error().code(),
        report.rows(),
        report.scans().stream().mapToLong(scan -> scan.files().read()).sum(),
        report.scans().stream().mapToLong(scan -> scan.files().total()).sum(),
        report.bytesRead(),
        report.peakMemory(),
        report.spilledBytes(),
        report.millis().queue(),
        report.millis().plan(),
        report.millis().execute(),
        Json.encode(
            sql.length() > SQL_CHARACTERS ? sql.substring(0, SQL_CHARACTERS) + "..." : sql));
  }
}
