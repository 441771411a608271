package dev.isinglass.view;

import dev.isinglass.column.DataType;
import dev.isinglass.plan.Plan;
import dev.isinglass.plan.physical.ResultMetadata;
import dev.isinglass.storage.Table;
import dev.isinglass.view.store.Published;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredView;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A table or view of the schema `public`: what is known of it without opening any file.
///
/// @param columnComments by the columns' names
/// @param definition a view's query
/// @param refreshed when a materialized view's rows were made, in ISO 8601
public record Relation(
    String name,
    Form form,
    @Nullable String comment,
    Map<String, String> columnComments,
    @Nullable String definition,
    List<String> clusterBy,
    @Nullable String refreshed) {
  public enum Form {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW
  }

  /// One of the columns that `*` stands for.
  ///
  /// @param metadata such as `units`
  public record Column(String name, DataType type, Map<String, String> metadata) {
    static List<Column> of(Table table) {
      return table.visibleColumns().stream()
          .map(
              at ->
                  new Column(
                      table.schema().name(at), table.schema().type(at), table.notes(at).metadata()))
          .toList();
    }

    static List<Column> of(Plan plan) {
      List<Map<String, String>> metadata = ResultMetadata.of(plan.root());
      return IntStream.range(0, metadata.size())
          .mapToObj(
              at -> new Column(plan.schema().name(at), plan.schema().type(at), metadata.get(at)))
          .toList();
    }
  }

  /// @param name as the table or view spells it
  static Relation of(String name, Published published) {
    Published.Comments comments = published.comments(name);
    StoredView view = published.view(name).orElse(null);
    StoredCopy copy = view == null ? null : view.copy();
    return new Relation(
        name,
        view == null ? Form.TABLE : copy == null ? Form.VIEW : Form.MATERIALIZED_VIEW,
        comments.whole(),
        comments.columns(),
        view == null ? null : view.query(),
        copy == null ? List.of() : copy.clusterBy(),
        copy == null ? null : copy.refreshed());
  }
}
