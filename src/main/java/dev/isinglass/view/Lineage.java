package dev.isinglass.view;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.PluginId;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.Waiting;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredCopy.Input;
import dev.isinglass.view.store.StoredView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/// What a materialized view was made from, and whether that has changed since.
final class Lineage {
  /// A query of the copy waits this long for its tables to be listed. The listing then goes on.
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Namespace names;
  private final Functions functions;
  private final Map<String, String> plugins = new HashMap<>();
  private final Set<String> visited = new HashSet<>();

  private Lineage(Namespace names, Functions functions) {
    this.names = names;
    this.functions = functions;
    functions
        .installed()
        .forEach(function -> plugins.put(function.plugin().name(), function.plugin().sha256()));
  }

  /// All that the planning of a view's query has looked up.
  static List<Input> inputs(String view, Namespace names, Functions functions) {
    List<Input> inputs = new ArrayList<>();
    for (Table table : names.tablesUsed()) {
      inputs.add(new Input(Input.Role.TABLE, table.name(), table.key(), table.digest()));
    }
    for (StoredView used : names.viewsUsed()) {
      if (!used.name().equals(view)) {
        inputs.add(
            new Input(Input.Role.VIEW, used.name(), null, DigestUtils.sha256Hex(used.query())));
      }
    }
    for (SqlBodiedFunction function : functions.usedBodies()) {
      inputs.add(new Input(Input.Role.FUNCTION, function.name(), null, digest(function)));
    }
    for (PluginId plugin : functions.used()) {
      inputs.add(new Input(Input.Role.PLUGIN, plugin.name(), null, plugin.sha256()));
    }
    return inputs;
  }

  /// The first change that is found. A copy answers whatever has become of its tables, so a failure
  /// to list them is a reason too, and no error.
  static Optional<String> staleness(
      Views views, Namespace names, StoredView view, Waiting waiting) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Waiting impatient =
        nanos -> {
          waiting.waited(nanos);
          if (System.nanoTime() - deadline > 0) {
            throw new IsinglassException(ErrorCode.UNAVAILABLE, "Its files are still being listed");
          }
        };
    try (Functions functions = views.plugins().lease()) {
      Namespace now = names.with(names.published(), views.catalog().snapshot(false, impatient));
      return new Lineage(now, functions).firstChange(view);
    }
  }

  private Optional<String> firstChange(StoredView view) {
    StoredCopy copy = view.copy();
    return copy == null || !visited.add(view.name())
        ? Optional.empty()
        : copy.inputs().stream().flatMap(input -> change(input).stream()).findFirst();
  }

  private Optional<String> change(Input input) {
    String subject = "the " + input.role().name().toLowerCase(Locale.ROOT) + " " + input.name();
    Optional<String> version;
    try {
      version = version(input);
    } catch (IsinglassException failure) {
      if (failure.code() == ErrorCode.CANCELLED || failure.code() == ErrorCode.TIMEOUT) {
        throw failure;
      }
      return Optional.of(subject + " cannot be checked (" + failure.detail() + ")");
    }
    if (!version.equals(Optional.of(input.version()))) {
      return Optional.of(subject + (version.isEmpty() ? " has gone" : " has changed"));
    }
    return names
        .published()
        .view(input.name())
        .filter(_ -> input.role() == Input.Role.TABLE)
        .flatMap(this::firstChange)
        .map(why -> "it reads " + input.name() + ", and " + why);
  }

  private Optional<String> version(Input input) {
    return switch (input.role()) {
      case TABLE -> Objects.requireNonNull(input.table()).in(names).map(Table::digest);
      case VIEW -> names.view(input.name()).map(view -> DigestUtils.sha256Hex(view.query()));
      case FUNCTION -> functions.sqlBodied(input.name()).map(Lineage::digest);
      case PLUGIN -> Optional.ofNullable(plugins.get(input.name()));
    };
  }

  private static String digest(SqlBodiedFunction function) {
    Stream<String> arguments = function.arguments().stream().map(it -> it.name() + " " + it.type());
    return DigestUtils.sha256Hex(
        arguments.toList() + function.returnType() + "\0" + function.body());
  }
}
