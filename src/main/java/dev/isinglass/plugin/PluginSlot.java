package dev.isinglass.plugin;

import dev.isinglass.plugin.PluginInfo.TriedHook;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A stored plugin with its code, or with the reason that it has none.
record PluginSlot(PluginStore.Entry entry, @Nullable LoadedPlugin loaded, @Nullable String error) {
  PluginInfo info() {
    return new PluginInfo(
        entry.id().name(),
        entry.id().version(),
        entry.id().sha256(),
        loaded == null ? "" : loaded.description(),
        entry.installedAt(),
        loaded == null ? List.of() : loaded.functions().stream().map(FunctionInfo::of).toList(),
        entry.unverified(),
        error,
        Stream.concat(entry.tried().stream(), triedAtLoad()).toList());
  }

  /// Derived hooks are made and tried again at each load, and so are not stored.
  private Stream<TriedHook> triedAtLoad() {
    return loaded == null
        ? Stream.empty()
        : loaded.functions().stream()
            .flatMap(function -> function.derivation().efforts().stream())
            .map(TriedHook::of);
  }
}
