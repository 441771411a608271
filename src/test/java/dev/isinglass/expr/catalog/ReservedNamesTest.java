package dev.isinglass.expr.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReservedNamesTest {
  private static SqlBodiedFunction plusOne(String name) {
    return new SqlBodiedFunction(
        name, List.of(new SqlBodiedFunction.Argument("x", "BIGINT")), "BIGINT", "x + 1", "");
  }

  @Test
  void aUsersFunctionWinsOverABuiltInThatCameLater() {
    try (TestEngine engine = new TestEngine()) {
      assertThat(engine.query("SELECT try(1)").rows()).containsExactly(List.of(1L));

      engine.engine().plugins().define(plusOne("try"));

      assertThat(engine.query("SELECT try(1)").rows()).containsExactly(List.of(2L));
      assertThatThrownBy(() -> engine.engine().plugins().define(plusOne("ABS")))
          .hasMessageContaining("taken by a built-in");
    }
  }
}
