package dev.isinglass.exec.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.SelectedBatch;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.catalog.FunctionCatalog;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// Runs expressions over boxed columns, with rubbish under the NULLs.
final class Rig implements AfterEachCallback {
  private final MemoryPool pool = new MemoryPool(256L << 20);
  private final Samples rubbish = new Samples(1);
  private final ExpressionCompiler compiler = new ExpressionCompiler();
  private Memory memory = pool.open();

  static Expr literal(@Nullable Object value, DataType type) {
    return new Expr.Literal(value, type);
  }

  static DeclaredCallee function(String name) {
    return FunctionCatalog.function(name).orElseThrow();
  }

  static Expr text(String value) {
    return literal(value, DataType.VARCHAR);
  }

  static Expr integer(long value) {
    return literal(value, DataType.INTEGER);
  }

  /// A value in a form that `equals` compares.
  static @Nullable Object comparable(@Nullable Object value) {
    return switch (value) {
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case List<?> items -> items.stream().<@Nullable Object>map(Rig::comparable).toList();
      case null, default -> value;
    };
  }

  /// The result, or the code of the failure.
  static @Nullable Object outcome(Supplier<@Nullable Object> work) {
    try {
      return comparable(work.get());
    } catch (IsinglassException failure) {
      return failure.code();
    }
  }

  Vector vector(DataType type, List<?> values) {
    Vector vector = new Vector(type, memory);
    values.forEach(value -> Values.append(vector, value == null ? rubbish.value(type) : value));
    return withNulls(vector, values);
  }

  /// Codes into `entries`, which hold all the values and maybe more.
  Vector codes(Vector entries, List<?> values) {
    List<@Nullable Object> known = values(entries);
    Vector vector = new Vector(entries.type(), memory);
    vector.resetCodes(values.size(), entries);
    for (int row = 0; row < values.size(); row++) {
      vector
          .values()
          .setInt(
              row,
              values.get(row) == null
                  ? rubbish.below(known.size())
                  : known.indexOf(comparable(values.get(row))));
    }
    return withNulls(vector, values);
  }

  Batch batch(List<DataType> types, List<? extends List<?>> columns, boolean coded) {
    Vector[] vectors = new Vector[types.size()];
    for (int i = 0; i < vectors.length; i++) {
      DataType type = types.get(i);
      List<?> values = columns.get(i);
      List<?> entries =
          Stream.concat(Stream.of(rubbish.value(type)), values.stream().filter(Objects::nonNull))
              .toList();
      vectors[i] =
          coded && type.layout() == Layout.BYTES
              ? codes(vector(type, entries), values)
              : vector(type, values);
    }
    return Batch.of(columns.getFirst().size(), vectors);
  }

  Evaluator compile(Expr expr) {
    return compiler.compile(expr, memory);
  }

  List<@Nullable Object> evaluate(Expr expr, Batch batch) {
    Vector result = compile(expr).evaluate(batch);
    assertThat(result.size()).isEqualTo(batch.size());
    return values(result);
  }

  List<Integer> select(Expr predicate, Batch batch) {
    int[] rows = new int[batch.size()];
    return Arrays.stream(rows, 0, compiler.filter(predicate, memory).select(batch, rows))
        .boxed()
        .toList();
  }

  /// The outcome of each row on its own, so that one row's failure hides no other's value.
  List<@Nullable Object> rowByRow(Expr expr, Batch batch) {
    Evaluator evaluator = compile(expr);
    SelectedBatch single = new SelectedBatch(memory);
    return IntStream.range(0, batch.size())
        .<@Nullable Object>mapToObj(
            row ->
                outcome(
                    () ->
                        Values.get(
                            evaluator.evaluate(single.select(batch, new int[] {row}, 1)), 0)))
        .toList();
  }

  Batch rows(Batch batch, int[] rows) {
    return new SelectedBatch(memory).select(batch, rows, rows.length);
  }

  Expr fold(Expr expr) {
    return new KernelFolder(compiler, memory).fold(expr);
  }

  static List<@Nullable Object> values(Vector vector) {
    return IntStream.range(0, vector.size())
        .<@Nullable Object>mapToObj(row -> comparable(Values.get(vector, row)))
        .toList();
  }

  /// Frees every vector and evaluator so far.
  void clear() {
    memory.close();
    memory = pool.open();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    memory.close();
    assertThat(pool.used()).isZero();
    pool.close();
  }

  private static Vector withNulls(Vector vector, List<?> values) {
    for (int row = 0; row < values.size(); row++) {
      if (values.get(row) == null) {
        vector.setNull(row);
      }
    }
    return vector;
  }
}
