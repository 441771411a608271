package dev.isinglass.view.copy;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.report.FileBoxes;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.ScanFilter;
import dev.isinglass.storage.ScanPlan;
import dev.isinglass.storage.Statistics;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.storage.TableReader;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/// A table that is another in all that a subclass does not change.
abstract class ForwardingTable implements Table {
  private final Table table;

  ForwardingTable(Table table) {
    this.table = table;
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public TableKey key() {
    return table.key();
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public ColumnNotes notes(int column) {
    return table.notes(column);
  }

  @Override
  public Size size() {
    return table.size();
  }

  @Override
  public Home home() {
    return table.home();
  }

  @Override
  public Stream<FileVersion> files() {
    return table.files();
  }

  @Override
  public String digest() {
    return table.digest();
  }

  @Override
  public Instant listed() {
    return table.listed();
  }

  @Override
  public ScanPlan plan(List<Integer> columns, ScanFilter predicate) {
    return table.plan(columns, predicate);
  }

  @Override
  public List<Statistics> sample(int most) {
    return table.sample(most);
  }

  @Override
  public List<SkippedFile> skipped() {
    return table.skipped();
  }

  @Override
  public List<Warning> warnings() {
    return table.warnings();
  }

  @Override
  public Optional<FileBoxes> boxes(BitSet read) {
    return table.boxes(read);
  }

  @Override
  public OptionalLong distinctValues(int column) {
    return table.distinctValues(column);
  }

  @Override
  public TableReader reader(List<Integer> columns, Memory memory) {
    return table.reader(columns, memory);
  }

  @Override
  public int requestsAtOnce() {
    return table.requestsAtOnce();
  }

  @Override
  public String toString() {
    return name();
  }
}
