package dev.isinglass.expr.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// The automaton finds what RE2/J's own matcher finds, group for group.
class RegexMatcherTest {
  private static final int START = 3;
  private static final List<String> LETTERS = words("a a a b b c A k K K é É ß σ ς 😀 1 _ / \n");
  private static final List<String> ATOMS =
      words(
          "a a b b c k é Σ 😀 / . . [ab] [^a] [^/] [a-zé] \\w \\W \\d \\s \\pL \\p{Lu} \\n ^ $ \\b \\B"
              + " \\A \\z (?i:k) (?:) [^\\x00-\\x{10FFFF}]");
  private static final List<String> COUNTS = words("* * + + ? *? +? ?? {2} {0,2} {1,3}? {2,}");

  private final MemoryPool pool = new MemoryPool(64L << 20);
  private final Memory memory = pool.open();
  private final Buffer buffer = memory.buffer();
  private final SplittableRandom random = new SplittableRandom(13);

  @AfterEach
  void close() {
    memory.close();
    pool.close();
  }

  @Test
  void randomPatterns() {
    int matches = 0;
    for (int round = 0; round < Integer.getInteger("rounds", 1500); round++) {
      int flags =
          maybe(Pattern.CASE_INSENSITIVE)
              | maybe(Pattern.DOTALL)
              | maybe(Pattern.MULTILINE)
              | maybe(Pattern.LONGEST_MATCH);
      Pattern pattern = Pattern.compile(pattern(1 + random.nextInt(4)), flags);
      RegexProgram program = new RegexProgram(pattern);
      int groups = random.nextInt(pattern.groupCount() + 1);
      RegexMatcher some = new RegexMatcher(program, groups, () -> {});
      RegexMatcher any = new RegexMatcher(program, RegexMatcher.ANY_PART, () -> {});
      RegexMatcher whole = new RegexMatcher(program, RegexMatcher.WHOLE_TEXT, () -> {});
      for (int i = 0; i < 12; i++) {
        String text = text(i % 2 == 0 ? LETTERS : LETTERS.subList(0, 5), random.nextInt(12));
        String what = pattern + " with flags " + flags + " in " + text;
        int end = load(text);
        List<Integer> expected = expected(pattern, groups, text);
        assertThat(found(some, groups, end)).as(what).isEqualTo(expected);
        assertThat(any.find(buffer, START, START, end)).as(what).isEqualTo(!expected.isEmpty());
        assertThat(whole.find(buffer, START, START, end)).as(what).isEqualTo(pattern.matches(text));
        matches += expected.isEmpty() ? 0 : 1;
      }
    }
    assertThat(matches).isGreaterThan(5000);
  }

  @Test
  void aPatternWithMoreStatesThanAreRemembered() {
    Pattern pattern = Pattern.compile("([ab]*)a([ab]{18})c");
    String text = text(List.of("a", "b"), 20_000) + "a" + "b".repeat(18) + "c";
    RegexMatcher matcher = new RegexMatcher(new RegexProgram(pattern), 2, () -> {});
    assertThat(found(matcher, 2, load(text))).hasSize(6).isEqualTo(expected(pattern, 2, text));
  }

  @Test
  void oneLongSearchCanBeStopped() {
    RegexMatcher matcher =
        new RegexMatcher(
            new RegexProgram(Pattern.compile("a[ab]{900}c")),
            0,
            () -> {
              throw new CancellationException();
            });
    int end = load(text(List.of("a", "b"), 10_000));
    assertThatThrownBy(() -> matcher.find(buffer, START, START, end))
        .isInstanceOf(CancellationException.class);
  }

  private List<Integer> found(RegexMatcher matcher, int groups, int end) {
    List<Integer> offsets = new ArrayList<>();
    for (boolean more = matcher.find(buffer, START, START, end);
        more;
        more = matcher.findNext(buffer, START, end)) {
      for (int group = 0; group <= groups; group++) {
        offsets.addAll(List.of(matcher.start(group), matcher.end(group)));
      }
    }
    return offsets;
  }

  private static List<Integer> expected(Pattern pattern, int groups, String text) {
    List<Integer> offsets = new ArrayList<>();
    for (Matcher matcher = pattern.matcher(text); matcher.find(); ) {
      // After an empty match RE2/J moves on by a char, which may be half a character.
      if (matcher.start() < text.length()
          && Character.isLowSurrogate(text.charAt(matcher.start()))) {
        continue;
      }
      for (int group = 0; group <= groups; group++) {
        for (int index : new int[] {matcher.start(group), matcher.end(group)}) {
          offsets.add(index < 0 ? -1 : START + text.substring(0, index).getBytes(UTF_8).length);
        }
      }
    }
    return offsets;
  }

  /// Between other rows' text, which no search may see. Returns its end.
  private int load(String text) {
    byte[] bytes = ("aaa" + text + "aaa").getBytes(UTF_8);
    buffer.reset(bytes.length).copyFrom(bytes, 0, 0, bytes.length);
    return bytes.length - START;
  }

  private String pattern(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(9)) {
      case 0 -> oneOf(ATOMS);
      case 1, 2, 3 -> pattern(depth - 1) + pattern(depth - 1);
      case 4 -> pattern(depth - 1) + "|" + pattern(depth - 1);
      case 5 -> "(" + pattern(depth - 1) + ")";
      case 6, 7 -> "(" + pattern(depth - 1) + ")" + oneOf(COUNTS);
      default -> "(?:" + pattern(depth - 1) + ")" + oneOf(COUNTS);
    };
  }

  private String text(List<String> letters, int length) {
    return Stream.generate(() -> oneOf(letters)).limit(length).collect(Collectors.joining());
  }

  private String oneOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private int maybe(int flag) {
    return random.nextBoolean() ? flag : 0;
  }

  private static List<String> words(String list) {
    return List.of(list.split(" "));
  }
}
