package dev.isinglass.plugin;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// One immutable state of the registry. It keeps its plugins open for as long as it has holders.
final class Catalog {
  private static final AtomicLong VERSIONS = new AtomicLong();

  private final long version = VERSIONS.incrementAndGet();
  private final List<LoadedPlugin> plugins;
  private final Map<String, List<InstalledFunction>> overloads = new HashMap<>();
  private final Map<String, SqlBodiedFunction> sqlBodied = new TreeMap<>();
  private final Shared holders;

  Catalog(Collection<LoadedPlugin> loaded, Collection<SqlBodiedFunction> sqlFunctions) {
    List<LoadedPlugin> held = List.copyOf(loaded);
    plugins = held;
    for (LoadedPlugin plugin : held) {
      plugin.holders().retain();
      for (InstalledFunction function : plugin.functions()) {
        for (String name : namesOf(function)) {
          overloads.computeIfAbsent(name, _ -> new ArrayList<>()).add(function);
        }
      }
    }
    overloads.replaceAll((_, functions) -> List.copyOf(functions));
    sqlFunctions.forEach(function -> sqlBodied.put(key(function.name()), function));
    holders = new Shared(() -> held.forEach(plugin -> plugin.holders().release()));
  }

  static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /// The keys of a function's name and aliases.
  static List<String> namesOf(InstalledFunction function) {
    return Stream.concat(Stream.of(function.name()), function.function().aliases().stream())
        .map(Catalog::key)
        .distinct()
        .toList();
  }

  long version() {
    return version;
  }

  Shared holders() {
    return holders;
  }

  List<LoadedPlugin> plugins() {
    return plugins;
  }

  List<InstalledFunction> lookup(String name) {
    return overloads.getOrDefault(key(name), List.of());
  }

  Optional<SqlBodiedFunction> sqlBodied(String name) {
    return Optional.ofNullable(sqlBodied.get(key(name)));
  }

  List<SqlBodiedFunction> sqlBodied() {
    return List.copyOf(sqlBodied.values());
  }
}
