package dev.isinglass.view.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HilbertCurveTest {
  @ParameterizedTest
  @CsvSource({"2, 1", "2, 6", "3, 4", "4, 3", "8, 2"})
  void visitsEachCellOnceAndEachStepLeadsToANeighbour(int dimensions, int bits) {
    int cells = 1 << (dimensions * bits);
    IntBinaryOperator coordinate = (cell, axis) -> (cell >> (axis * bits)) & ((1 << bits) - 1);
    int[][] coordinates = new int[dimensions][];
    Arrays.setAll(
        coordinates,
        axis -> IntStream.range(0, cells).map(cell -> coordinate.applyAsInt(cell, axis)).toArray());
    long[] positions = new long[cells];
    new HilbertCurve(dimensions, bits).positions(coordinates, cells, positions);

    assertThat(LongStream.of(positions).sorted().toArray())
        .isEqualTo(LongStream.range(0, cells).toArray());
    int[] path = new int[cells];
    IntStream.range(0, cells).forEach(cell -> path[(int) positions[cell]] = cell);
    for (int step = 1; step < cells; step++) {
      int distance = 0;
      for (int axis = 0; axis < dimensions; axis++) {
        distance +=
            Math.abs(
                coordinate.applyAsInt(path[step], axis)
                    - coordinate.applyAsInt(path[step - 1], axis));
      }
      assertThat(distance).as("step %d", step).isOne();
    }
  }
}
