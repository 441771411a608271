package dev.isinglass.exec.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.expr.number.RoundingFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Every function, on every mix of types that it takes, gives a row the same outcome however the
/// row arrives: alone or in a batch, plain or as a code, as a value or in a filter.
class ConsistencyTest {
  private static final int ROWS = 24;
  private static final List<Builtin> COMPARISONS =
      Stream.of(Builtin.values()).filter(Builtin::isComparison).toList();
  private static final List<DataType> COMMON =
      List.of(
          DataType.VARCHAR, DataType.VARCHAR, DataType.BIGINT, DataType.INTEGER, DataType.BOOLEAN);
  private static final Set<DeclaredCallee> WITHOUT_A_FIXED_RESULT =
      Set.of(Builtin.CAST, Builtin.TRY_CAST, Rig.function("random"));

  @RegisterExtension final Rig rig = new Rig();
  private final Samples samples = new Samples(7);

  @Test
  void everyFunction() {
    for (DeclaredCallee function : FunctionCatalog.functions()) {
      int checked = 0;
      int wanted = function instanceof Builtin || RoundingFunctions.ALL.contains(function) ? 60 : 8;
      for (int attempt = 0;
          attempt < 4000 && checked < wanted && !WITHOUT_A_FIXED_RESULT.contains(function);
          attempt++) {
        List<DataType> types = new ArrayList<>(List.of(DataType.INTEGER));
        Expr call = callOrNull(function, arguments(function, types));
        if (call != null) {
          check(call, types);
          checked++;
        }
      }
      assertThat(checked > 0 || WITHOUT_A_FIXED_RESULT.contains(function))
          .as("%s was reached", function)
          .isTrue();
    }
  }

  @Test
  void nestedPredicates() {
    List<DataType> types =
        List.of(
            DataType.INTEGER,
            DataType.BIGINT,
            DataType.REAL,
            DataType.DOUBLE,
            DataType.VARCHAR,
            DataType.decimal(5, 2));
    for (int round = 0; round < 600; round++) {
      check(predicate(types, 3), types);
    }
  }

  private Expr predicate(List<DataType> types, int depth) {
    Expr column = samples.oneOf(Exprs.columnsOf(types));
    Supplier<Expr> literal = () -> Rig.literal(samples.valueOrNull(column.type()), column.type());
    Supplier<Expr> inner = () -> predicate(types, depth - 1);
    Supplier<Expr> bound = () -> samples.oneOf(COMPARISONS).call(column, literal.get());
    return switch (samples.below(depth == 0 ? 5 : 11)) {
      case 0, 1 -> bound.get();
      case 2 -> Builtin.AND.call(bound.get(), bound.get());
      case 3 ->
          samples
              .oneOf(List.of(Builtin.IN, Builtin.BETWEEN))
              .call(column, literal.get(), literal.get());
      case 4 -> Builtin.LESS.call(Coercion.cast(column, DataType.TINYINT), Rig.integer(2));
      case 5, 6 -> Builtin.AND.call(inner.get(), inner.get(), inner.get());
      case 7, 8 -> Builtin.OR.call(inner.get(), inner.get());
      case 9 -> Builtin.CASE.call(inner.get(), inner.get(), inner.get());
      default ->
          samples
              .oneOf(
                  List.of(
                      Builtin.NOT, Builtin.IS_NULL, Builtin.IS_TRUE, Builtin.IS_FALSE, Builtin.TRY))
              .call(inner.get());
    };
  }

  private List<Expr> arguments(DeclaredCallee function, List<DataType> types) {
    List<Expr> args = new ArrayList<>();
    if (function == TimeFunctions.EXTRACT
        || function == TimeFunctions.DATE_TRUNC
        || function == TimeFunctions.AGE_PART) {
      args.add(Rig.text(samples.oneOf(List.of(TimeField.values())).sqlName()));
    }
    if (function == Builtin.SLICE || function.key().startsWith("array_")) {
      types.add(DataType.list(DataType.INTEGER));
      args.add(new Expr.Column(1, types.getLast()));
    }
    if (function == Builtin.FIELD) {
      types.add(
          DataType.struct(
              List.of(new Field("a", DataType.DATE), new Field("b", DataType.VARCHAR))));
      return List.of(new Expr.Column(1, types.getLast()), Rig.integer(samples.below(2)));
    }
    for (int count = function.key().equals("make_timestamp") ? 6 : samples.below(5);
        count > 0;
        count--) {
      DataType type = samples.oneOf(samples.below(3) == 0 ? COMMON : Samples.TYPES);
      types.add(function.key().equals("make_timestamp") ? DataType.INTEGER : type);
      args.add(
          samples.below(4) == 0
              ? Rig.literal(samples.valueOrNull(type), type)
              : new Expr.Column(types.size() - 1, types.getLast()));
    }
    return args;
  }

  private static @Nullable Expr callOrNull(DeclaredCallee function, List<Expr> args) {
    try {
      return function.call(args);
    } catch (IsinglassException refused) {
      assertThat(refused.code()).isEqualTo(ErrorCode.VALIDATION);
      return null;
    }
  }

  private void check(Expr expr, List<DataType> types) {
    String sql = SqlText.of(expr, index -> "c" + index) + " on " + types;
    List<List<@Nullable Object>> columns =
        types.stream().map(type -> samples.column(type, ROWS)).toList();
    List<@Nullable Object> alone = rig.rowByRow(expr, rig.batch(types, columns, false));
    int[] good =
        IntStream.range(0, ROWS).filter(row -> !(alone.get(row) instanceof ErrorCode)).toArray();
    List<@Nullable Object> expected =
        IntStream.of(good).<@Nullable Object>mapToObj(alone::get).toList();
    assertThat(good.length == ROWS || Traits.canFail(expr)).as("%s may fail", sql).isTrue();
    for (boolean coded : new boolean[] {false, true}) {
      Batch all = rig.batch(types, columns, coded);
      Batch batch = rig.rows(all, good);
      assertThat(rig.evaluate(expr, batch)).as(sql).isEqualTo(expected);
      if (good.length < ROWS) {
        assertThatThrownBy(() -> rig.evaluate(expr, all), "%s", sql)
            .isInstanceOf(IsinglassException.class);
      }
      if (expr.type().kind() == Kind.BOOLEAN) {
        assertThat(rig.select(expr, batch))
            .as(sql)
            .isEqualTo(
                IntStream.range(0, good.length)
                    .filter(row -> Boolean.TRUE.equals(expected.get(row)))
                    .boxed()
                    .toList());
      }
    }
    rig.clear();
  }
}
