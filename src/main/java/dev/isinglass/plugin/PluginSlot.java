package dev.isinglass.plugin;

import java.util.List;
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
        error);
  }
}
