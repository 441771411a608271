package dev.isinglass.expr.text;

import static dev.isinglass.expr.text.RegexProgram.LINE_END;
import static dev.isinglass.expr.text.RegexProgram.LINE_START;
import static dev.isinglass.expr.text.RegexProgram.NO_WORD_EDGE;
import static dev.isinglass.expr.text.RegexProgram.TEXT_END;
import static dev.isinglass.expr.text.RegexProgram.TEXT_START;
import static dev.isinglass.expr.text.RegexProgram.WORD_EDGE;

import dev.isinglass.expr.text.RegexProgram.Instruction;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A deterministic automaton that is built as texts ask for it. A state is the list of a program's
/// live threads, best first; a step is what one symbol does to them, worked out once. So a
/// character costs a look-up or, at worst, one pass over the program, and nothing is tried twice.
final class RegexAutomaton {
  /// The parent of a thread that starts at this position.
  static final int NEW = -1;

  /// What is remembered, in words. Beyond it everything is forgotten, and learned again.
  private static final int MOST_WORDS = 1 << 19;

  private static final int WORDS_OF_AN_OBJECT = 16;
  private static final Step[] NO_STEPS = {};

  /// Stands for a word's character before the position, beside the conditions that hold there.
  private static final int AFTER_WORD = WORD_EDGE;

  /// The slots into which a thread has written the present position.
  record Marks(int slot, @Nullable Marks earlier) {}

  /// Where a thread's slots come from.
  record Origin(int parent, @Nullable Marks marks) {}

  /// @param threads for each, its instruction and the rank of the position at which it started
  /// @param before what the previous character means to assertions
  /// @param open whether a match may still start
  private record Threads(IntBuffer threads, int before, boolean open) {}

  private record Pending(int instruction, @Nullable Marks marks) {}

  private static final class State {
    final Threads key;
    final @Nullable Step[] steps;

    /// Shared by the symbols that change nothing, so that a run of them is told by identity.
    @Nullable Step stay;

    State(Threads key, int symbols) {
      this.key = key;
      this.steps = new Step[symbols];
    }
  }

  static final class Step {
    /// By symbol, the steps after this one that are known.
    final @Nullable Step[] following;

    /// The origin of each thread after the step, or null if each keeps its place and its slots.
    final Origin @Nullable [] moves;

    /// The thread whose match ends before the symbol.
    final @Nullable Origin match;

    final boolean isLast;
    final boolean stays;

    /// Whether there is nothing to do but go on.
    final boolean isPlain;

    private final @Nullable State target;

    private Step(
        @Nullable State target, Origin @Nullable [] moves, @Nullable Origin match, boolean stays) {
      this.target = target;
      this.following = target == null ? NO_STEPS : target.steps;
      this.moves = moves;
      this.match = match;
      this.isLast = target == null;
      this.stays = stays;
      this.isPlain = !isLast && !stays && moves == null && match == null;
    }
  }

  private final RegexProgram program;
  private final int slots;
  private final boolean whole;
  private final boolean anchored;
  private final Map<Threads, State> states = new HashMap<>();
  private final @Nullable Step[] entries = new Step[2 * AFTER_WORD];
  private long words;

  /// @param slots how many of the first slots to keep; with none, the first match ends the search
  /// @param whole whether only the whole text can match
  RegexAutomaton(RegexProgram program, int slots, boolean whole) {
    this.program = program;
    this.slots = slots;
    this.whole = whole;
    this.anchored = whole || program.isAnchored();
  }

  /// The step into a search.
  ///
  /// @param previous the byte before the search's start, unsigned, or -1 at the start of the text
  Step entry(int previous) {
    int before = after(previous);
    Step entry = entries[before];
    if (entry == null) {
      entry = new Step(state(new Threads(IntBuffer.allocate(0), before, true)), null, null, false);
      entries[before] = entry;
    }
    return entry;
  }

  /// Works out and remembers the step that follows another on a symbol.
  Step learn(Step previous, int symbol) {
    if (words > MOST_WORDS) {
      states.clear();
      Arrays.fill(entries, null);
      words = 0;
    }
    State from = Objects.requireNonNull(previous.target);
    Step step = new Advance(from.key, program.codeOf(symbol)).step(from);
    words += WORDS_OF_AN_OBJECT * (1L + (step.moves == null ? 0 : step.moves.length));
    from.steps[symbol] = step;
    return step;
  }

  private State state(Threads key) {
    return states.computeIfAbsent(
        key,
        _ -> {
          words += 2L * WORDS_OF_AN_OBJECT + program.endSymbol() + key.threads.limit();
          return new State(key, program.endSymbol() + 1);
        });
  }

  /// Only what this program asks about, so that other differences make no states.
  private int after(int code) {
    int asked = program.conditions;
    if (code < 0 || code == '\n') {
      return asked & (code < 0 ? TEXT_START | LINE_START : LINE_START);
    }
    return (asked & (WORD_EDGE | NO_WORD_EDGE)) != 0 && isWord(code) ? AFTER_WORD : 0;
  }

  private static boolean isWord(int code) {
    return code >= 0 && code < 0x80 && (code == '_' || Character.isLetterOrDigit(code));
  }

  /// Takes every thread of a state over one character, or over the end.
  private final class Advance {
    private final Threads from;
    private final int code;
    private final int holding;
    private final BitSet visited = new BitSet();
    private final BitSet reached = new BitSet();
    private final Deque<Pending> pending = new ArrayDeque<>();
    private final List<Origin> moves = new ArrayList<>();
    private int[] threads = new int[8];
    private @Nullable Origin match;
    private int lastRank = -1;

    Advance(Threads from, int code) {
      this.from = from;
      this.code = code;
      int ends = code < 0 ? TEXT_END | LINE_END : code == '\n' ? LINE_END : 0;
      boolean edge = isWord(code) != ((from.before & AFTER_WORD) != 0);
      holding = (from.before & ~AFTER_WORD) | ends | (edge ? WORD_EDGE : NO_WORD_EDGE);
    }

    Step step(State source) {
      // Ranks matter only to the longest match, which goes on with the threads that started where
      // a matching one did. The first match ends every thread that is worse than its own.
      boolean ranked = program.longest && slots > 0;
      int count = from.threads.limit() / 2;
      int matchedRank = -1;
      for (int thread = 0; thread < count; thread++) {
        int rank = from.threads.get(2 * thread + 1);
        if (match != null && (!ranked || rank > matchedRank)) {
          break;
        }
        follow(thread, from.threads.get(2 * thread), rank, ranked);
        matchedRank = rank;
      }
      if (from.open && match == null) {
        follow(NEW, program.start, ranked ? Integer.MAX_VALUE : 0, ranked);
      }
      boolean open = from.open && match == null && !anchored;
      if (code < 0 || (moves.isEmpty() && !open) || (match != null && slots == 0)) {
        return new Step(null, null, match, false);
      }
      IntBuffer live = IntBuffer.wrap(Arrays.copyOf(threads, 2 * moves.size()));
      State target = state(new Threads(live, after(code), open));
      if (movesSlots()) {
        return new Step(target, moves.toArray(Origin[]::new), match, false);
      }
      if (!target.equals(source)) {
        return new Step(target, null, match, false);
      }
      if (source.stay == null || !isSame(source.stay.match, match)) {
        source.stay = new Step(target, null, match, true);
      }
      return source.stay;
    }

    /// Runs one thread up to the instructions that take a character, its better branches first.
    private void follow(int parent, int first, int rank, boolean ranked) {
      pending.push(new Pending(first, null));
      while (!pending.isEmpty()) {
        Pending top = pending.pop();
        if (visited.get(top.instruction)) {
          continue;
        }
        visited.set(top.instruction);
        Instruction instruction = program.instructions[top.instruction];
        int argument = instruction.argument();
        Pending next = new Pending(instruction.next(), top.marks);
        switch (instruction.operation()) {
          case SPLIT -> {
            pending.push(new Pending(argument, top.marks));
            pending.push(next);
          }
          case CAPTURE -> pending.push(argument < slots ? marking(next, argument) : next);
          case ASSERT -> {
            if ((argument & ~holding) == 0) {
              pending.push(next);
            }
          }
          case SKIP -> pending.push(next);
          case FAIL -> {}
          case MATCH -> {
            if (!whole || code < 0) {
              match = new Origin(parent, top.marks);
              if (!ranked) {
                pending.clear();
              }
            }
          }
          case TAKE -> {
            if (code >= 0 && instruction.takes(code) && !reached.get(next.instruction)) {
              keep(next, parent, rank);
            }
          }
        }
      }
    }

    private Pending marking(Pending thread, int slot) {
      words += WORDS_OF_AN_OBJECT / 2;
      return new Pending(thread.instruction, new Marks(slot, thread.marks));
    }

    private void keep(Pending thread, int parent, int rank) {
      int at = 2 * moves.size();
      if (at == threads.length) {
        threads = Arrays.copyOf(threads, 2 * at);
      }
      reached.set(thread.instruction);
      threads[at] = thread.instruction;
      // Renumbered from 0, so that only the order of the ranks makes a state.
      threads[at + 1] = at == 0 ? 0 : threads[at - 1] + (rank == lastRank ? 0 : 1);
      lastRank = rank;
      moves.add(new Origin(parent, thread.marks));
    }

    private boolean movesSlots() {
      for (int thread = 0; slots > 0 && thread < moves.size(); thread++) {
        if (moves.get(thread).parent != thread || moves.get(thread).marks != null) {
          return true;
        }
      }
      return false;
    }
  }

  /// As `equals`, which would recurse once for each mark.
  private static boolean isSame(@Nullable Origin left, @Nullable Origin right) {
    if (left == null || right == null) {
      return left == null && right == null;
    }
    Marks a = left.marks;
    Marks b = right.marks;
    while (a != null && b != null && a.slot == b.slot) {
      a = a.earlier;
      b = b.earlier;
    }
    return left.parent == right.parent && a == null && b == null;
  }
}
