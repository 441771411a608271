package dev.isinglass.storage.array.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Values;
import java.time.LocalDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeAxisTest {
  @ParameterizedTest
  @CsvSource({
    "days since 1950-01-01 00:00:00 UTC, '', 1.5, 1950-01-02T12:00",
    "Hours Since 1800-1-1 0:0:0.0, gregorian, 1, 1800-01-01T01:00",
    "days since 1582-10-04, standard, 1, 1582-10-15T00:00",
    "days since 1582-10-04, proleptic_gregorian, 1, 1582-10-05T00:00",
    "days since 1900-02-29, julian, 0, 1900-03-13T00:00",
    "days since -4713-01-01 12:00, standard, 2440588, 1970-01-01T12:00",
    "seconds since 1992-10-8 15:15:42.5 -6:00, '', 0, 1992-10-08T21:15:42.500",
    "seconds since 1970-01-01 00:00:00 0:00, '', -0.0000014, 1969-12-31T23:59:59.999999",
    "ms since 2000-01-01T00:00Z, '', 1, 2000-01-01T00:00:00.001",
    "nanoseconds since 19700102, '', 1500, 1970-01-02T00:00:00.000002"
  })
  void readsSloppyEpochs(String units, String calendar, double count, LocalDateTime time) {
    long micros = TimeAxis.of(units, calendar).orElseThrow().micros(count);

    assertThat(Values.box(DataType.TIMESTAMP, micros)).isEqualTo(time);
  }

  @ParameterizedTest
  @CsvSource({
    "years since 2000-01-01, ''",
    "days since launch, ''",
    "days since 2001-02-29, ''",
    "days since 1582-10-10, standard",
    "days since 0000-01-01, standard",
    "days since 2000-01-01 00:00 EST, ''",
    "days since 2000-01-01, none"
  })
  void makesNoTimesOfWhatIsNotCertain(String units, String calendar) {
    assertThat(TimeAxis.of(units, calendar)).isEmpty();
  }
}
