package dev.isinglass.http.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.cluster.ClusterMode;
import dev.isinglass.engine.QueryOptions;
import dev.isinglass.http.format.Compression;
import dev.isinglass.http.format.EncoderOptions;
import dev.isinglass.http.format.Format;
import dev.isinglass.http.problem.JsonBody;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.offload.device.Devices;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// The options of a query, from its URL and its JSON body; the body wins. A name or value that is
/// not known is refused, since ignoring it would run another query than the one that was meant.
final class Options {

  private final Map<String, String> values = new HashMap<>();

  Options(Iterable<Map.Entry<String, String>> url, JsonNode body) {
    for (Map.Entry<String, String> parameter : url) {
      if (!QueryRoutes.OPTIONS.contains(parameter.getKey())) {
        throw JsonBody.bad(
            "There is no option \"%s\"; there are %s"
                .formatted(parameter.getKey(), QueryRoutes.OPTIONS));
      }
      if (values.put(parameter.getKey(), parameter.getValue()) != null) {
        throw JsonBody.bad("The URL gives " + parameter.getKey() + " twice");
      }
    }
    if (!body.isMissingNode() && !body.isNull()) {
      for (Map.Entry<String, JsonNode> member :
          JsonBody.of(body, "\"options\"", QueryRoutes.OPTIONS).node().properties()) {
        JsonNode value = member.getValue();
        if (!value.isNull()) {
          values.put(member.getKey(), value.isTextual() ? value.textValue() : value.toString());
        }
      }
    }
    // Also where they go unused, so that /explain refuses what /query would.
    var _ = forEncoder();
    var _ = format();
  }

  QueryOptions forEngine() {
    QueryOptions usual = QueryOptions.DEFAULT;
    return new QueryOptions(
        flag("hooks", usual.hooks()),
        flag("pruning", usual.pruning()),
        choice("offload", OffloadMode.values()).orElse(usual.offload()),
        choice("device", Devices.METAL, Devices.CPU).orElse(null),
        timeout(),
        flag("skipDamagedFiles", usual.skipDamagedFiles()),
        flag("dictionary", usual.dictionary()),
        choice("cluster", ClusterMode.values()).orElse(usual.cluster()),
        flag("fileBoxes", usual.fileBoxes()),
        flag("pageCache", usual.pageCache()));
  }

  EncoderOptions forEncoder() {
    EncoderOptions usual = EncoderOptions.DEFAULT;
    return new EncoderOptions(
        choice("compression", Compression.values()).orElse(usual.compression()),
        flag("dictionary", usual.dictionary()),
        flag("formulaGuard", usual.formulaGuard()));
  }

  Optional<Format> format() {
    return choice("format", Format.values());
  }

  private boolean flag(String name, boolean otherwise) {
    return choice(name, true, false).orElse(otherwise);
  }

  @SafeVarargs
  private <T> Optional<T> choice(String name, T... choices) {
    String value = values.get(name);
    if (value == null) {
      return Optional.empty();
    }
    StringJoiner known = new StringJoiner(", ");
    for (T choice : choices) {
      if (choice.toString().equalsIgnoreCase(value)) {
        return Optional.of(choice);
      }
      known.add(choice.toString().toLowerCase(Locale.ROOT));
    }
    throw JsonBody.bad("%s is one of %s, not \"%s\"".formatted(name, known, value));
  }

  private @Nullable Duration timeout() {
    String value = values.get("timeoutMs");
    if (value == null) {
      return null;
    }
    if (!value.matches("[1-9][0-9]{0,11}")) {
      throw JsonBody.bad("timeoutMs is a positive whole number, not \"" + value + "\"");
    }
    return Duration.ofMillis(Long.parseLong(value));
  }
}
