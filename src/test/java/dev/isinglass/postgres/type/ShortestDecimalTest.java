package dev.isinglass.postgres.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ShortestDecimalTest {
  private static final int ROUNDS = Integer.getInteger("shortest.rounds", 50_000);

  private final ShortestDecimal shortest = new ShortestDecimal();

  @Test
  void agreesWithTheJdk() {
    SplittableRandom random = new SplittableRandom(16);
    for (int round = 0; round < ROUNDS; round++) {
      check(Math.scalb(1 + random.nextDouble(), random.nextInt(-70, 60)));
      check(random.nextInt(1, 100_000) / Math.pow(10, random.nextInt(12)));
      // These have few binary digits, and so may lie halfway between two decimals.
      check(
          Math.scalb(
              (double) random.nextLong(1, 1L << random.nextInt(1, 54)), -random.nextInt(40)));
    }
    for (int exponent = -140; exponent < 120; exponent++) {
      double power = Math.scalb(1.0, exponent);
      check(power);
      check(Math.nextDown(power));
      check(Math.nextDown((float) power));
    }
  }

  private void check(double value) {
    check(value, false, Double.toString(value));
    check((float) value, true, Float.toString((float) value));
  }

  private void check(double value, boolean single, String expected) {
    shortest.find(value, single);
    assertThat(BigDecimal.valueOf(shortest.digits, shortest.scale))
        .isEqualTo(new BigDecimal(expected).stripTrailingZeros());
  }
}
