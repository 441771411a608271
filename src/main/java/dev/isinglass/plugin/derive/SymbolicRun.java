package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.Symbol.Created;
import java.util.function.Supplier;

/// What all branches of one body's run share: its terms, its budget, and when it throws.
final class SymbolicRun {
  /// Instructions, counting each turn of a loop.
  static final int MOST_WORK = 100_000;

  private static final int DEEPEST_CALL = 64;

  private final Terms terms = new Terms();
  private final ArraySnapshots arrays = new ArraySnapshots();
  private final PluginCode code;
  private Term throwing = terms.truth(false);
  private int work;
  private int objects;
  private int depth;
  private int catchers;

  SymbolicRun(PluginCode code) {
    this.code = code;
  }

  Terms terms() {
    return terms;
  }

  PluginCode code() {
    return code;
  }

  ArraySnapshots arrays() {
    return arrays;
  }

  /// Whether the body throws.
  Term throwing() {
    return throwing;
  }

  int work() {
    return Math.max(work, terms.count());
  }

  void mayThrow(Term condition) {
    if (catchers > 0) {
      throw new Underivable("may throw inside a try block");
    }
    throwing = terms.or(throwing, condition);
  }

  void spend(int amount) {
    work += Math.min(amount, MOST_WORK);
    if (work > MOST_WORK || terms.count() > MOST_WORK) {
      throw new Underivable("takes more than " + MOST_WORK + " instructions");
    }
  }

  Created create(Class<?> type, int length) {
    spend(length);
    return new Created(objects++, type, length);
  }

  /// Runs one instruction, and whatever it calls.
  ///
  /// @param caught whether the instruction is in a try block
  <T> T within(boolean caught, Supplier<T> instruction) {
    spend(1);
    if (depth == DEEPEST_CALL) {
      throw new Underivable(
          "recurses to a depth that depends on the arguments, or over " + DEEPEST_CALL + " calls");
    }
    depth++;
    catchers += caught ? 1 : 0;
    try {
      return instruction.get();
    } finally {
      depth--;
      catchers -= caught ? 1 : 0;
    }
  }
}
