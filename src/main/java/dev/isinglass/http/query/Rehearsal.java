package dev.isinglass.http.query;

import dev.isinglass.column.Memory;
import dev.isinglass.engine.Engine;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.http.format.Encoder;
import dev.isinglass.http.format.Format;
import dev.isinglass.offload.OffloadMode;
import io.vertx.core.json.Json;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Takes a query along the path of a real one, from its JSON body to its encoded result, with no
/// client at the end.
public final class Rehearsal extends Delivery {
  private Rehearsal() {}

  /// Runs the query, and throws if it fails.
  public static void run(Engine engine, String sql, OffloadMode offload, Format format) {
    Map<String, Object> json = Map.of("sql", sql, "options", Map.of("offload", offload));
    QueryBody body = QueryBody.parse(Format.JSON.mediaType(), Json.encodeToBuffer(json).getBytes());
    Options options = new Options(List.of(), body.options());
    Rehearsal nowhere = new Rehearsal();
    try (Query query = engine.submit(QueryRequest.of(body.sql(), options.forEngine()));
        Memory memory = engine.memory().open()) {
      Supplier<Encoder> encoder =
          () ->
              Negotiation.choose(format.mediaType()).encoder(nowhere, options.forEncoder(), memory);
      new Answer(query, encoder, nowhere).send();
    }
  }

  @Override
  public void write(MemorySegment bytes) {}

  @Override
  void begin(String contentType) {}

  @Override
  void complete() {}

  @Override
  void abandon() {}
}
