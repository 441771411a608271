package dev.isinglass.view;

import static dev.isinglass.view.StateTable.row;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.plugin.SqlBodiedFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The standard's tables that describe the schema `public`. Comments have DuckDB's column names.
final class InformationSchema {
  private static final String CATALOG = "isinglass";
  private static final String PUBLIC = "public";
  private static final String OWN = "information_schema";

  static final List<StateTable> TABLES =
      List.of(
          StateTable.ofRows(
              OWN + ".schemata",
              columns("catalog_name schema_name schema_owner"),
              _ -> List.of(row(CATALOG, OWN, CATALOG), row(CATALOG, PUBLIC, CATALOG))),
          StateTable.ofRows(
              OWN + ".tables",
              columns(
                  "table_catalog table_schema table_name table_type is_insertable_into table_comment"),
              names -> names.relations().stream().map(InformationSchema::table).toList()),
          new StateTable(
              OWN + ".columns",
              columns(
                  "table_catalog table_schema table_name column_name #ordinal_position column_default is_nullable data_type"
                      + " #character_maximum_length #numeric_precision #numeric_scale #datetime_precision column_comment units"),
              names ->
                  names.relations().stream()
                      .map(
                          table ->
                              new StateTable.Part(
                                  Map.of("table_schema", PUBLIC, "table_name", table.name()),
                                  () -> columnRows(names, table)))
                      .toList()),
          StateTable.ofRows(
              OWN + ".views",
              columns("table_catalog table_schema table_name view_definition is_updatable"),
              names ->
                  names.relations().stream()
                      .filter(table -> table.form() != Relation.Form.TABLE)
                      .map(view -> row(CATALOG, PUBLIC, view.name(), view.definition(), "NO"))
                      .toList()),
          StateTable.ofRows(
              OWN + ".routines",
              columns(
                  "routine_catalog routine_schema routine_name routine_type data_type routine_body routine_definition routine_comment"),
              names -> names.sqlFunctions().stream().map(InformationSchema::routine).toList()));

  private InformationSchema() {}

  /// Those marked `#` are integers, and the others text.
  private static Schema columns(String names) {
    return new Schema(
        Stream.of(names.split(" "))
            .map(
                name ->
                    name.startsWith("#")
                        ? new Field(name.substring(1), DataType.INTEGER)
                        : new Field(name, DataType.VARCHAR))
            .toList());
  }

  private static List<@Nullable Object> table(Relation table) {
    String type =
        switch (table.form()) {
          case TABLE -> "BASE TABLE";
          case VIEW -> "VIEW";
          case MATERIALIZED_VIEW -> "MATERIALIZED VIEW";
        };
    return row(CATALOG, PUBLIC, table.name(), type, "NO", table.comment());
  }

  private static List<List<@Nullable Object>> columnRows(Namespace names, Relation table) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Relation.Column column : names.columns(table.name())) {
      DataType type = column.type();
      boolean decimal = type.kind() == Kind.DECIMAL;
      rows.add(
          row(
              CATALOG,
              PUBLIC,
              table.name(),
              column.name(),
              rows.size() + 1L,
              null,
              "YES",
              type.toString(),
              null,
              decimal ? (Object) (long) type.precision() : null,
              decimal ? (Object) (long) type.scale() : null,
              decimal || type.precision() == 0 ? null : (Object) (long) type.precision(),
              table.columnComments().get(column.name()),
              column.metadata().get("units")));
    }
    return rows;
  }

  private static List<@Nullable Object> routine(SqlBodiedFunction function) {
    String comment = function.description().isEmpty() ? null : function.description();
    return row(
        CATALOG,
        PUBLIC,
        function.name(),
        "FUNCTION",
        function.returnType(),
        "SQL",
        function.body(),
        comment);
  }
}
