package dev.isinglass.storage.csv;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What the start of a file says about its layout.
///
/// @param offset where in the text the header, or else the first row, starts
/// @param line that row's number
/// @param titleLine where the titles above that row start; 0 if none were found
/// @param unitsLine the last row of units under the header; 0 if none were found
/// @param mayRepeat whether a later row that equals the header cannot be data
/// @param valueColumns those whose first rows hold values and no words
record Preamble(
    Dialect dialect,
    long offset,
    long line,
    boolean hasHeader,
    boolean isHeaderCertain,
    long titleLine,
    long unitsLine,
    boolean mayRepeat,
    BitSet valueColumns) {
  private static final int SAMPLE_BYTES = 256 << 10;
  /// Of those that fit equally well, the first is taken: 1,5;2,5 has two cells.
  private static final List<String> DELIMITERS = List.of("\t", ";", ",", "|");
  private static final Pattern EXCEL_HINT =
      Pattern.compile("(?i)\"?sep=([\\p{Punct}\t ])\"?\\1*[\r\n]");

  /// @param tabs whether the file's name says that it is cut by tabs
  static Preamble read(InputStream source, CsvOptions options, boolean tabs) throws IOException {
    InputStream in = new BufferedInputStream(source);
    long skipped = options.skip() == null ? 0 : options.skip();
    long offset = skipLines(in, skipped);
    byte[] text = wholeLines(in);
    String delimiter = options.delimiter();
    Matcher hint =
        EXCEL_HINT.matcher(
            new String(text, 0, Math.min(text.length, 256), StandardCharsets.ISO_8859_1));
    if (hint.lookingAt() && !options.isSpecial(hint.group(1))) {
      delimiter = delimiter == null ? hint.group(1) : delimiter;
      int length = lengthOfLines(text, 1);
      text = Arrays.copyOfRange(text, length, text.length);
      offset += length;
      skipped++;
    }
    Sample sample =
        delimiter == null
            ? bestSample(text, skipped + 1, options, tabs)
            : new Sample(text, skipped + 1, new Dialect(delimiter, false, options));
    long line = Math.max(sample.firstLine(), skipped + 1);
    return new Preamble(
        sample.dialect(),
        offset + lengthOfLines(text, line - skipped - 1),
        line,
        sample.hasHeader(),
        sample.isHeaderCertain(),
        sample.firstLineOfTitles(),
        sample.lastLineOfUnits(),
        sample.hasClearHeader(),
        sample.valueColumns());
  }

  Preamble withPadding() {
    return new Preamble(
        dialect.withPadding(),
        offset,
        line,
        hasHeader,
        isHeaderCertain,
        titleLine,
        unitsLine,
        mayRepeat,
        valueColumns);
  }

  private static Sample bestSample(byte[] text, long line, CsvOptions options, boolean tabs) {
    Map<String, Sample> samples = new LinkedHashMap<>();
    for (String delimiter : DELIMITERS) {
      if (!options.isSpecial(delimiter)) {
        samples.put(delimiter, new Sample(text, line, new Dialect(delimiter, false, options)));
      }
    }
    Sample byTabs = Objects.requireNonNull(samples.get("\t"));
    Sample byCommas = samples.getOrDefault(",", byTabs);
    if (tabs && byTabs.score() > 0) {
      return byTabs;
    }
    Sample best = tabs ? byTabs : byCommas;
    long bestScore = 0;
    for (Sample sample : samples.values()) {
      if (sample.score() > bestScore) {
        best = sample;
        bestScore = sample.score();
      }
    }
    return best.equals(byCommas) && best.splitsDecimalCommas()
        ? samples.getOrDefault(";", byTabs)
        : best;
  }

  private static byte[] wholeLines(InputStream in) throws IOException {
    byte[] text = in.readNBytes(SAMPLE_BYTES);
    int end = text.length;
    while (text.length == SAMPLE_BYTES
        && end > 0
        && text[end - 1] != '\n'
        && text[end - 1] != '\r') {
      end--;
    }
    return end == 0 ? text : Arrays.copyOf(text, end);
  }

  private static int lengthOfLines(byte[] text, long lines) throws IOException {
    return (int) skipLines(new ByteArrayInputStream(text), lines);
  }

  /// Returns the number of bytes skipped.
  private static long skipLines(InputStream in, long lines) throws IOException {
    long bytes = 0;
    for (long left = lines; left > 0; bytes++) {
      int next = in.read();
      if (next < 0) {
        break;
      }
      if (next == '\r') {
        in.mark(1);
        left -= in.read() == '\n' ? 0 : 1;
        in.reset();
      }
      left -= next == '\n' ? 1 : 0;
    }
    return bytes;
  }
}
