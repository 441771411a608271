package dev.isinglass.exec.scalar;

import static dev.isinglass.exec.scalar.Rig.integer;
import static dev.isinglass.exec.scalar.Rig.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.SqlText;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sdk.BatchBody;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.sdk.Volatility;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What is evaluated, how often, and what is not.
class EvaluationTest {
  private static final Expr NUMBER = new Expr.Column(0, DataType.BIGINT);
  private static final Expr WORD = new Expr.Column(0, DataType.VARCHAR);

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aFilterLeavesAColumnAloneOnceNoRowRemains() {
    Expr unreadable = new Expr.Column(1, DataType.BIGINT);
    Expr predicate =
        Builtin.AND.call(
            Builtin.GREATER.call(NUMBER, integer(5)), Builtin.GREATER.call(unreadable, integer(0)));
    assertThat(rig.select(predicate, numbers(1L, 2L))).isEmpty();
  }

  @Test
  void anEntryIsEvaluatedOnceAndOnlyIfARowUsesIt() {
    List<Object> seen = new ArrayList<>();
    ScalarFunction echo =
        ScalarFunction.named("echo")
            .args(SqlType.VARCHAR)
            .returns(SqlType.VARCHAR)
            .ofRow(
                args -> {
                  seen.add(args.getFirst());
                  return args.getFirst();
                });
    Evaluator evaluator =
        rig.compile(Coercion.cast(plugin(echo, DataType.VARCHAR, WORD), DataType.INTEGER));
    Vector entries = rig.vector(DataType.VARCHAR, List.of("1", "no number", "2"));

    assertThat(
            Rig.values(
                evaluator.evaluate(Batch.of(3, rig.codes(entries, Arrays.asList("2", null, "2"))))))
        .containsExactly(2L, null, 2L);
    assertThat(Rig.values(evaluator.evaluate(Batch.of(2, rig.codes(entries, List.of("1", "2"))))))
        .containsExactly(1L, 2L);
    assertThat(seen).containsExactly("2", "1");

    entries.clear();
    Values.append(entries, "3");
    assertThat(Rig.values(evaluator.evaluate(Batch.of(1, rig.codes(entries, List.of("3"))))))
        .containsExactly(3L);
  }

  @Test
  void aVolatileCallRunsOnceForEachRow() {
    AtomicLong calls = new AtomicLong();
    ScalarFunction next =
        ScalarFunction.named("next")
            .args(SqlType.VARCHAR)
            .returns(SqlType.BIGINT)
            .volatility(Volatility.VOLATILE)
            .ofRow(_ -> calls.incrementAndGet());
    Expr value = plugin(next, DataType.BIGINT, WORD);
    Batch batch =
        Batch.of(3, rig.codes(rig.vector(DataType.VARCHAR, List.of("a")), List.of("a", "a", "a")));

    assertThat(rig.select(Builtin.BETWEEN.call(value, integer(2), integer(3)), batch))
        .containsExactly(1, 2);
    assertThat(rig.evaluate(Builtin.NULLIF.call(value, integer(5)), batch))
        .containsExactly(4L, null, 6L);
    assertThat(calls).hasValue(6);
  }

  @Test
  void constantArgumentsArePreparedOnceForAllWorkers() {
    AtomicInteger prepared = new AtomicInteger();
    ScalarFunction shift =
        ScalarFunction.named("shift")
            .args(SqlType.BIGINT, SqlType.VARCHAR)
            .returns(SqlType.BIGINT)
            .ofPrepared(
                constants -> {
                  prepared.incrementAndGet();
                  long step = Long.parseLong(constants.get(1, String.class).orElseThrow());
                  return (args, out, from, to) ->
                      IntStream.range(from, to)
                          .forEach(row -> out.setLong(row, args.getFirst().getLong(row) + step));
                });
    Expr call = plugin(shift, DataType.BIGINT, NUMBER, text("10"));

    assertThat(rig.evaluate(call, numbers(1L, null))).containsExactly(11L, null);
    assertThat(rig.evaluate(call, numbers(2L))).containsExactly(12L);
    assertThat(prepared).hasValue(1);
  }

  @Test
  void aFaultyBodyFailsItsQueryByName() {
    List<BatchBody> bodies =
        List.of(
            (_, _, _, _) -> {},
            (_, out, _, _) -> out.setLong(1, 0),
            (_, out, _, _) -> out.setLong(0, 128),
            (_, out, _, _) -> out.set(0, "text"),
            (args, out, _, _) -> out.setLong(0, args.getFirst().getLong(1)),
            (args, out, _, _) -> out.setLong(0, (long) args.getFirst().getDouble(0)),
            (_, _, _, _) -> {
              throw new StackOverflowError();
            });
    for (BatchBody body : bodies) {
      ScalarFunction faulty =
          ScalarFunction.named("faulty")
              .args(SqlType.BIGINT)
              .returns(SqlType.TINYINT)
              .ofBatch(body);
      assertThatThrownBy(() -> rig.evaluate(plugin(faulty, DataType.TINYINT, NUMBER), numbers(1L)))
          .isInstanceOfSatisfying(
              IsinglassException.class,
              e -> assertThat(e.code()).isEqualTo(ErrorCode.PLUGIN_FAILED))
          .hasMessageContaining("faulty");
    }
  }

  @Test
  void everyFlatTypePassesThroughAPlugin() {
    Samples samples = new Samples(5);
    for (DataType type : Samples.TYPES) {
      if (Stream.of(SqlType.values()).anyMatch(known -> known.name().equals(type.kind().name()))) {
        SqlType declared = SqlType.valueOf(type.kind().name());
        ScalarFunction.Builder builder = ScalarFunction.named("same").args(declared);
        ScalarFunction same =
            (declared == SqlType.DECIMAL
                    ? builder.returnsDecimal(type.precision(), type.scale())
                    : builder.returns(declared))
                .ofRow(List::getFirst);
        Vector values = rig.vector(type, samples.column(type, 50));
        assertThat(rig.evaluate(plugin(same, type, new Expr.Column(0, type)), Batch.of(50, values)))
            .isEqualTo(Rig.values(values));
      }
    }
  }

  @Test
  void listsCountAgainstMemory() {
    Expr longList = Rig.literal(Collections.nCopies(100_000, "x"), DataType.list(DataType.VARCHAR));
    // The column keeps the rows from sharing one value.
    Expr copies = Builtin.MAKE_LIST.call(longList, new Expr.Column(0, longList.type()));
    Vector empty = rig.vector(longList.type(), Collections.nCopies(Batch.CAPACITY, List.of()));
    assertThat(
            rig.evaluate(
                copies, Batch.of(2, rig.vector(longList.type(), List.of(List.of(), List.of())))))
        .hasSize(2);
    assertThat(
            Rig.outcome(() -> rig.compile(copies).evaluate(Batch.of(Batch.CAPACITY, empty)).size()))
        .isEqualTo(ErrorCode.LIMIT);
  }

  @Test
  void foldingKeepsWhatFailsOrVaries() {
    Expr failing = Builtin.DIVIDE.call(integer(1), Builtin.SUBTRACT.call(integer(2), integer(2)));
    assertThat(folded(Builtin.ADD.call(failing, Builtin.MULTIPLY.call(integer(2), integer(3)))))
        .isEqualTo("1 / 0 + 6");
    assertThat(folded(Builtin.CASE.call(Expr.TRUE, integer(7), failing))).isEqualTo("7");
    assertThat(
            folded(
                Builtin.MULTIPLY.call(
                    Rig.function("random").call(), Rig.function("sqrt").call(integer(4)))))
        .isEqualTo("random() * 2");
  }

  @Test
  void foldingBaresAComparedColumn() {
    Expr end =
        Builtin.SUBTRACT.call(
            Rig.literal(LocalDate.of(1998, 12, 1), DataType.DATE),
            Rig.literal(Duration.ofDays(90), DataType.INTERVAL));
    assertThat(folded(Builtin.LESS_OR_EQUAL.call(new Expr.Column(0, DataType.DATE), end)))
        .isEqualTo("x <= DATE '1998-09-02'");
  }

  @Test
  void tryLeavesTheFailureOfItsInputAlone() {
    Batch unreadable =
        new Batch() {
          @Override
          public int size() {
            return 2;
          }

          @Override
          public Vector column(int index) {
            throw new IsinglassException(ErrorCode.ARITHMETIC, "planted");
          }
        };
    Expr attempt = Builtin.TRY.call(Builtin.DIVIDE.call(integer(1), NUMBER));
    assertThat(Rig.outcome(() -> rig.evaluate(attempt, unreadable)))
        .isEqualTo(ErrorCode.ARITHMETIC);
  }

  private String folded(Expr expr) {
    return SqlText.of(rig.fold(expr), List.of("x"));
  }

  private Batch numbers(@Nullable Long... values) {
    return Batch.of(values.length, rig.vector(DataType.BIGINT, Arrays.asList(values)));
  }

  private static Expr plugin(ScalarFunction function, DataType type, Expr... args) {
    return new Expr.Call(
        new PluginFunction(Functions.ofFunctions(function).lookup(function.name()).getFirst()),
        List.of(args),
        type);
  }
}
