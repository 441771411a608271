package dev.isinglass.exec.scalar;

import static dev.isinglass.column.DataType.BIGINT;
import static dev.isinglass.column.DataType.DATE;
import static dev.isinglass.column.DataType.DOUBLE;
import static dev.isinglass.column.DataType.TIMESTAMP;
import static dev.isinglass.column.DataType.TIMESTAMP_TZ_NANOS;
import static dev.isinglass.column.DataType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Casts;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.time.TimeFunctions;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// The kernels that work on bytes, or once for a run, agree with plain code over boxed values.
class InPlaceKernelsTest {
  private static final int ROWS = 1500;
  private static final List<ChronoUnit> STEPS =
      List.copyOf(EnumSet.range(ChronoUnit.MICROS, ChronoUnit.DAYS));
  private static final Expr TEXT = new Expr.Column(0, VARCHAR);
  private static final Expr TIME = new Expr.Column(0, TIMESTAMP);

  @RegisterExtension final Rig rig = new Rig();
  private final Samples samples = new Samples(3);
  private final SplittableRandom random = new SplittableRandom(3);

  @Test
  void valuesCastToText() {
    for (DataType type :
        Samples.TYPES.stream().filter(each -> !each.equals(DataType.NULL)).toList()) {
      checkCast(type, VARCHAR, many(() -> samples.value(type)));
    }
    checkCast(
        BIGINT, VARCHAR, many(() -> Math.powExact(10L, samples.below(19)) - samples.below(2)));
    checkCast(TIMESTAMP, VARCHAR, times());
    checkCast(DOUBLE, VARCHAR, many(this::decimal));
    checkCast(DOUBLE, VARCHAR, many(() -> Math.nextDown(decimal())));
  }

  @Test
  void textCastToValues() {
    checkCast(VARCHAR, DOUBLE, many(() -> samples.text("0123456789012345678901234.-", 18)));
    List<String> texts =
        times().stream()
            .map(time -> time.toString().replace("T", samples.oneOf(List.of("T", " "))))
            .map(text -> damaged(text + samples.oneOf(List.of("", "", "Z", "1", "+01"))))
            .toList();
    for (DataType type : List.of(DATE, TIMESTAMP, TIMESTAMP_TZ_NANOS)) {
      checkCast(VARCHAR, type, texts);
    }
  }

  @Test
  void timesReadByAFormat() {
    for (String format : List.of("YYYY-MM-DD HH24:MI:SS", "DDMMYYYY\"T\"HH24MI", "SS.MS MM/YYYY")) {
      List<String> texts =
          evaluate(call("to_char", TIME, Rig.text(format)), TIMESTAMP, times()).stream()
              .map(text -> damaged((String) text))
              .toList();
      Batch batch = rig.batch(List.of(VARCHAR), List.of(texts), false);
      // The lenient reader strips a leading blank, which no fixed layout has.
      Expr indented = Builtin.CONCATENATE.call(Rig.text(" ".repeat(9)), TEXT);
      for (String name : List.of("to_timestamp", "to_date")) {
        assertThat(rig.rowByRow(call(name, TEXT, Rig.text(format)), batch))
            .isEqualTo(rig.rowByRow(call(name, indented, Rig.text(format)), batch));
      }
    }
  }

  @Test
  void runsOfTimes() {
    List<LocalDateTime> times = times();
    for (String pair :
        List.of(
            "YYYY-MM-DD=uuuu-MM-dd",
            "Dy, FMDD Mon é HH12 AM=EEE, d MMM é hh a",
            "DDD HH24:MI=DDD HH:mm",
            "SS=ss",
            "SS.US=ss.SSSSSS")) {
      String[] formats = pair.split("=", -1);
      DateTimeFormatter plain = DateTimeFormatter.ofPattern(formats[1], Locale.ROOT);
      check(call("to_char", TIME, Rig.text(formats[0])), TIMESTAMP, times, plain::format);
    }
    check(
        TimeFunctions.EXTRACT.call(Rig.text("day"), TIME),
        TIMESTAMP,
        times,
        t -> (long) t.getDayOfMonth());
    check(
        TimeFunctions.EXTRACT.call(Rig.text("hour"), TIME),
        TIMESTAMP,
        times,
        t -> (long) t.getHour());
    check(
        TimeFunctions.EXTRACT.call(Rig.text("minute"), TIME),
        TIMESTAMP,
        times,
        t -> (long) t.getMinute());
    check(
        call("date_trunc", Rig.text("hour"), TIME),
        TIMESTAMP,
        times,
        time -> time.truncatedTo(ChronoUnit.HOURS));
    checkCast(TIMESTAMP, DATE, times);
  }

  @Test
  void textFunctions() {
    List<String> texts = many(() -> samples.text("aaZ//éÉßıȺⱥ€𐐀𐐨@[`{", 20));
    check(call("upper", TEXT), VARCHAR, texts, text -> mapped(text, Character::toUpperCase));
    check(call("lower", TEXT), VARCHAR, texts, text -> mapped(text, Character::toLowerCase));
    for (String sought : List.of("/", "aa", "é")) {
      Expr replace = call("replace", TEXT, Rig.text(sought), Rig.text("€a"));
      check(replace, VARCHAR, texts, text -> text.replace(sought, "€a"));
      for (int position : new int[] {1, 2, 4, -1, -3}) {
        check(
            call("split_part", TEXT, Rig.text(sought), Rig.integer(position)),
            VARCHAR,
            texts,
            text -> {
              String[] pieces = text.split(sought, -1);
              int index = position > 0 ? position - 1 : pieces.length + position;
              return index >= 0 && index < pieces.length ? pieces[index] : "";
            });
      }
    }
  }

  private void checkCast(DataType from, DataType to, List<?> values) {
    Expr cast = new Expr.Call(Builtin.TRY_CAST, List.of(new Expr.Column(0, from)), to);
    check(cast, from, values, value -> Casts.tryConvert(value, from, to));
  }

  private <T> void check(Expr expr, DataType type, List<T> values, Function<T, Object> plain) {
    List<Object> results = evaluate(expr, type, values);
    for (int row = 0; row < values.size(); row++) {
      assertThat(results.get(row))
          .as("%s of %s", expr, values.get(row))
          .isEqualTo(plain.apply(values.get(row)));
    }
  }

  private List<Object> evaluate(Expr expr, DataType type, List<?> values) {
    return rig.evaluate(expr, rig.batch(List.of(type), List.of(values), false));
  }

  /// Steps of every size, forwards and back, from both sides of 1970.
  private List<LocalDateTime> times() {
    return Stream.iterate(
            LocalDateTime.of(1969, 12, 31, 23, 59, 59),
            time ->
                samples.below(30) == 0
                    ? LocalDateTime.of(1 + samples.below(3000), 2, 28, 23, 59)
                    : time.plus(samples.below(70) - 20, samples.oneOf(STEPS)))
        .limit(ROWS)
        .toList();
  }

  private double decimal() {
    long digits = random.nextLong() % Math.powExact(10L, samples.below(18));
    return Double.parseDouble(digits + "e" + (samples.below(24) - 19));
  }

  private String damaged(String text) {
    StringBuilder result = new StringBuilder(text);
    int at = samples.below(text.length());
    switch (samples.below(6)) {
      case 0 -> result.setLength(at);
      case 1, 2 -> result.setCharAt(at, "02369/: -Té".charAt(samples.below(11)));
      default -> {}
    }
    return result.toString();
  }

  private static String mapped(String text, IntUnaryOperator change) {
    int[] codes = text.codePoints().map(change).toArray();
    return new String(codes, 0, codes.length);
  }

  private static Expr call(String name, Expr... args) {
    return Rig.function(name).call(List.of(args));
  }

  private static <T> List<T> many(Supplier<T> value) {
    return Stream.generate(value).limit(ROWS).toList();
  }
}
