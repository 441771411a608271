package dev.isinglass.exec.join;

import dev.isinglass.plan.physical.Join;

/// What each type of join does with rows that have no match.
public final class JoinTypes {
  private JoinTypes() {}

  /// Whether an unmatched left row comes out with NULLs beside it.
  static boolean padsLeft(Join.Type type) {
    return type == Join.Type.LEFT || type == Join.Type.FULL;
  }

  /// Whether what comes out for a left row depends on whether any right row matches it.
  static boolean judgesLeft(Join.Type type) {
    return !needsRight(type) || type == Join.Type.SEMI;
  }

  /// Whether some right rows come out only after all left rows were seen.
  public static boolean tracksRight(Join.Type type) {
    return switch (type) {
      case RIGHT, FULL, RIGHT_SEMI, RIGHT_ANTI -> true;
      case INNER, LEFT, SEMI, ANTI, MARK -> false;
    };
  }

  /// Whether nothing comes out when there is no right row.
  public static boolean needsRight(Join.Type type) {
    return !padsLeft(type) && type != Join.Type.ANTI && type != Join.Type.MARK;
  }
}
