package dev.isinglass.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.HookDecision;
import dev.isinglass.sdk.ScalarFunction;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Random filters must give the same rows with hooks and pruning as without.
///
/// `-Disinglass.filters=200000` runs more of them, and `-Disinglass.seed=N` others.
class PruningPropertyTest {
  private static final int FILTERS = Integer.getInteger("isinglass.filters", 2_000);
  private static final long SEED = Long.getLong("isinglass.seed", 1);
  private static final int FILTERS_PER_TABLE = 100;

  @TempDir Path data;
  private int compared;
  private int pruned;
  private int derived;

  private Lab lab() {
    return new Lab(data, TestFunctions.ALL.toArray(ScalarFunction[]::new));
  }

  @Test
  void aFilterItsNegationAndItsNullsPartitionTheRowsAsTheyDoUnpruned() {
    try (Lab lab = lab()) {
      for (int round = 0; compared < FILTERS; round++) {
        assertThat(round)
            .as("tables needed, since failing filters do not count")
            .isLessThan(2 * FILTERS / FILTERS_PER_TABLE + 2);
        Random random = new Random(SEED * 1_000_003 + round);
        AwkwardTable table = new AwkwardTable(data.resolve("t"), random);
        RandomFilters filters = new RandomFilters(random, table);
        for (int count = 0; count < FILTERS_PER_TABLE && compared < FILTERS; count++) {
          compare(lab, filters.filter(random.nextInt(3)), table.rows().size());
        }
      }
    }
    System.getLogger(getClass().getName())
        .log(
            System.Logger.Level.INFO,
            "{0} filters compared; {1} pruned; a hook served {2}",
            compared,
            pruned,
            derived);
    assertThat(pruned).isGreaterThan(compared / 2);
    assertThat(derived).isGreaterThan(compared / 4);
  }

  @Test
  void aTopKGivesTheSameRowsInTheSameOrder() {
    compareQueries(
        (key, random) ->
            "SELECT id FROM t ORDER BY %s %s NULLS %s LIMIT %d"
                .formatted(
                    key,
                    random.nextBoolean() ? "ASC" : "DESC",
                    random.nextBoolean() ? "FIRST" : "LAST",
                    1 + random.nextInt(5)));
  }

  @Test
  void aJoinsKeysDropNoPartner() {
    compareQueries(
        (key, random) ->
            "SELECT id FROM t WHERE %1$s IN (SELECT %1$s FROM t WHERE id %% 13 = %2$d) ORDER BY id"
                .formatted(key, random.nextInt(13)));
  }

  /// @param query writes a query of `t` around a random expression
  private void compareQueries(BiFunction<String, Random, String> query) {
    int queries = Math.max(FILTERS_PER_TABLE, FILTERS / 20);
    try (Lab lab = lab()) {
      for (int round = 0; round * FILTERS_PER_TABLE < queries; round++) {
        Random random = new Random(SEED * 1_000_003 - round - 1);
        RandomFilters filters =
            new RandomFilters(random, new AwkwardTable(data.resolve("t"), random));
        for (int count = 0; count < FILTERS_PER_TABLE; count++) {
          String sql = query.apply(filters.key(), random);
          Lab.Answer expected = oracle(lab, sql).orElse(null);
          if (expected != null) {
            Lab.Answer answer = lab.run(sql);
            assertThat(answer.rows()).as(sql).isEqualTo(expected.rows());
            pruned += answer.prunedAny() ? 1 : 0;
          }
        }
      }
    }
    assertThat(pruned).isGreaterThan(queries / 10);
  }

  private void compare(Lab lab, String filter, int rows) {
    Lab.Answer truths = oracle(lab, "SELECT id, %s FROM t".formatted(filter)).orElse(null);
    if (truths == null) {
      return;
    }
    Lab.Answer kept = expect(lab, filter, truths, true);
    Lab.Answer refused = expect(lab, "NOT " + filter, truths, false);
    Lab.Answer unknown = expect(lab, filter + " IS NULL", truths, null);
    assertThat(kept.rows().size() + refused.rows().size() + unknown.rows().size()).isEqualTo(rows);
    compared++;
    pruned += kept.prunedAny() ? 1 : 0;
    derived += kept.hooks().stream().anyMatch(hook -> hook.predicate() != null) ? 1 : 0;
  }

  private static Lab.Answer expect(
      Lab lab, String filter, Lab.Answer truths, @Nullable Boolean truth) {
    String sql = "SELECT id FROM t WHERE " + filter;
    Lab.Answer answer = lab.run(sql);
    List<Object> ids =
        truths.rows().stream()
            .filter(row -> Objects.equals(row.get(1), truth))
            .map(List::getFirst)
            .toList();
    assertThat(answer.column())
        .as(() -> sql + "\n" + answer.hooks() + "\n" + answer.scans())
        .isEqualTo(ids);
    assertThat(answer.outcomes())
        .as(() -> sql + "\n" + answer.hooks())
        .doesNotContain(HookDecision.Outcome.FAILED);
    return answer;
  }

  /// Empty if the query overflows, since pruning may remove an error. It may never add one.
  private static Optional<Lab.Answer> oracle(Lab lab, String sql) {
    try {
      return Optional.of(lab.plain(sql));
    } catch (IsinglassException failure) {
      if (!failure.detail().contains("plugin loose failed: ArithmeticException")) {
        assertThat(failure.code())
            .as(() -> sql + "\n" + failure.getMessage())
            .isEqualTo(ErrorCode.ARITHMETIC);
      }
      return Optional.empty();
    }
  }
}
