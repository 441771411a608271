package dev.isinglass.postgres.session;

import dev.isinglass.postgres.wire.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// A session's statements and portals, by name, within its limits. The unnamed ones are named `""`,
/// and are replaced without being closed first.
final class Holdings {
  private static final int MOST_STATEMENTS = 10_000;
  private static final int MOST_PORTALS = 1000;

  private final Map<String, Prepared> statements = new HashMap<>();
  private final Map<String, Portal> portals = new HashMap<>();
  private final long mostBytes;
  private final HeldBytes heap;
  private long bytes;

  Holdings(SessionLimits limits, HeldBytes heap) {
    this.heap = heap;
    this.mostBytes = 2 * limits.messageBytes();
  }

  Prepared statement(String name) {
    Prepared statement = statements.get(name);
    if (statement == null) {
      throw SqlState.INVALID_SQL_STATEMENT_NAME.error(
          "prepared statement \"" + name + "\" does not exist");
    }
    return statement;
  }

  Portal portal(String name) {
    Portal portal = portals.get(name);
    if (portal == null) {
      throw SqlState.INVALID_CURSOR_NAME.error("cursor \"" + name + "\" does not exist");
    }
    return portal;
  }

  void add(String name, Prepared statement) {
    if (name.isEmpty()) {
      closeStatement(name);
    } else if (statements.containsKey(name)) {
      throw SqlState.DUPLICATE_PREPARED_STATEMENT.error(
          "prepared statement \"" + name + "\" already exists");
    }
    count("prepared statements", statements.size(), MOST_STATEMENTS, statement.bytes);
    statements.put(name, statement);
  }

  void add(String name, Portal portal) {
    if (name.isEmpty()) {
      closePortal(name);
    } else if (portals.containsKey(name)) {
      throw SqlState.DUPLICATE_CURSOR.error("cursor \"" + name + "\" already exists");
    }
    count("cursors", portals.size(), MOST_PORTALS, portal.bytes);
    portals.put(name, portal);
  }

  void closeStatement(String name) {
    Prepared statement = statements.remove(name);
    release(statement == null ? 0 : statement.bytes);
  }

  void closePortal(String name) {
    Portal portal = portals.remove(name);
    if (portal != null) {
      release(portal.bytes);
      portal.close();
    }
  }

  void closeNamedStatements() {
    List.copyOf(statements.keySet()).stream()
        .filter(name -> !name.isEmpty())
        .forEach(this::closeStatement);
  }

  void closePortals(Predicate<Portal> which) {
    Map.copyOf(portals)
        .forEach(
            (name, portal) -> {
              if (which.test(portal)) {
                closePortal(name);
              }
            });
  }

  /// How many places among the engine's queries the portals take.
  long runningQueries() {
    return portals.values().stream()
        .filter(portal -> portal.running != null && !portal.running.hasEnded())
        .count();
  }

  private void count(String what, int held, int most, int size) {
    if (held >= most) {
      throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
          "A connection may keep %d %s; close some".formatted(most, what));
    }
    if (bytes + size > mostBytes) {
      throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
          "A connection's statements and cursors may hold %d bytes; close some"
              .formatted(mostBytes));
    }
    heap.add(size);
    bytes += size;
  }

  private void release(int size) {
    heap.remove(size);
    bytes -= size;
  }
}
