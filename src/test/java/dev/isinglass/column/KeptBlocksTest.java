package dev.isinglass.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KeptBlocksTest {
  private static final int BYTES = (64 << 10) - Buffer.PADDING;

  /// It keeps four blocks.
  private final MemoryPool pool = new MemoryPool(1 << 20);

  @AfterEach
  void nothingIsLeft() {
    pool.close();
    assertThat(pool.used() + pool.idle()).isZero();
  }

  @Test
  void contentsAreKeptFromTheirSecondUse() {
    assertThat(List.of(scan(0, 3), scan(0, 3), scan(0, 3))).containsExactly(0, 0, 3);
    assertThat(scan(10, 100)).isZero();
    assertThat(scan(0, 3)).isEqualTo(3);
    pool.trim();
    assertThat(scan(0, 3)).isZero();
  }

  @Test
  void aScanThatDoesNotFitKeepsPartOfItself() {
    for (int round = 0; round < 3; round++) {
      scan(0, 20);
    }
    assertThat(scan(0, 20)).isBetween(3, 4);
  }

  @Test
  void newFavouritesDisplaceOldOnes() {
    scan(0, 4);
    scan(0, 4);
    scan(10, 14);
    scan(10, 14);
    assertThat(scan(10, 14)).isEqualTo(4);
  }

  @Test
  void aQueryMayHaveTheWholeBudget() {
    scan(0, 4);
    scan(0, 4);
    try (Memory memory = pool.open()) {
      memory.reserve(pool.limit());
      assertThat(pool.idle()).isZero();
    }
    assertThat(scan(0, 4)).isZero();
  }

  @Test
  void contentsThatFailedAreNotKept() {
    for (int round = 0; round < 3; round++) {
      try (Memory memory = pool.open()) {
        assertThatThrownBy(
                () ->
                    memory
                        .buffer()
                        .recall(
                            1,
                            BYTES,
                            () -> {
                              throw new IllegalStateException();
                            }))
            .isInstanceOf(IllegalStateException.class);
      }
    }
  }

  @Test
  void aQueryMayDoWithout() {
    scan(0, 1);
    scan(0, 1);
    try (Memory memory = pool.open(false)) {
      assertThat(memory.child().buffer().recall(0, BYTES, () -> {})).isFalse();
    }
  }

  /// Checks the contents of each key, and counts those that were recalled.
  private int scan(int from, int to) {
    int recalled = 0;
    try (Memory memory = pool.open()) {
      Buffer buffer = memory.buffer();
      for (int key = from; key < to; key++) {
        int value = key;
        recalled += buffer.recall(key, BYTES, () -> buffer.fill(0, BYTES, value)) ? 1 : 0;
        assertThat(buffer.getByte(BYTES - 1)).isEqualTo((byte) key);
        buffer.reset(BYTES).fill(0, BYTES, -1);
      }
    }
    return recalled;
  }
}
