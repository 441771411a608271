package dev.isinglass.plugin;

import dev.isinglass.plugin.derive.Derivation;
import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.Volatility;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/// The users' functions as one query sees them, from planning to its last row, whatever is
/// installed or removed meanwhile. Close it when the query ends: a replaced plugin is closed with
/// its last lease. Names match without regard to case.
public final class Functions implements AutoCloseable {
  private static final Catalog NOTHING = new Catalog(List.of(), List.of());

  private final Catalog catalog;
  private final AtomicBoolean leased;
  private final Set<PluginId> used = Collections.synchronizedSet(new LinkedHashSet<>());
  private final Set<SqlBodiedFunction> usedBodies =
      Collections.synchronizedSet(new LinkedHashSet<>());
  private volatile boolean changeable;

  /// @param leased whether a hold on the catalog comes with it, to be released on close
  Functions(Catalog catalog, boolean leased) {
    this.catalog = catalog;
    this.leased = new AtomicBoolean(leased);
  }

  public static Functions empty() {
    return new Functions(NOTHING, false);
  }

  /// A snapshot straight from objects, with no jar and no verification. Closing it does nothing.
  public static Functions of(Plugin... plugins) {
    return of(List.of(plugins), List.of());
  }

  /// As [#of(Plugin...)], with SQL-bodied functions, which are not checked either.
  public static Functions of(List<? extends Plugin> plugins, List<SqlBodiedFunction> sqlBodied) {
    List<LoadedPlugin> loaded =
        plugins.stream()
            .map(plugin -> unchecked(plugin.name(), plugin.version(), plugin.functions()))
            .toList();
    return new Functions(new Catalog(loaded, sqlBodied), false);
  }

  /// As [#of(Plugin...)], for loose functions; their plugin is called `embedded`.
  public static Functions ofFunctions(ScalarFunction... functions) {
    LoadedPlugin plugin = unchecked("embedded", "0", List.of(functions));
    return new Functions(new Catalog(List.of(plugin), List.of()), false);
  }

  /// Equal for two snapshots only if they hold the same functions. A cache keyed by it should keep
  /// the newest version alone, or it will keep replaced plugins in memory.
  public long version() {
    return catalog.version();
  }

  /// The overloads that have this name or alias; none if it is no plugin's function.
  public List<InstalledFunction> lookup(String name) {
    List<InstalledFunction> overloads = catalog.lookup(name);
    overloads.forEach(function -> used.add(function.plugin()));
    if (overloads.stream().anyMatch(it -> it.function().volatility() != Volatility.IMMUTABLE)) {
      changeable = true;
    }
    return overloads;
  }

  /// The plugins whose functions were looked up through this snapshot.
  public List<PluginId> used() {
    return List.copyOf(used);
  }

  /// The jar of one of this snapshot's plugins, which stays until the snapshot is closed.
  public Optional<Path> jarOf(PluginId id) {
    return catalog.plugins().stream()
        .filter(plugin -> plugin.id().equals(id))
        .findFirst()
        .map(LoadedPlugin::jar);
  }

  /// The SQL-bodied functions that were looked up through this snapshot.
  public List<SqlBodiedFunction> usedBodies() {
    return List.copyOf(usedBodies);
  }

  /// Notes that the query reads the time.
  public void noteClock() {
    changeable = true;
  }

  /// Whether the clock was read, or a function looked up that may answer otherwise in a later
  /// query.
  public boolean usedChangeable() {
    return changeable;
  }

  /// Every overload of every plugin, once.
  public List<InstalledFunction> installed() {
    return catalog.plugins().stream().flatMap(plugin -> plugin.functions().stream()).toList();
  }

  /// SQL-bodied functions have no overloads, and share no name with a plugin's function.
  public Optional<SqlBodiedFunction> sqlBodied(String name) {
    Optional<SqlBodiedFunction> found = catalog.sqlBodied(name);
    found.ifPresent(usedBodies::add);
    return found;
  }

  public List<SqlBodiedFunction> sqlBodied() {
    return catalog.sqlBodied();
  }

  @Override
  public void close() {
    if (leased.getAndSet(false)) {
      catalog.holders().release();
    }
  }

  private static LoadedPlugin unchecked(
      String name, String version, List<ScalarFunction> functions) {
    return LoadedPlugin.of(
        new PluginId(name, version, ""),
        null,
        "",
        functions.stream().map(Derivation::asWritten).toList(),
        () -> {});
  }
}
