package dev.isinglass.sql.algebra;

import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Turns off Calcite's debug log, in which the planner prints the whole plan after every rule.
/// JBoss's log manager has all levels on until a server configures it, so an engine that is run
/// from a plain `main` would spend most of its planning time there.
final class CalciteLog {
  /// Held so that its level is not lost with it.
  private static final @Nullable Logger LOGGER = find("org.apache.calcite");

  private CalciteLog() {}

  static void quieten() {
    if (LOGGER != null) {
      LOGGER.setLevel(Level.INFO);
    }
  }

  private static @Nullable Logger find(String name) {
    try {
      return (Logger)
          Class.forName("org.jboss.logmanager.Logger")
              .getMethod("getLogger", String.class)
              .invoke(null, name);
    } catch (ReflectiveOperationException _) {
      // Other log managers start with debugging off.
      return null;
    }
  }
}
