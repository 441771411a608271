package dev.isinglass.view;

import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.PluginRegistry;
import dev.isinglass.report.BuildReport;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.Waiting;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.catalog.TableInfo;
import dev.isinglass.view.copy.BuildProgress;
import dev.isinglass.view.copy.CopyFiles;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredView;
import dev.isinglass.view.store.ViewStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The views and comments of one engine, for all queries and threads. [ViewEditor] changes them.
///
/// Changes take turns with those of the plugin registry, under its lock, since each is checked
/// against the other. Queries never wait for one.
public final class Views implements AutoCloseable {
  /// A table or view as a person who browses sees it.
  ///
  /// @param table without files or rows for a view that is not materialized
  /// @param staleness why a materialized view may be out of date
  /// @param build set while a materialized view is built anew
  public record Details(
      Relation relation,
      TableInfo table,
      @Nullable String staleness,
      @Nullable BuildReport build) {}

  /// A materialized view that is being built.
  record Underway(StoredView view, BuildProgress progress) {}

  private final ViewStore store;
  private final CopyFiles copies;
  private final TableCatalog catalog;
  private final PluginRegistry plugins;
  private final ViewPlanner outliner;
  private final Map<String, StateTable> stateTables =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Underway> builds =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

  /// Loads what is stored, and from then on refuses changes of the plugins that would break it.
  ///
  /// @param folder its own, such as `views` in the state folder
  /// @param outliner plans a query that will not be run
  public Views(Path folder, TableCatalog catalog, PluginRegistry plugins, ViewPlanner outliner) {
    this.store = new ViewStore(folder);
    this.copies = new CopyFiles(folder);
    this.catalog = catalog;
    this.plugins = plugins;
    this.outliner = outliner;
    InformationSchema.TABLES.forEach(this::register);
    plugins.guardChanges(this::checkFunctions);
  }

  /// Lets all later queries name a table.
  public void register(StateTable table) {
    stateTables.put(table.name(), table);
  }

  /// What one query can name. Close it when the query ends.
  public Namespace open(Tables data, Waiting waiting) {
    return new Namespace(this, store.lease(), data, waiting, true);
  }

  /// Of the tables and views, sorted, without opening any.
  public List<String> names() {
    try (Namespace names = browse(_ -> {})) {
      return names.names();
    }
  }

  public boolean isView(String name) {
    return store.current().view(name).isPresent();
  }

  /// Empty if there is no such table or view. One that cannot be read is described with its error.
  public Optional<Details> describe(String name) {
    try (Namespace names = browse(_ -> {})) {
      StoredView view = names.published().view(name).orElse(null);
      if (view == null) {
        return catalog
            .describe(name)
            .map(
                table ->
                    new Details(Relation.of(table.name(), names.published()), table, null, null));
      }
      Underway build = builds.get(name);
      return Optional.of(
          new Details(
              Relation.of(view.name(), names.published()),
              contents(view, names),
              names.staleness(view).orElse(null),
              build == null ? null : build.progress().report()));
    }
  }

  @Override
  public void close() {
    copies.close();
  }

  private static TableInfo contents(StoredView view, Namespace names) {
    List<Relation.Column> columns = List.of();
    IsinglassException error = null;
    try {
      columns = names.outline(view.name());
    } catch (IsinglassException failure) {
      error = failure;
    }
    List<TableInfo.FileInfo> files =
        Optional.ofNullable(view.copy()).map(StoredCopy::parts).orElse(List.of()).stream()
            .map(
                part ->
                    new TableInfo.FileInfo(
                        part.file(), part.bytes(), part.rows(), part.rowGroups(), null))
            .toList();
    return new TableInfo(
        view.name(),
        new Schema(
            columns.stream().map(column -> new Field(column.name(), column.type())).toList()),
        columns.stream().map(Relation.Column::metadata).toList(),
        files,
        files.stream().mapToLong(TableInfo.FileInfo::rows).sum(),
        files.stream().mapToLong(TableInfo.FileInfo::bytes).sum(),
        error,
        List.of(),
        null,
        null);
  }

  private void checkFunctions(Functions today, Functions draft) {
    // What only adds functions, under names that were free, breaks nothing.
    if (Set.copyOf(draft.installed()).containsAll(today.installed())
        && Set.copyOf(draft.sqlBodied()).containsAll(today.sqlBodied())) {
      return;
    }
    try (Namespace names = browse(_ -> {})) {
      dependents(_ -> true)
          .check(new Dependents.World(names, today), new Dependents.World(names, draft));
    }
  }

  /// Some of the views, those that are being built included.
  Dependents dependents(Predicate<StoredView> which) {
    return new Dependents(
        outliner,
        Stream.concat(
                store.current().views().stream(), builds.values().stream().map(Underway::view))
            .filter(which)
            .toList());
  }

  /// Whether a failure is that of the query or the server, and says nothing of a table.
  static boolean isInterruption(IsinglassException failure) {
    return switch (failure.code()) {
      case CANCELLED, TIMEOUT, UNAVAILABLE, INTERNAL -> true;
      default -> false;
    };
  }

  /// For names and columns alone.
  Namespace browse(Waiting waiting) {
    return open(catalog.outlines(waiting), waiting);
  }

  @Nullable StateTable stateTable(String name) {
    return stateTables.get(name);
  }

  Map<String, Underway> builds() {
    return builds;
  }

  ViewStore store() {
    return store;
  }

  CopyFiles copies() {
    return copies;
  }

  TableCatalog catalog() {
    return catalog;
  }

  PluginRegistry plugins() {
    return plugins;
  }

  ViewPlanner outliner() {
    return outliner;
  }
}
