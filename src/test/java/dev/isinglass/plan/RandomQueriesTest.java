package dev.isinglass.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.testing.Answers;
import dev.isinglass.testing.DuckDb;
import dev.isinglass.testing.TestEngine;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/// Compares nested queries over small tables full of NULLs and repeats with DuckDB. The system
/// properties `queries` and `seed` make a longer or another run.
class RandomQueriesTest {
  private static final int QUERIES = Integer.getInteger("queries", 300);
  private static final long SEED = Long.getLong("seed", 1);

  @Test
  void answersAreThoseOfDuckDb() {
    try (TestEngine engine = new TestEngine();
        DuckDb duck = new DuckDb(engine)) {
      store(engine, duck, "t1", 9, 25);
      store(engine, duck, "t2", 6, 25);
      store(engine, duck, "t3", 4, 0);
      store(engine, duck, "t0", 0, 0);
      RandomQueries queries =
          new RandomQueries(List.of("t1", "t1", "t1", "t2", "t2", "t2", "t3", "t3", "t0"), SEED);
      SoftAssertions softly = new SoftAssertions();
      int compared = 0;
      int refused = 0;
      for (int i = 0; i < QUERIES; i++) {
        String sql = queries.next();
        Optional<List<List<Object>>> expected = oracle(duck, sql);
        if (expected.isPresent()) {
          try {
            Answers.assertSame("It", engine.query(sql).rows(), expected.get(), false);
            compared++;
          } catch (IsinglassException | AssertionError failure) {
            if (!(failure instanceof IsinglassException coded
                && coded.code() == ErrorCode.UNSUPPORTED)) {
              softly.fail("%s%n%s", sql, failure);
            }
            refused++;
          }
        }
      }
      softly.assertAll();
      assertThat(refused).isLessThan(QUERIES / 30);
      assertThat(compared).isGreaterThan(QUERIES * 2 / 3);
    }
  }

  /// Empty for what DuckDB refuses, such as a sub-query in the condition of an outer join.
  private static Optional<List<List<Object>>> oracle(DuckDb duck, String sql) {
    try {
      return Optional.of(duck.rows(sql));
    } catch (IllegalStateException refused) {
      return Optional.empty();
    }
  }

  private static void store(
      TestEngine engine, DuckDb duck, String name, int size, int nullPercent) {
    Random random = new Random(SEED + size);
    Supplier<Object> cell =
        () -> random.nextInt(100) < nullPercent ? null : (Object) (long) random.nextInt(4);
    List<List<Object>> rows =
        Stream.generate(() -> Stream.generate(cell).limit(3).toList()).limit(size).toList();
    Schema schema =
        new Schema(
            Stream.of("a", "b", "c").map(column -> new Field(column, DataType.INTEGER)).toList());
    engine.store(name, 3, schema, rows);
    duck.share(name);
  }
}
