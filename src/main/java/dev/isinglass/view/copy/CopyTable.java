package dev.isinglass.view.copy;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.report.Warning;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import dev.isinglass.view.store.StoredCopy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// The files of a materialized view, under its name and with its columns.
final class CopyTable extends ForwardingTable {
  private final String name;
  private final List<StoredCopy.Column> columns;
  private final Schema schema;
  private final Supplier<List<Warning>> warnings;

  CopyTable(String name, StoredCopy copy, Table files, Supplier<List<Warning>> warnings) {
    super(files);
    this.name = name;
    this.columns = copy.columns();
    this.warnings = warnings;
    List<Field> fields = new ArrayList<>(files.schema().fields());
    for (int column = 0; column < columns.size(); column++) {
      fields.set(column, new Field(columns.get(column).name(), fields.get(column).type()));
    }
    this.schema = new Schema(fields);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public TableKey key() {
    return new TableKey(name, List.of(), Map.of());
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public ColumnNotes notes(int column) {
    return column < columns.size()
        ? ColumnNotes.of(columns.get(column).metadata())
        : ColumnNotes.HIDDEN;
  }

  @Override
  public Home home() {
    return Home.STATE_FOLDER;
  }

  @Override
  public List<Warning> warnings() {
    return warnings.get();
  }
}
