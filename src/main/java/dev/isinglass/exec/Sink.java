package dev.isinglass.exec;

import dev.isinglass.column.Batch;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// One worker's consumer of batches, for an operator that takes its input in any order.
public interface Sink {
  /// Takes a batch that is not empty.
  void accept(int split, Batch batch);

  default void endSplit() {}

  /// Called after this worker's last split, unless the query has failed.
  default void finish() {}

  /// Reads all of `source` on the pool, with one sink for each of at most `workers` workers, and
  /// returns the sinks; there is at least one. Of several errors in the rows it throws the earliest
  /// split's, as an [Exchange] does, so that the error depends on neither threads nor devices.
  static <S extends Sink> List<S> drain(
      Source source, QueryContext context, int workers, Supplier<S> newSink) {
    List<S> sinks =
        Stream.generate(newSink).limit(Math.clamp(source.splits(), 1, workers)).toList();
    try (Job job = new Job(context)) {
      SplitQueue queue = new SplitQueue(source, source::splitToVisit, job);
      job.start(sinks.stream().map(sink -> feed(sink, source, queue, context)).toList());
      job.await();
      IsinglassException failure = queue.failure();
      if (failure != null) {
        throw failure;
      }
    }
    return sinks;
  }

  private static Task feed(Sink sink, Source source, SplitQueue queue, QueryContext context) {
    return new SplitReader(source, queue, context) {
      @Override
      void accept(int split, Batch batch) {
        sink.accept(split, batch);
      }

      @Override
      void endSplit(int split) {
        sink.endSplit();
      }

      @Override
      void finish() {
        if (queue.failure() == null) {
          sink.finish();
        }
      }

      @Override
      void fail(int split, IsinglassException failure) {
        if (split < 0
            || failure.code() == ErrorCode.LIMIT
            || failure.code() == ErrorCode.INTERNAL) {
          throw failure;
        }
        queue.fail(split, failure);
      }
    };
  }
}
