package dev.isinglass.expr.text;

import dev.isinglass.column.Buffer;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.text.RegexAutomaton.Marks;
import dev.isinglass.expr.text.RegexAutomaton.Origin;
import dev.isinglass.expr.text.RegexAutomaton.Step;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finds a pattern's matches in UTF-8, for one worker. A search reads each byte once. Each live
/// thread has two slots for each group: the offsets of its start and its end, or -1.
final class RegexMatcher {
  /// In place of the last group that is wanted: only whether there is a match.
  static final int ANY_PART = -1;

  /// Only whether the whole text matches.
  static final int WHOLE_TEXT = -2;

  private static final int WORK_BETWEEN_CHECKS = 1 << 16;
  private static final int MOST_SLOTS = 1 << 22;

  private final RegexProgram program;
  private final RegexAutomaton automaton;
  private final Runnable checkCancelled;
  private final int[] asciiSymbols;
  private final int[] found;
  private int[] slots = {};
  private int[] spareSlots = {};
  private long work;

  /// @param lastGroup the last whose place is wanted, from 0 for the match itself
  RegexMatcher(RegexProgram program, int lastGroup, Runnable checkCancelled) {
    this.program = program;
    this.checkCancelled = checkCancelled;
    found = new int[2 * Math.max(0, Math.min(lastGroup, program.groupCount) + 1)];
    automaton = new RegexAutomaton(program, found.length, lastGroup == WHOLE_TEXT);
    asciiSymbols = IntStream.range(0, 0x80).map(program::symbolOf).toArray();
  }

  int groupCount() {
    return program.groupCount;
  }

  /// Where a group of the last match starts; like its end, -1 if it took no part.
  int start(int group) {
    return found[2 * group];
  }

  int end(int group) {
    return found[2 * group + 1];
  }

  /// Finds the match after the last one; after an empty one, a character further on.
  boolean findNext(Buffer text, int start, int end) {
    if (end(0) > start(0)) {
      return find(text, start, end(0), end);
    }
    return end(0) < end && find(text, start, Utf8.skip(text, end(0), end, 1), end);
  }

  /// Finds the first match at or after `from`, in the text between `start` and `end`.
  @SuppressWarnings("ReferenceEquality") // A run of one step is told by identity.
  boolean find(Buffer text, int start, int from, int end) {
    int[] symbols = asciiSymbols;
    Step step = automaton.entry(from == start ? -1 : text.getByte(from - 1L) & 0xFF);
    boolean matched = false;
    int at = from;
    while (true) {
      int after = at + 1;
      int unit = at < end ? text.getByte(at) : -1;
      int symbol;
      if (unit >= 0) {
        symbol = symbols[unit];
      } else if (at < end) {
        after = Utf8.skip(text, at, end, 1);
        symbol = program.symbolOf(Utf8.decode(text, at, after));
      } else {
        symbol = program.endSymbol();
      }
      Step known = step.following[symbol];
      step = known != null ? known : learn(step, symbol);
      if (!step.isPlain) {
        if (step.stays) {
          @Nullable Step[] following = step.following;
          while (after < end
              && (unit = text.getByte(after)) >= 0
              && following[symbols[unit]] == step) {
            at = after++;
          }
        }
        matched |= note(step, at);
        if (step.isLast) {
          spend(at - from + 1);
          return matched;
        }
      }
      at = after;
    }
  }

  private Step learn(Step previous, int symbol) {
    spend(program.instructions.length + program.endSymbol());
    return automaton.learn(previous, symbol);
  }

  /// Does to the slots what a step asks, and says whether a match ends here.
  private boolean note(Step step, int at) {
    Origin match = step.match;
    if (match != null && found.length > 0) {
      inherit(match, at, found, 0);
      found[1] = at;
    }
    if (step.moves != null) {
      move(step.moves, at);
    }
    return match != null;
  }

  private void move(Origin[] moves, int at) {
    long needed = (long) moves.length * found.length;
    if (needed > spareSlots.length) {
      if (needed > MOST_SLOTS) {
        throw new IsinglassException(
            ErrorCode.LIMIT, "The regular expression has too many groups for its size");
      }
      spareSlots = new int[(int) Math.min(2 * needed, MOST_SLOTS)];
    }
    int[] moved = spareSlots;
    for (int thread = 0; thread < moves.length; thread++) {
      inherit(moves[thread], at, moved, thread * found.length);
    }
    spareSlots = slots;
    slots = moved;
    spend(needed);
  }

  private void inherit(Origin origin, int at, int[] target, int offset) {
    int width = found.length;
    if (origin.parent() == RegexAutomaton.NEW) {
      Arrays.fill(target, offset, offset + width, -1);
      target[offset] = at;
    } else if (width == 2) {
      target[offset] = slots[2 * origin.parent()];
    } else {
      System.arraycopy(slots, origin.parent() * width, target, offset, width);
    }
    for (Marks marks = origin.marks(); marks != null; marks = marks.earlier()) {
      target[offset + marks.slot()] = at;
    }
  }

  private void spend(long amount) {
    work += amount;
    if (work > WORK_BETWEEN_CHECKS) {
      work = 0;
      checkCancelled.run();
    }
  }
}
