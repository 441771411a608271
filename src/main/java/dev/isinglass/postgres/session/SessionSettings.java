package dev.isinglass.postgres.session;

import dev.isinglass.cluster.ClusterMode;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.postgres.catalog.SessionFacts;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import dev.isinglass.postgres.wire.SqlStateException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The values of one session's [Setting]s.
final class SessionSettings {
  /// What a rollback restores.
  record Snapshot(Map<String, String> session, Map<String, String> local) {}

  /// In the `options` of a start-up message: `-c name=value` or `--name=value`.
  private static final Pattern OPTION =
      Pattern.compile("(?:-c *|--)([^ =]++)=((?:[^ \\\\]++|\\\\.)*+)");

  private final Replies replies;

  /// What RESET returns to; then what SET has changed; then what lasts to the transaction's end.
  private final Map<String, String> start = new HashMap<>();

  private final Map<String, String> session = new HashMap<>();
  private final Map<String, String> local = new HashMap<>();
  private final Map<String, String> reported = new HashMap<>();

  SessionSettings(Login login, Replies replies) {
    this.replies = replies;
    start.put("session_authorization", login.name());
    start.put("is_superuser", login.isAdmin() ? "on" : "off");
  }

  /// Takes the settings of the start-up message. Drivers send their own time zone, and others that
  /// their user never chose, so those are no reason to refuse the connection.
  void begin(Map<String, String> requested) {
    Map<String, String> all = new LinkedHashMap<>(requested);
    Matcher option = OPTION.matcher(Objects.requireNonNullElse(all.remove("options"), ""));
    while (option.find()) {
      all.put(option.group(1).replace('-', '_'), option.group(2).replaceAll("\\\\(.)", "$1"));
    }
    all.forEach(
        (name, value) -> {
          try {
            Setting setting = Setting.named(name);
            start.put(setting.name(), setting.read(value));
          } catch (SqlStateException refusal) {
            if (refusal.state() != SqlState.UNDEFINED_OBJECT
                && !name.equalsIgnoreCase("TimeZone")) {
              throw refusal;
            }
            replies.warning(SqlState.WARNING, String.valueOf(refusal.getMessage()));
          }
        });
  }

  String get(String name) {
    Setting setting = Setting.named(name);
    String initial =
        setting.name().equals("transaction_read_only")
            ? get("default_transaction_read_only")
            : setting.initial();
    String key = setting.name();
    return local.getOrDefault(key, session.getOrDefault(key, start.getOrDefault(key, initial)));
  }

  boolean isOn(String name) {
    return get(name).equals("on");
  }

  void set(String name, String written, boolean isLocal) {
    Setting setting = Setting.named(name);
    put(setting.name(), setting.read(written), isLocal);
    if (name.endsWith("transaction_isolation") && !written.startsWith("read ")) {
      replies.warning(SqlState.WARNING, setting.description());
    }
  }

  /// @param name null for all
  void reset(@Nullable String name, boolean isLocal) {
    if (name == null) {
      restore(new Snapshot(Map.of(), Map.of()));
    } else if (isLocal) {
      Setting setting = Setting.named(name);
      put(setting.name(), start.getOrDefault(setting.name(), setting.initial()), true);
    } else {
      local.remove(Setting.named(name).name());
      session.remove(Setting.named(name).name());
    }
  }

  void noteQuery(String id) {
    start.put("isinglass.last_query", id);
  }

  void dropLocal() {
    local.clear();
  }

  Snapshot snapshot() {
    return new Snapshot(Map.copyOf(session), Map.copyOf(local));
  }

  void restore(Snapshot snapshot) {
    session.clear();
    session.putAll(snapshot.session());
    local.clear();
    local.putAll(snapshot.local());
  }

  /// Tells the client of the [Setting#REPORTED] values that it does not know yet.
  void report() {
    for (Setting setting : Setting.REPORTED) {
      String value = get(setting.name());
      if (!value.equals(reported.put(setting.name(), value))) {
        replies.parameterStatus(setting.name(), value);
      }
    }
  }

  List<SessionFacts.SettingValue> all() {
    return Setting.ALL.values().stream()
        .map(it -> new SessionFacts.SettingValue(it.name(), get(it.name()), it.description()))
        .toList();
  }

  QueryOptions queryOptions() {
    QueryOptions options =
        QueryOptions.DEFAULT
            .withHooks(isOn("isinglass.hooks"))
            .withPruning(isOn("isinglass.pruning"))
            .withSkipDamagedFiles(isOn("isinglass.skip_damaged_files"))
            .withOffload(OffloadMode.valueOf(get("isinglass.offload").toUpperCase(Locale.ROOT)))
            .withCluster(ClusterMode.valueOf(get("isinglass.cluster").toUpperCase(Locale.ROOT)));
    String device = get("isinglass.device");
    options = device.equals("auto") ? options : options.withDevice(device);
    Duration timeout = Setting.timeLimit(get("statement_timeout"));
    return timeout.isZero() ? options : options.withTimeout(timeout);
  }

  private void put(String name, String value, boolean isLocal) {
    local.remove(name);
    (isLocal ? local : session).put(name, value);
  }
}
