package dev.isinglass.expr.text;

import com.google.re2j.Pattern;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/// The instructions into which RE2/J compiles a pattern, and the alphabet that they tell apart.
///
/// RE2/J decides what a pattern means, but its matcher is many times slower than a deterministic
/// automaton, needs UTF-16, and cannot be stopped. SafeRE and Joni find groups more slowly too, and
/// read patterns differently. RE2/J does not publish its instructions, so they are read by
/// reflection; `RegexMatcherTest` holds the two matchers equal, and fails if an upgrade changes
/// them.
final class RegexProgram {
  // The conditions that an assertion may ask for, as RE2/J numbers them.
  static final int LINE_START = 1;
  static final int LINE_END = 2;
  static final int TEXT_START = 4;
  static final int TEXT_END = 8;
  static final int WORD_EDGE = 16;
  static final int NO_WORD_EDGE = 32;

  enum Operation {
    /// Goes on at `next`, and with lower priority at `argument`.
    SPLIT,
    /// Notes the position in slot `argument`.
    CAPTURE,
    /// Goes on if the conditions in `argument` hold.
    ASSERT,
    FAIL,
    MATCH,
    SKIP,
    /// Takes one character.
    TAKE
  }

  /// @param ranges the first and the last code point of each range that is taken, ascending
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record Instruction(Operation operation, int next, int argument, int[] ranges) {
    boolean takes(int code) {
      int place = Arrays.binarySearch(ranges, code);
      return place >= 0 || (~place & 1) == 1;
    }
  }

  private static final Field COMPILED = field("Pattern", "re2");
  private static final Field PROGRAM = field("RE2", "prog");
  private static final Field INSTRUCTIONS = field("Prog", "inst");
  private static final Field SIZE = field("Prog", "instSize");
  private static final Field START = field("Prog", "start");
  private static final Field OPERATION = field("Inst", "op");
  private static final Field NEXT = field("Inst", "out");
  private static final Field ARGUMENT = field("Inst", "arg");
  private static final Field CHARACTERS = field("Inst", "runes");
  private static final Method OTHER_CASE = otherCase();
  private static final int ANY_CASE = 1;
  private static final int MOST_CASES = 4;
  private static final int[] NO_RANGES = {};
  private static final int[] LINE_AND_WORD = {'\n', '\n', '0', '9', 'A', 'Z', '_', '_', 'a', 'z'};

  final Instruction[] instructions;
  final int start;
  final int groupCount;
  final boolean longest;

  /// Every condition that some assertion asks for.
  final int conditions;

  /// The least code point of each symbol. No instruction tells two characters of a symbol apart.
  private final int[] firstCodes;

  RegexProgram(Pattern pattern) {
    try {
      Object program = PROGRAM.get(COMPILED.get(pattern));
      Object[] compiled = (Object[]) Objects.requireNonNull(INSTRUCTIONS.get(program));
      instructions = new Instruction[SIZE.getInt(program)];
      for (int i = 0; i < instructions.length; i++) {
        instructions[i] = read(compiled[i]);
      }
      start = START.getInt(program);
    } catch (ReflectiveOperationException changed) {
      throw unreadable(changed);
    }
    groupCount = pattern.groupCount();
    longest = (pattern.flags() & Pattern.LONGEST_MATCH) != 0;
    // The copies of a repeated class share their ranges.
    Set<int[]> classes = Collections.newSetFromMap(new IdentityHashMap<>());
    classes.add(LINE_AND_WORD);
    int asked = 0;
    for (Instruction instruction : instructions) {
      classes.add(instruction.ranges);
      asked |= instruction.operation == Operation.ASSERT ? instruction.argument : 0;
    }
    conditions = asked;
    IntStream.Builder edges = IntStream.builder().add(0);
    for (int[] ranges : classes) {
      for (int i = 0; i < ranges.length; i++) {
        edges.add(ranges[i] + (i & 1));
      }
    }
    firstCodes = edges.build().sorted().distinct().toArray();
  }

  /// The symbol after those of characters, which stands for the end of the text.
  int endSymbol() {
    return firstCodes.length;
  }

  int symbolOf(int code) {
    int place = Arrays.binarySearch(firstCodes, code);
    return place >= 0 ? place : ~place - 1;
  }

  /// One of a symbol's characters, or -1 for the end.
  int codeOf(int symbol) {
    return symbol < firstCodes.length ? firstCodes[symbol] : -1;
  }

  /// Whether the pattern opens with `^`, so that no match starts later.
  boolean isAnchored() {
    Instruction first = instructions[start];
    while (first.operation == Operation.SKIP || first.operation == Operation.CAPTURE) {
      first = instructions[first.next];
    }
    return first.operation == Operation.ASSERT && (first.argument & TEXT_START) != 0;
  }

  private static Instruction read(Object compiled) throws ReflectiveOperationException {
    int argument = ARGUMENT.getInt(compiled);
    Operation operation =
        switch (OPERATION.getInt(compiled)) {
          case 1, 2 -> Operation.SPLIT;
          case 3 -> Operation.CAPTURE;
          case 4 -> Operation.ASSERT;
          case 5 -> Operation.FAIL;
          case 6 -> Operation.MATCH;
          case 7 -> Operation.SKIP;
          case 8, 9, 10, 11 -> Operation.TAKE;
          default -> throw new NoSuchFieldException("An unknown operation");
        };
    int[] ranges = CHARACTERS.get(compiled) instanceof int[] given ? given : NO_RANGES;
    if (ranges.length == 1) {
      ranges = spellings(ranges[0], (argument & ANY_CASE) != 0);
    }
    return new Instruction(operation, NEXT.getInt(compiled), argument, ranges);
  }

  /// One character as ranges, with its other cases if asked.
  private static int[] spellings(int code, boolean anyCase) throws ReflectiveOperationException {
    int[] ranges = new int[anyCase ? 2 * MOST_CASES : 2];
    int spelling = code;
    for (int i = 0; i < ranges.length; i += 2) {
      ranges[i] = spelling;
      ranges[i + 1] = spelling;
      if (anyCase) {
        spelling = (Integer) Objects.requireNonNull(OTHER_CASE.invoke(null, spelling));
      }
    }
    Arrays.sort(ranges);
    return ranges;
  }

  private static Field field(String owner, String name) {
    try {
      Field field = internal(owner).getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (ReflectiveOperationException changed) {
      throw unreadable(changed);
    }
  }

  private static Method otherCase() {
    try {
      Method method = internal("Unicode").getDeclaredMethod("simpleFold", int.class);
      method.setAccessible(true);
      return method;
    } catch (ReflectiveOperationException changed) {
      throw unreadable(changed);
    }
  }

  private static Class<?> internal(String name) throws ClassNotFoundException {
    return Class.forName(
        Pattern.class.getPackageName() + "." + name, true, Pattern.class.getClassLoader());
  }

  private static LinkageError unreadable(ReflectiveOperationException cause) {
    return new LinkageError("This version of RE2/J keeps its instructions differently", cause);
  }
}
