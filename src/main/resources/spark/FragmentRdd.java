package dev.isinglass.spark;

import dev.isinglass.cluster.link.DriverMessage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/// The blocks that a job's tasks give, with one partition for each task.
///
/// A block's key is its bucket, its task and its place in that task's output. Sorting a shuffle by
/// key therefore restores the order of the rows, in whatever order Spark fetches them.
final class FragmentRdd extends RDD<Tuple2<Long, byte[]>> {
  private static final long serialVersionUID = 1;
  private static final int BLOCK_BITS = 26;
  private static final int TASK_BITS = 24;

  private final long job;
  private final Map<String, Published> named;
  private final Map<Long, RDD<Tuple2<Long, byte[]>>> earlier;

  /// Null if the summary is part of the task's result.
  private final @Nullable Summaries summaries;

  /// Each task gets only its own.
  private final transient Partition[] tasks;

  /// Some buckets of an earlier job.
  private record Buckets(long job, List<Partition> partitions) implements Serializable {}

  @SuppressWarnings("ArrayRecordComponent") // Spark tells partitions apart by their index.
  private record Task(int index, byte[] order, List<Buckets> reads) implements Partition {}

  private FragmentRdd(
      SparkContext spark,
      DriverMessage.Run run,
      Map<String, Published> named,
      Map<Long, RDD<Tuple2<Long, byte[]>>> earlier) {
    super(spark, dependencies(run, earlier), anyClass());
    this.job = run.job();
    this.named = named;
    this.earlier = earlier;
    this.summaries = run.buckets() == 0 ? null : new Summaries();
    this.tasks = new Partition[run.tasks().size()];
    for (int index = 0; index < tasks.length; index++) {
      DriverMessage.Work work = run.tasks().get(index);
      tasks[index] =
          new Task(index, work.order(), work.reads().stream().map(this::buckets).toList());
    }
    if (summaries != null) {
      spark.register(summaries);
    }
  }

  /// @param shuffles by the number of the job that wrote each
  static FragmentRdd of(
      SparkContext spark,
      DriverMessage.Run run,
      Map<String, Published> named,
      Map<Long, RDD<Tuple2<Long, byte[]>>> shuffles) {
    Map<Long, RDD<Tuple2<Long, byte[]>>> earlier = new HashMap<>();
    run.tasks().stream()
        .flatMap(work -> work.reads().stream())
        .filter(read -> read.from() < read.to())
        .forEach(read -> earlier.put(read.job(), Objects.requireNonNull(shuffles.get(read.job()))));
    return new FragmentRdd(spark, run, named, earlier);
  }

  static int bucketOf(long key) {
    return (int) (key >>> (TASK_BITS + BLOCK_BITS));
  }

  static <T> ClassTag<T> anyClass() {
    return ClassTag$.MODULE$.apply(Object.class);
  }

  @Override
  public Partition[] getPartitions() {
    return tasks;
  }

  @Override
  public scala.collection.Iterator<Tuple2<Long, byte[]>> compute(
      Partition partition, TaskContext context) {
    Task task = (Task) partition;
    List<Iterator<byte[]>> reads = task.reads().stream().map(it -> blocks(it, context)).toList();
    Iterator<Map.Entry<Integer, byte[]>> output =
        EngineHost.run(
            task.order(), name -> Objects.requireNonNull(named.get(name)).blocks(), reads, context);
    return CollectionConverters.asScala(output)
        .filter(block -> !reported(block, task, context))
        .zipWithIndex()
        .map(
            block -> {
              long key = (long) block._1().getKey() << TASK_BITS | task.index();
              return new Tuple2<>(key << BLOCK_BITS | (int) block._2(), block._1().getValue());
            });
  }

  /// Takes the summary out of what would be shuffled.
  private boolean reported(Map.Entry<Integer, byte[]> block, Task task, TaskContext context) {
    if (summaries == null || block.getKey() != DriverMessage.SUMMARY) {
      return false;
    }
    summaries.add(
        new DriverMessage.Finished(
            job, task.index(), context.attemptNumber(), block.getValue(), List.of()));
    return true;
  }

  private Buckets buckets(DriverMessage.Read read) {
    return new Buckets(
        read.job(),
        IntStream.range(read.from(), read.to())
            .mapToObj(bucket -> shuffle(read.job()).partitions()[bucket])
            .toList());
  }

  /// Fetches one bucket after another.
  private Iterator<byte[]> blocks(Buckets read, TaskContext context) {
    return CollectionConverters.asJava(
        CollectionConverters.asScala(read.partitions().iterator())
            .flatMap(bucket -> shuffle(read.job()).iterator(bucket, context))
            .map(Tuple2::_2));
  }

  private RDD<Tuple2<Long, byte[]>> shuffle(long number) {
    return Objects.requireNonNull(earlier.get(number));
  }

  private static Seq<Dependency<?>> dependencies(
      DriverMessage.Run run, Map<Long, RDD<Tuple2<Long, byte[]>>> earlier) {
    List<Dependency<?>> all = new ArrayList<>();
    earlier.forEach((number, shuffle) -> all.add(new OnBuckets(shuffle, number, run.tasks())));
    return CollectionConverters.asScala(all).toList();
  }

  private static final class OnBuckets extends NarrowDependency<Tuple2<Long, byte[]>> {
    private static final long serialVersionUID = 1;
    private final long job;

    /// Only the driver asks.
    private final transient List<DriverMessage.Work> tasks;

    OnBuckets(RDD<Tuple2<Long, byte[]>> shuffle, long job, List<DriverMessage.Work> tasks) {
      super(shuffle);
      this.job = job;
      this.tasks = tasks;
    }

    @Override
    public Seq<Object> getParents(int task) {
      return CollectionConverters.asScala(
              tasks.get(task).reads().stream()
                  .filter(read -> read.job() == job)
                  .flatMap(read -> IntStream.range(read.from(), read.to()).<Object>mapToObj(i -> i))
                  .toList())
          .toList();
    }
  }
}
