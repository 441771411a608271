package dev.isinglass.sql.logic;

import java.util.ArrayList;
import java.util.List;

/// One record of a SQLite logic test file.
///
/// @param header the words of its `statement` or `query` line
/// @param exclusion why the file does not mean it for PostgreSQL; empty if it does
/// @param expected the lines after `----`
record LogicRecord(
    int line, List<String> header, String exclusion, String sql, List<String> expected) {
  /// The reason that the files give for an alias without AS, which PostgreSQL has since allowed.
  private static final String OUTDATED = "PostgreSQL requires AS";

  boolean isQuery() {
    return header.getFirst().equals("query");
  }

  /// The file's records, up to a `halt` that applies.
  static List<LogicRecord> parse(List<String> lines) {
    List<LogicRecord> records = new ArrayList<>();
    String exclusion = "";
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      if (line.startsWith("onlyif ") && !line.startsWith("onlyif postgresql")) {
        exclusion = "marked for another database only";
      } else if (line.startsWith("skipif postgresql") && !line.contains(OUTDATED)) {
        exclusion = "marked as not for PostgreSQL";
      } else if (line.startsWith("halt") && exclusion.isEmpty()) {
        break;
      } else if (line.startsWith("query ") || line.startsWith("statement ")) {
        int end = at + 1;
        while (end < lines.size() && !lines.get(end).isEmpty()) {
          end++;
        }
        List<String> body = lines.subList(at + 1, end);
        int rule = body.contains("----") ? body.indexOf("----") : body.size();
        records.add(
            new LogicRecord(
                at + 1,
                List.of(line.split(" ")),
                exclusion,
                String.join("\n", body.subList(0, rule)),
                body.subList(Math.min(rule + 1, body.size()), body.size())));
        exclusion = "";
        at = end;
      } else if (line.isEmpty()) {
        exclusion = "";
      }
    }
    return records;
  }
}
