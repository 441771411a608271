package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.sort.BucketSort;
import dev.isinglass.exec.sort.NormalizedKeys;
import dev.isinglass.exec.sort.SortBuckets;
import dev.isinglass.exec.sort.Sorting;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.offload.device.Keys;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A sort, with or without a fetch: keys to a permutation, by which the rows are gathered.
final class DeviceSort extends DeviceAlgorithm {
  private final Sort node;
  private final List<DataType> keyTypes;

  DeviceSort(Sort node) {
    this.node = node;
    this.keyTypes =
        node.schema().select(node.keys().stream().map(SortKey::column).toList()).types();
  }

  @Override
  public Shape shape() {
    return shape(
        node.fetch() == Sort.ALL ? OffloadDecision.Operator.SORT : OffloadDecision.Operator.TOP_K,
        keyTypes);
  }

  @Override
  Shape shape(Batch rows) {
    Shape planned = shape();
    return node.fetch() == Sort.ALL && !longTexts(rows).isEmpty()
        ? new Shape(planned.operator(), Shape.Keys.LONG_STRING, planned.rows(), planned.groups())
        : planned;
  }

  @Override
  public Optional<String> obstacle() {
    return keyObstacle(keyTypes);
  }

  @Override
  long bytesPerRow() {
    return Sorting.bytesPerRow(node.schema().types(), node.keys());
  }

  @Override
  Source run(List<RowBuffer> inputs, DeviceWork work) throws DeviceException {
    RowBuffer rows = inputs.getFirst();
    // A call of a GPU is a round trip, and its gathering does not wait for the host's cache.
    Optional<SortBuckets> buckets =
        work.buffers().limits().readsEngineMemory()
            ? SortBuckets.of(rows, node.keys(), work.context())
            : Optional.empty();
    if (buckets.isEmpty()) {
      return DeviceResult.picking(
          rows, permutation(rows, work), (int) Math.min(node.fetch(), rows.size()), work);
    }
    work.endImport();
    return new BucketSort(
        buckets.get(),
        node.fetch(),
        (bucket, memory) -> ofBucket(bucket, work, memory),
        work::close);
  }

  private MemorySegment permutation(Batch rows, DeviceWork work) throws DeviceException {
    Keys keys = keys(rows, work);
    MemorySegment order = work.output(4L * rows.size());
    work.run(Kernel.SORT, rows.size(), 0, device -> device.sort(keys, order));
    return order;
  }

  /// Rows may have been delivered by now, so the engine takes over this bucket alone.
  private MemorySegment ofBucket(Batch bucket, DeviceWork whole, Memory memory) {
    DeviceWork work = whole.part(memory);
    try {
      return permutation(bucket, work);
    } catch (DeviceException failure) {
      work.placement()
          .record(OffloadDecision.Outcome.FALLBACK, "the device failed: " + failure.getMessage());
    } catch (IsinglassException failure) {
      if (failure.code() != ErrorCode.LIMIT) {
        throw failure;
      }
      work.placement().record(OffloadDecision.Outcome.HANDBACK, failure.detail());
    } finally {
      work.dropInputs();
    }
    return Sorting.permutation(bucket, node.keys(), whole.context().inline(), memory).segment();
  }

  /// The positions, among the keys, of those that hold long text.
  private List<Integer> longTexts(Batch rows) {
    return IntStream.range(0, keyTypes.size())
        .filter(index -> LongTextKey.suits(rows.column(node.keys().get(index).column())))
        .boxed()
        .toList();
  }

  private Keys keys(Batch rows, DeviceWork work) throws DeviceException {
    List<Integer> longTexts = longTexts(rows);
    int spareWords = Keys.MAX_WORDS - NormalizedKeys.mostWords(keyTypes);
    List<MemorySegment> words = new ArrayList<>();
    int next = 0;
    for (int index : longTexts) {
      words.addAll(work.words(rows, node.keys().subList(next, index)));
      SortKey key = node.keys().get(index);
      int ownWords = NormalizedKeys.mostWords(List.of(keyTypes.get(index)));
      words.addAll(
          new LongTextKey(rows.column(key.column()), key, work)
              .words(ownWords + spareWords / longTexts.size()));
      next = index + 1;
    }
    words.addAll(work.words(rows, node.keys().subList(next, keyTypes.size())));
    return work.keys(words, rows.size());
  }
}
