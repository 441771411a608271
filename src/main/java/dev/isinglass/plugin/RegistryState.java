package dev.isinglass.plugin;

import dev.isinglass.error.IsinglassException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/// What a [PluginRegistry] holds at one time. Both maps are keyed by [Catalog#key], and never
/// change once the state is published.
record RegistryState(
    SortedMap<String, PluginSlot> slots,
    SortedMap<String, SqlBodiedFunction> bodies,
    Catalog catalog) {
  private static final System.Logger LOG = System.getLogger(PluginRegistry.class.getName());

  RegistryState(SortedMap<String, PluginSlot> slots, SortedMap<String, SqlBodiedFunction> bodies) {
    this(slots, bodies, new Catalog(loadedIn(slots), bodies.values()));
  }

  /// Loads what is stored. A plugin that no longer loads is logged and keeps its slot.
  static RegistryState restore(
      PluginStore.Index index, NameRules names, Function<PluginStore.Entry, LoadedPlugin> load) {
    SortedMap<String, SqlBodiedFunction> bodies = new TreeMap<>();
    index.functions().forEach(body -> bodies.put(Catalog.key(body.name()), body));
    SortedMap<String, PluginSlot> slots = new TreeMap<>();
    for (PluginStore.Entry entry : index.plugins()) {
      LoadedPlugin plugin = null;
      PluginSlot slot;
      try {
        plugin = load.apply(entry);
        names.check(plugin, loadedIn(slots), bodies.keySet());
        slot = new PluginSlot(entry, plugin, null);
      } catch (IsinglassException failure) {
        if (plugin != null) {
          plugin.holders().release();
        }
        LOG.log(Level.ERROR, "Plugin {0} did not load: {1}", entry.id().name(), failure.detail());
        slot = new PluginSlot(entry, null, failure.detail());
      }
      slots.put(Catalog.key(entry.id().name()), slot);
    }
    RegistryState restored = new RegistryState(slots, bodies);
    loadedIn(slots).forEach(plugin -> plugin.holders().release());
    return restored;
  }

  static List<LoadedPlugin> loadedIn(Map<String, PluginSlot> slots) {
    return slots.values().stream().map(PluginSlot::loaded).filter(Objects::nonNull).toList();
  }
}
