package dev.isinglass.http.query;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.ResultSink;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.http.format.Encoder;
import dev.isinglass.http.problem.Problem;
import io.vertx.core.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Runs one query through an encoder into a delivery, and ends the delivery one way or the other.
final class Answer implements ResultSink {
  private final Query query;
  private final Supplier<Encoder> encoders;
  private final Delivery delivery;
  private Encoder encoder;

  Answer(Query query, Supplier<Encoder> encoders, Delivery delivery) {
    this.query = query;
    this.encoders = encoders;
    this.encoder = encoders.get();
    this.delivery = delivery;
  }

  /// @throws IsinglassException if the query failed and the client has been sent nothing yet
  void send() {
    query.onCancel(_ -> delivery.stopWaiting());
    try {
      try {
        query.run(this);
      } finally {
        // No time-out guards what follows, and it is short.
        delivery.stopWaiting();
      }
      encoder.finish(() -> Json.encodeToBuffer(query.report()).getBytes());
      delivery.complete();
    } catch (IOException | RuntimeException | Error failure) {
      IsinglassException cause = IsinglassException.from(failure);
      if (!delivery.isCommitted()) {
        delivery.abandon();
        throw cause;
      }
      abort(cause);
    }
  }

  private void abort(IsinglassException cause) {
    try {
      encoder.fail(Problem.of(cause).about(query.id()).json());
    } catch (IOException | IsinglassException _) {
      // The client is too far behind to be told why; the broken connection still tells it that.
    } finally {
      delivery.abandon();
    }
  }

  @Override
  public void describe(List<Map<String, String>> metadata) {
    encoder.describe(metadata);
  }

  @Override
  public void start(Schema schema) throws IOException {
    delivery.begin(encoder.contentType());
    encoder.start(schema);
  }

  @Override
  public void write(Batch batch) throws IOException {
    encoder.write(batch);
    delivery.endBatch();
  }

  @Override
  public boolean retract() {
    boolean unsent = delivery.retract();
    if (unsent) {
      encoder = encoders.get();
    }
    return unsent;
  }

  @Override
  public void finish() throws IOException {
    encoder.endRows();
    encoder.warning().ifPresent(query::warn);
  }
}
