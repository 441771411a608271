package dev.isinglass.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class VitalsTest {
  @Test
  void growthWhileSettlingAndPassingPeaksAreNoLeak() {
    assertThat(Vitals.growth(openFiles(100, 300, 400, 290, 308))).isEmpty();
  }

  @Test
  void steadyGrowthIsALeak() {
    assertThat(Vitals.growth(openFiles(100, 103, 106, 109, 112)))
        .containsExactly("open files does not level off: [100, 103, 106, 109, 112]");
  }

  @Test
  void growthThatLevelsOffIsWarmUp() {
    assertThat(leaks(100, 180, 200, 209, 216)).isFalse();
    assertThat(leaks(100, 110, 130, 112, 135)).isFalse();
  }

  @Test
  void growthThatGoesOnOrGoesFarIsALeak() {
    assertThat(leaks(100, 108, 116, 124, 132)).isTrue();
    assertThat(leaks(100, 110, 110, 170, 170)).isTrue();
  }

  @Test
  void readsWhatTheJvmHasCommitted() {
    String summary =
        """
        -                 Java Heap (reserved=524288KB, committed=262144KB)
        -                      Code (reserved=255000KB, committed=28000KB)
        -                  Compiler (reserved=300KB, committed=200KB)
        """;
    assertThat(Vitals.committed(summary, List.of("Code", "Compiler"))).isEqualTo(28_200L << 10);
  }

  private static boolean leaks(long... megabytes) {
    return Vitals.Measure.NATIVE.leaksIn(LongStream.of(megabytes).boxed().toList());
  }

  private static List<Vitals> openFiles(long... counts) {
    List<Vitals> history = new ArrayList<>();
    for (long count : counts) {
      Map<Vitals.Measure, Long> values = new EnumMap<>(Vitals.Measure.class);
      for (Vitals.Measure measure : Vitals.Measure.values()) {
        values.put(measure, measure == Vitals.Measure.OPEN_FILES ? count : 1);
      }
      history.add(new Vitals(values));
    }
    return history;
  }
}
