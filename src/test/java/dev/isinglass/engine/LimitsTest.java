package dev.isinglass.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.TestPlugins;
import dev.isinglass.testing.Scratch;
import dev.isinglass.testing.TestEngine;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// What one user's input, or one plugin, may not do to the engine.
class LimitsTest {
  private final TestEngine tested = new TestEngine();

  @AfterEach
  void stop() {
    tested.close();
  }

  @Test
  void theNestingLimitAppliesToParameters() {
    assertThat(selectNested(20).rows()).containsExactly(List.of(1L));
    assertLimit(() -> selectNested(201), "A parameter is nested more than 200 deep");
  }

  private QueryResult selectNested(int depth) {
    Object value = 1;
    for (int level = 0; level < depth; level++) {
      value = List.of(value);
    }
    return tested
        .engine()
        .query(
            QueryRequest.of("SELECT cardinality(?)", QueryOptions.DEFAULT)
                .withParams(List.of(value)));
  }

  @Test
  void aTypeCannotGrowWithoutBrackets() {
    assertLimit(() -> tested.query("SELECT CAST(NULL AS INTEGER" + "[]".repeat(300) + ")"), "deep");
    StringBuilder doubling = new StringBuilder("WITH t0 AS (SELECT random() x)");
    for (int step = 1; step <= 40; step++) {
      doubling.append(", t%d AS (SELECT ROW(x, x) x FROM t%d)".formatted(step, step - 1));
    }
    assertLimit(() -> tested.query(doubling + " SELECT * FROM t40"), "fields and elements");
  }

  @Test
  void aStateFolderThatCannotBeWrittenGivesASentence() throws IOException {
    Scratch.delete(tested.state().resolve("plugins"));
    Files.writeString(tested.state().resolve("plugins"), "in the way");
    assertLimit(tested::withExamples, "must be writable and have free space");
  }

  @Test
  void aPluginThatUsesAThreadLocalIsReleasedOnUpgrade() throws InterruptedException {
    install("1");
    tested.query("SELECT max(remember(n)) FROM generate_series(1, 10) n");
    WeakReference<Object> loader =
        new WeakReference<>(System.getProperties().remove("isinglass.test.local"));
    assertThat(loader.get()).isNotNull();
    install("2");
    for (int attempt = 0; attempt < 100 && loader.get() != null; attempt++) {
      Thread.sleep(50);
      System.gc();
    }
    assertThat(loader.get()).isNull();
    assertThat(tested.query("SELECT remember(2)").rows()).containsExactly(List.of(2.0));
    System.getProperties().remove("isinglass.test.local");
  }

  private void install(String version) {
    tested
        .engine()
        .plugins()
        .install(
            TestPlugins.jar(
                "local",
                version,
                """
                ScalarFunction.named("remember").args(SqlType.DOUBLE).returns(SqlType.DOUBLE)
                    .ofDouble(x -> {
                      LOCAL.set(this);
                      System.getProperties().put("isinglass.test.local", getClass().getClassLoader());
                      return x;
                    })
                """,
                "static final ThreadLocal<Object> LOCAL = new InheritableThreadLocal<>();"));
  }

  private static void assertLimit(ThrowingCallable action, String words) {
    assertThatExceptionOfType(IsinglassException.class)
        .isThrownBy(action)
        .withMessageContaining(words)
        .matches(
            failure ->
                failure.code() == ErrorCode.LIMIT && !failure.detail().contains("Exception"));
  }
}
