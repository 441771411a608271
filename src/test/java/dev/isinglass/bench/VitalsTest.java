package dev.isinglass.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VitalsTest {
  @Test
  void growthWhileSettlingAndPassingPeaksAreNoLeak() {
    assertThat(Vitals.growth(openFiles(100, 300, 400, 290, 308))).isEmpty();
  }

  @Test
  void steadyGrowthIsALeak() {
    assertThat(Vitals.growth(openFiles(100, 103, 106, 109, 112)))
        .containsExactly("open files grew by more than 8: [100, 103, 106, 109, 112]");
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
