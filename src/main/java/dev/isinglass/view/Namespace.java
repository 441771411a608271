package dev.isinglass.view;

import com.google.common.base.Suppliers;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.SqlText;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.report.Warning;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.Waiting;
import dev.isinglass.view.store.Published;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/// All that one query can name: views, the tables of the data folder, and [StateTable]s. The
/// materialized views keep their versions until this is closed.
public final class Namespace implements Tables, AutoCloseable {
  private final Views views;
  private final Published published;
  private final Tables data;
  private final Waiting waiting;
  private final AtomicBoolean leased;
  private final Map<String, Table> opened = new ConcurrentHashMap<>();
  private final Map<String, List<Relation.Column>> columns = new ConcurrentHashMap<>();
  private final Set<Table> tablesUsed = new CopyOnWriteArraySet<>();
  private final Set<StoredView> viewsUsed = new CopyOnWriteArraySet<>();

  /// @param leased whether a lease on `published` comes with it
  Namespace(Views views, Published published, Tables data, Waiting waiting, boolean leased) {
    this.views = views;
    this.published = published;
    this.data = data;
    this.waiting = waiting;
    this.leased = new AtomicBoolean(leased);
  }

  /// Of the tables and views of the schema `public`, sorted. A view hides a table of its name.
  @Override
  public List<String> names() {
    return Stream.concat(
            data.names().stream().filter(name -> published.view(name).isEmpty()),
            published.views().stream().map(StoredView::name))
        .sorted()
        .toList();
  }

  @Override
  public Optional<ViewText> view(String name) {
    Optional<StoredView> plain = published.view(name).filter(view -> view.copy() == null);
    plain.ifPresent(viewsUsed::add);
    return plain.map(view -> new ViewText(view.name(), view.query()));
  }

  @Override
  public Optional<Table> find(String name) {
    StateTable state = views.stateTable(name);
    StoredView view = published.view(name).orElse(null);
    Optional<Table> table;
    if (state != null) {
      table = Optional.of(opened.computeIfAbsent(state.name(), _ -> new StateRows(state, this)));
    } else if (view != null) {
      table =
          Optional.ofNullable(view.copy())
              .map(copy -> opened.computeIfAbsent(view.name(), _ -> open(view, copy)));
    } else {
      table = data.find(name);
    }
    table.ifPresent(tablesUsed::add);
    return table;
  }

  @Override
  public Table read(String format, List<String> globs, Map<String, String> options) {
    Table table = data.read(format, globs, options);
    tablesUsed.add(table);
    return table;
  }

  @Override
  public Map<String, String> columnComments(String name) {
    return relation(name).map(Relation::columnComments).orElse(Map.of());
  }

  /// The tables and views of the schema `public`, by name. This opens none of them.
  public List<Relation> relations() {
    return names().stream().map(name -> Relation.of(name, published)).toList();
  }

  /// Matches without regard to case, an exact match first.
  public Optional<Relation> relation(String name) {
    return Names.matching(name, names(), known -> known).stream()
        .findFirst()
        .map(known -> Relation.of(known, published));
  }

  /// The columns of a table or view, found without reading all the files of a large table. One that
  /// cannot be read has none, and does not fail a query that lists them all.
  public List<Relation.Column> columns(String name) {
    return columns.computeIfAbsent(
        name,
        _ -> {
          try {
            return outline(name);
          } catch (IsinglassException failure) {
            if (Views.isInterruption(failure)) {
              throw failure;
            }
            return List.of();
          }
        });
  }

  /// The size of the files of a table or a materialized view. Empty if it cannot be read, or is
  /// large and has not been indexed yet.
  public OptionalLong bytes(String name) {
    try {
      return with(published, views.catalog().outlines(waiting)).find(name).stream()
          .filter(table -> table.name().equals(name))
          .mapToLong(table -> table.size().bytes())
          .findFirst();
    } catch (IsinglassException failure) {
      if (Views.isInterruption(failure)) {
        throw failure;
      }
      return OptionalLong.empty();
    }
  }

  /// The functions that were defined in SQL.
  public List<SqlBodiedFunction> sqlFunctions() {
    try (Functions functions = views.plugins().lease()) {
      return functions.sqlBodied();
    }
  }

  @Override
  public void close() {
    if (leased.getAndSet(false)) {
      views.store().release(published);
    }
  }

  /// As [#columns], but it throws why they cannot be had.
  List<Relation.Column> outline(String name) {
    Namespace outlines = with(published, views.catalog().outlines(waiting));
    if (outlines.view(name).isEmpty()) {
      return outlines.find(name).map(Relation.Column::of).orElse(List.of());
    }
    try (Functions functions = views.plugins().lease()) {
      return Relation.Column.of(views.outliner().plan(selectAll(name), outlines, functions));
    } catch (IsinglassException failure) {
      throw withoutPosition(failure);
    }
  }

  /// Other views or tables, for as long as this is open.
  Namespace with(Published draft, Tables tables) {
    return new Namespace(views, draft, tables, waiting, false);
  }

  Published published() {
    return published;
  }

  Set<Table> tablesUsed() {
    return tablesUsed;
  }

  Set<StoredView> viewsUsed() {
    return viewsUsed;
  }

  /// Why a materialized view may differ from what its query gives now; empty if it does not.
  Optional<String> staleness(StoredView view) {
    return Lineage.staleness(views, this, view, waiting);
  }

  static String selectAll(String name) {
    return "SELECT * FROM \"" + name.replace("\"", "\"\"") + '"';
  }

  /// For a failure in a text that the user did not send.
  static IsinglassException withoutPosition(IsinglassException failure) {
    return new IsinglassException(failure.code(), failure.detail(), failure.getCause());
  }

  private Table open(StoredView view, StoredCopy copy) {
    return views
        .copies()
        .table(view.name(), copy, Suppliers.memoize(() -> warnings(view)), waiting);
  }

  private List<Warning> warnings(StoredView view) {
    return staleness(view).stream()
        .map(
            why ->
                new Warning(
                    Warning.Code.STALE_VIEW,
                    "The materialized view %s may be out of date: %s. Run REFRESH MATERIALIZED VIEW %s"
                        .formatted(view.name(), why, SqlText.identifier(view.name()))))
        .toList();
  }
}
