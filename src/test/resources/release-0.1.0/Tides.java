import static dev.isinglass.sdk.SqlType.BOOLEAN;
import static dev.isinglass.sdk.SqlType.DOUBLE;
import static dev.isinglass.sdk.SqlType.VARCHAR;

import dev.isinglass.sdk.Expr;
import dev.isinglass.sdk.Implication;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
import java.util.List;
import java.util.Optional;

/** The source of tides.jar, which is never rebuilt. It has each kind of hook. */
public final class Tides implements Plugin {
  @Override
  public String name() {
    return "tides";
  }

  @Override
  public String version() {
    return "1.0";
  }

  @Override
  public List<ScalarFunction> functions() {
    Interval datum = Interval.point(2.0);
    return List.of(
        ScalarFunction.named("above_datum")
            .args(DOUBLE)
            .returns(DOUBLE)
            .bounds(args -> Optional.of(args.get(0).add(datum)))
            .propagate((output, args) -> Optional.of(List.of(output.subtract(datum))))
            .ofDouble(level -> level + 2),
        ScalarFunction.named("centimetres")
            .args(DOUBLE)
            .returns(DOUBLE)
            .increasing()
            .ofDouble(level -> level * 100),
        ScalarFunction.named("floods")
            .args(DOUBLE)
            .returns(BOOLEAN)
            .implies(args -> Implication.exact(args.get(0).greaterThan(Expr.literal(5.0))))
            .ofDoublePredicate(level -> level > 5),
        ScalarFunction.named("gauge_label")
            .args(VARCHAR)
            .returns(VARCHAR)
            .ofRow(row -> "gauge " + row.get(0)),
        ScalarFunction.named("half_tide")
            .args(DOUBLE)
            .returns(DOUBLE)
            .ofBatch(
                (args, result, from, to) -> {
                  for (int row = from; row < to; row++) {
                    result.setDouble(row, args.get(0).getDouble(row) / 2);
                  }
                }));
  }
}
