package dev.isinglass.expr.function;

import dev.isinglass.expr.Expr;
import dev.isinglass.expr.SqlText;
import dev.isinglass.expr.ValueText;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The boxed arguments of one row.
public final class RowArguments {
  private final @Nullable Object[] values;

  public RowArguments(int count) {
    values = new Object[count];
  }

  public int count() {
    return values.length;
  }

  public void set(int index, @Nullable Object value) {
    values[index] = value;
  }

  /// Null if the argument is NULL or was left out.
  public @Nullable Object orNull(int index) {
    return index < values.length ? values[index] : null;
  }

  public Object get(int index) {
    return Objects.requireNonNull(values[index]);
  }

  public long integer(int index) {
    return (Long) get(index);
  }

  public long integer(int index, long absent) {
    return index < values.length ? integer(index) : absent;
  }

  public double real(int index) {
    return (Double) get(index);
  }

  /// An integer or a decimal.
  public BigDecimal decimal(int index) {
    return get(index) instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) get(index);
  }

  public String text(int index) {
    return (String) get(index);
  }

  public String text(int index, String absent) {
    return index < values.length ? text(index) : absent;
  }

  /// A binary string, or the UTF-8 of text.
  public byte[] bytes(int index) {
    return get(index) instanceof String text
        ? text.getBytes(StandardCharsets.UTF_8)
        : (byte[]) get(index);
  }

  /// The call with these values, for a message.
  public String describe(Expr.Call call) {
    List<Expr> literals =
        IntStream.range(0, values.length)
            .<Expr>mapToObj(i -> new Expr.Literal(values[i], call.args().get(i).type()))
            .toList();
    return ValueText.abbreviate(SqlText.of(call.withArgs(literals), List.of()));
  }

  public List<?> items(int index) {
    return (List<?>) get(index);
  }
}
