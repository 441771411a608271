package dev.isinglass.plugin;

import static dev.isinglass.plugin.RegistryState.loadedIn;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/// The installed plugins and SQL-bodied functions.
///
/// A change is all or nothing, on disk and in memory: it is checked against a draft, committed to
/// the store, and then published. Queries take a [#lease] and never wait for a change.
public final class PluginRegistry implements AutoCloseable {
  /// What an upload did.
  ///
  /// @param upgrade whether a plugin of this name was, or in a dry run would be, replaced
  public record Installation(PluginInfo plugin, boolean upgrade) {}

  public record Definition(FunctionInfo function, boolean replaced) {}

  private final PluginStore store;
  private final PluginLoader loader;
  private final NameRules names;
  private final SqlBodyRules sqlBodies;
  private volatile RegistryState state;
  private volatile boolean closed;
  private BiConsumer<Functions, Functions> guard = (_, _) -> {};

  /// Loads what is stored. A plugin that no longer loads is logged and listed with its error.
  ///
  /// @param folder the registry's own folder, such as `plugins` in the state folder
  /// @param isBuiltIn whether the server has a function of this lower-case name
  public PluginRegistry(
      Path folder, Predicate<String> isBuiltIn, SqlBodyChecker bodyChecker, PluginOptions options) {
    sqlBodies = new SqlBodyRules(bodyChecker);
    store = new PluginStore(folder);
    loader = new PluginLoader(options);
    names = new NameRules(isBuiltIn);
    state =
        RegistryState.restore(
            store.index(), names, entry -> load(store.jarOf(entry), entry.id().sha256()));
  }

  /// The functions as they are now, for one query. Close it when the query ends.
  public Functions lease() {
    while (true) {
      requireOpen();
      Catalog catalog = state.catalog();
      if (catalog.holders().retain()) {
        return new Functions(catalog, true);
      }
    }
  }

  /// Has `check` see the functions before and after each change. It refuses one by throwing.
  public synchronized void guardChanges(BiConsumer<Functions, Functions> check) {
    guard = check;
  }

  /// Runs a short step during which no other thread changes the registry.
  public synchronized void exclusively(Runnable step) {
    step.run();
  }

  /// Installs a jar, or upgrades the plugin of its name.
  ///
  /// @throws IsinglassException `BAD_PLUGIN`, `UNSOUND_HOOK`, `LIMIT`, or `CONFLICT` if a
  ///     SQL-bodied function or a view needs what the upgrade takes away
  public Installation install(byte[] jar) {
    return install(jar, false);
  }

  /// As [#install(byte[])]; a dry run makes every check and keeps nothing.
  public Installation install(byte[] jar, boolean dryRun) {
    return install(jar, dryRun, false);
  }

  private synchronized Installation install(byte[] jar, boolean dryRun, boolean bundled) {
    requireOpen();
    Path file = store.stage(jar, bundled);
    LoadedPlugin plugin = load(file, DigestUtils.sha256Hex(jar));
    try {
      SortedMap<String, PluginSlot> slots = new TreeMap<>(state.slots());
      String key = Catalog.key(plugin.id().name());
      PluginSlot replaced = slots.remove(key);
      names.check(plugin, loadedIn(slots), state.bodies().keySet());
      UploadCheck.Findings found = UploadCheck.verify(plugin, loadedIn(slots));
      String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
      PluginStore.Entry entry =
          new PluginStore.Entry(
              plugin.id(), file.getFileName().toString(), now, found.unverified(), found.tried());
      PluginSlot slot = new PluginSlot(entry, plugin, null);
      slots.put(key, slot);
      change(new RegistryState(slots, state.bodies()), null, dryRun);
      return new Installation(slot.info(), replaced != null);
    } finally {
      plugin.holders().release();
    }
  }

  /// Installs the `example` and `geo` plugins of this build, in place of those of another build.
  /// An upload under one of their names, such as an edited copy, stays.
  public synchronized void installExamples() {
    for (String name : Bundled.EXAMPLES) {
      byte[] jar = Bundled.read(name + ".jar");
      PluginSlot slot = state.slots().get(name);
      if (slot == null
          || (PluginStore.isBundled(slot.entry())
              && (slot.loaded() == null
                  || !slot.entry().id().sha256().equals(DigestUtils.sha256Hex(jar))))) {
        install(jar, false, true);
      }
    }
  }

  /// Removes a plugin; running queries keep it until they end.
  ///
  /// @throws IsinglassException `NOT_FOUND`, or `CONFLICT` if a SQL-bodied function or a view calls
  ///     it
  public synchronized void remove(String name) {
    SortedMap<String, PluginSlot> slots = new TreeMap<>(state.slots());
    if (slots.remove(Catalog.key(name)) == null) {
      throw new IsinglassException(ErrorCode.NOT_FOUND, "There is no plugin named " + name);
    }
    change(new RegistryState(slots, state.bodies()), null, false);
  }

  /// Adds a SQL-bodied function, or replaces the one of its name.
  ///
  /// @throws IsinglassException `BAD_PLUGIN` for its names, whatever the checker says of its body,
  ///     or `CONFLICT` if another function or a view needs the one it replaces
  public synchronized Definition define(SqlBodiedFunction function) {
    names.check(function, loadedIn(state.slots()));
    SortedMap<String, SqlBodiedFunction> bodies = new TreeMap<>(state.bodies());
    boolean replaced = bodies.put(Catalog.key(function.name()), function) != null;
    change(new RegistryState(state.slots(), bodies), function, false);
    return new Definition(FunctionInfo.of(function), replaced);
  }

  /// Removes a SQL-bodied function.
  ///
  /// @throws IsinglassException `NOT_FOUND`, or `CONFLICT` if another, or a view, calls it
  public synchronized void undefine(String name) {
    SortedMap<String, SqlBodiedFunction> bodies = new TreeMap<>(state.bodies());
    if (bodies.remove(Catalog.key(name)) == null) {
      throw new IsinglassException(
          ErrorCode.NOT_FOUND, "There is no SQL-bodied function named " + name);
    }
    change(new RegistryState(state.slots(), bodies), null, false);
  }

  /// By name, with those that failed to load.
  public List<PluginInfo> plugins() {
    return state.slots().values().stream().map(PluginSlot::info).toList();
  }

  public Optional<PluginInfo> plugin(String name) {
    return Optional.ofNullable(state.slots().get(Catalog.key(name))).map(PluginSlot::info);
  }

  /// Every plugin's functions, then the SQL-bodied ones.
  public List<FunctionInfo> functions() {
    RegistryState now = state;
    return Stream.concat(
            now.slots().values().stream().flatMap(slot -> slot.info().functions().stream()),
            now.bodies().values().stream().map(FunctionInfo::of))
        .toList();
  }

  /// Closes the plugins; those under a lease close when it ends.
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      state.catalog().holders().release();
      loader.awaitClosed();
    }
  }

  private LoadedPlugin load(Path file, String sha256) {
    try {
      return loader.load(file, sha256, () -> store.discard(file));
    } catch (RuntimeException failure) {
      store.discard(file);
      throw failure;
    }
  }

  /// Checks a draft and, unless it is a dry run, makes it the state.
  private void change(RegistryState draft, @Nullable SqlBodiedFunction added, boolean dryRun) {
    RegistryState unused = draft;
    try {
      requireOpen();
      sqlBodies.check(state.catalog(), draft.catalog(), added);
      guard.accept(new Functions(state.catalog(), false), new Functions(draft.catalog(), false));
      if (!dryRun) {
        store.commit(
            draft.slots().values().stream().map(PluginSlot::entry).toList(),
            List.copyOf(draft.bodies().values()));
        unused = state;
        state = draft;
        // A plugin that never loaded has no last holder to delete its jar.
        unused.slots().values().stream()
            .filter(slot -> slot.loaded() == null)
            .forEach(slot -> store.discard(store.jarOf(slot.entry())));
      }
    } finally {
      unused.catalog().holders().release();
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IsinglassException(ErrorCode.UNAVAILABLE, "The server is shutting down");
    }
  }
}
