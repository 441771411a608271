package dev.isinglass.storage.csv;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.learned.Summary;
import dev.isinglass.storage.learned.TextBounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Everything that the first pass finds out about one column.
final class ColumnProfile {
  private final String name;
  private final @Nullable DataType declared;
  private final NullMarkers nulls;
  private final CellReader reader;
  private final TextBounds text = new TextBounds();
  private final List<Summary> textBlocks = new ArrayList<>();
  private Candidate[] candidates;
  private long textNulls;
  private boolean hasValues;
  private boolean hasText;
  private boolean hasEmptyString;
  private @Nullable String firstDoubt;

  /// @param declared the type that the user gave it
  ColumnProfile(String name, @Nullable DataType declared, CsvOptions options, CellReader reader) {
    this.name = name;
    this.declared = declared == null && options.allText() ? DataType.VARCHAR : declared;
    this.nulls = options.nulls();
    this.reader = reader;
    this.candidates =
        Arrays.stream(Notation.values())
            .filter(notation -> isAllowed(notation, options))
            .map(Candidate::new)
            .toArray(Candidate[]::new);
  }

  String name() {
    return name;
  }

  boolean isDeclared() {
    return declared != null;
  }

  /// Whether any cell is more than a gap.
  boolean hasText() {
    return hasText;
  }

  boolean hasNumbers() {
    return candidates().stream().anyMatch(candidate -> candidate.notation.isNumber());
  }

  /// The notations that fit every cell, in their declared order.
  List<Candidate> candidates() {
    return Arrays.stream(candidates)
        .filter(candidate -> declared != null || (hasValues && !candidate.keepsZeros()))
        .toList();
  }

  /// The first cell that two notations read differently, with its line.
  @Nullable String firstDoubt() {
    return firstDoubt;
  }

  void add(CsvCell cell, long line) {
    if (nulls.isMissingText(cell)) {
      textNulls++;
      return;
    }
    hasText = true;
    hasEmptyString |= cell.isEmpty();
    text.add(cell.bytes, cell.from, cell.to);
    if (candidates.length == 0 || nulls.isMissingValue(cell.strip())) {
      return;
    }
    hasValues = true;
    // Most cells read the same in related notations, and are parsed only for the first.
    Notation parsed = Notation.TEXT;
    double value = 0;
    for (Candidate candidate : candidates) {
      Notation notation = candidate.notation;
      double before = value;
      boolean related =
          notation.isNumber() ? parsed.isNumber() : notation.isDate() && parsed.isDate();
      boolean same =
          related && (notation.isNumber() ? reader.numbers.isUnmarked() : isUnordered(notation));
      if (!same && !parse(cell, notation)) {
        reject(candidate, cell, line);
        parsed = Notation.TEXT;
        continue;
      }
      parsed = notation;
      if (notation.isNumber()) {
        value = same ? value : reader.numbers.toDouble();
        if (nulls.isMissingNumber(reader.numbers)) {
          candidate.addMissing(reader.numbers);
        } else {
          candidate.add(reader.numbers, value);
        }
      } else if (notation == Notation.TRUTH) {
        candidate.add(cell.truth(true));
      } else {
        value = (double) reader.dates.seconds;
        candidate.add(reader.dates);
      }
      if (related && !same && before != value && firstDoubt == null) {
        firstDoubt = cell.shown() + " on line " + line;
      }
    }
  }

  void endBlock() {
    textBlocks.add(text.take(Kind.VARCHAR, textNulls));
    textNulls = 0;
    for (Candidate candidate : candidates) {
      candidate.endBlock();
    }
  }

  /// @param chosen one of the [#candidates]; null for none
  CsvColumn finish(@Nullable Candidate chosen) {
    DataType found = chosen == null ? DataType.VARCHAR : chosen.type();
    DataType type =
        declared != null ? declared : hasValues || hasEmptyString ? found : DataType.NULL;
    if (chosen == null || type.kind() == Kind.VARCHAR) {
      return new CsvColumn(new Field(name, type), Notation.TEXT, List.of(), textBlocks);
    }
    List<Summary> blocks = new ArrayList<>();
    for (Summary all : textBlocks) {
      blocks.add(chosen.summary(blocks.size(), all.values() + all.nulls(), type));
    }
    return new CsvColumn(new Field(name, type), chosen.notation, blocks, textBlocks);
  }

  private boolean isUnordered(Notation notation) {
    return notation != Notation.YEAR_FIRST && !reader.dates.reliedOnOrder;
  }

  private boolean isAllowed(Notation notation, CsvOptions options) {
    if (notation == Notation.TEXT || (declared != null && !notation.canGive(declared.kind()))) {
      return false;
    }
    if (notation.isNumber()) {
      return options.decimal() == null || options.decimal() == notation;
    }
    return !notation.isDate()
        || (options.dateOrder() == null
            ? notation != Notation.YEAR_FIRST
            : options.dateOrder() == notation);
  }

  private boolean parse(CsvCell cell, Notation notation) {
    boolean parsed;
    if (notation == Notation.TRUTH) {
      parsed = cell.truth(declared != null) >= 0;
    } else if (notation.isNumber()) {
      parsed = reader.numbers.parse(cell, notation) && (declared != null || !reader.numbers.isCode);
    } else {
      parsed = reader.dates.parse(cell, notation);
    }
    return parsed
        && (declared == null
            || (notation.isNumber() && nulls.isMissingNumber(reader.numbers))
            || reader.fits(declared));
  }

  private void reject(Candidate candidate, CsvCell cell, long line) {
    candidates =
        Arrays.stream(candidates)
            .filter(other -> !other.equals(candidate))
            .toArray(Candidate[]::new);
    if (candidates.length == 0 && declared != null) {
      throw new MalformedFileException(
          "%s on line %d is no %s, the type given for column %s"
              .formatted(cell.shown(), line, declared, name));
    }
  }
}
