package dev.isinglass.spark;

import dev.isinglass.cluster.link.DriverMessage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.FutureAction;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/// Turns the server's messages into Spark's jobs, for one thread. Shuffles and broadcasts that are
/// let go here are removed by Spark's cleaner, after the next garbage collection.
final class SparkJobs {
  /// Queries share the executors fairly by pool. Spark never drops a pool, so there are few.
  private static final int POOLS = 64;

  private final SparkContext spark;
  private final Map<String, Published> published = new HashMap<>();
  private final Map<Long, RDD<Tuple2<Long, byte[]>>> shuffles = new HashMap<>();
  private final Map<Long, FutureAction<?>> running = new HashMap<>();

  SparkJobs(SparkContext spark) {
    this.spark = spark;
  }

  void take(DriverMessage message) {
    switch (message) {
      case DriverMessage.Publish(String name, List<byte[]> blocks) ->
          published.put(name, Published.of(blocks, spark));
      case DriverMessage.Forget(String name) -> published.remove(name);
      case DriverMessage.Run job -> run(job);
      case DriverMessage.Release(long job) -> release(job);
      default -> throw new IllegalArgumentException("A server does not say " + message.getClass());
    }
  }

  /// A job that Spark refuses fails alone, and the other queries go on.
  private void run(DriverMessage.Run job) {
    try {
      running.put(job.job(), start(job));
    } catch (Exception refusal) {
      SparkDriver.send(new DriverMessage.Failed(job.job(), SparkDriver.describe(refusal)));
    }
  }

  private FutureAction<?> start(DriverMessage.Run job) {
    long number = job.job();
    spark.setJobGroup(job.query(), "query " + job.query() + ", stage " + job.stage(), true);
    spark.setLocalProperty(
        "spark.scheduler.pool", "queries-" + Math.floorMod(job.query().hashCode(), POOLS));
    Map<String, Published> named = new HashMap<>();
    job.names().forEach(name -> named.put(name, Objects.requireNonNull(published.get(name))));
    FragmentRdd tasks = FragmentRdd.of(spark, job, named, shuffles);
    FutureAction<?> action =
        job.buckets() == 0 ? collect(number, tasks, job.tasks().size()) : shuffle(job, tasks);
    action.onComplete(
        end -> {
          if (end.isFailure()) {
            SparkDriver.send(
                new DriverMessage.Failed(number, SparkDriver.describe(end.failed().get())));
          }
          return BoxedUnit.UNIT;
        },
        ExecutionContext.parasitic$.MODULE$);
    return action;
  }

  /// Passes each task's blocks on as it ends.
  private FutureAction<?> collect(long job, FragmentRdd tasks, int count) {
    return spark.submitJob(
        tasks,
        new Collect(job),
        CollectionConverters.asScala(IntStream.range(0, count).<Object>mapToObj(i -> i).toList())
            .toList(),
        (_, finished) -> {
          SparkDriver.send(finished);
          return BoxedUnit.UNIT;
        },
        () -> BoxedUnit.UNIT);
  }

  /// Spark runs a shuffle's tasks only for a reader, so this reads one more bucket, which is empty.
  private FutureAction<?> shuffle(DriverMessage.Run job, FragmentRdd tasks) {
    RDD<Tuple2<Long, byte[]>> buckets =
        JavaPairRDD.fromJavaRDD(JavaRDD.fromRDD(tasks, FragmentRdd.anyClass()))
            .repartitionAndSortWithinPartitions(new ByBucket(job.buckets() + 1))
            .rdd();
    shuffles.put(job.job(), buckets);
    return spark.submitJob(
        buckets,
        new Skip(),
        CollectionConverters.asScala(List.<Object>of(job.buckets())).toList(),
        (_, _) -> BoxedUnit.UNIT,
        () -> BoxedUnit.UNIT);
  }

  private void release(long job) {
    shuffles.remove(job);
    FutureAction<?> action = running.remove(job);
    if (action != null && !action.isCompleted()) {
      action.cancel();
    }
  }

  private static final class Collect
      extends AbstractFunction1<Iterator<Tuple2<Long, byte[]>>, DriverMessage>
      implements Serializable {
    private static final long serialVersionUID = 1;
    private final long job;

    Collect(long job) {
      this.job = job;
    }

    @Override
    public DriverMessage apply(Iterator<Tuple2<Long, byte[]>> output) {
      List<byte[]> blocks = new ArrayList<>();
      while (output.hasNext()) {
        blocks.add(output.next()._2());
      }
      TaskContext task = TaskContext.get();
      byte[] summary = blocks.removeLast();
      return new DriverMessage.Finished(
          job, task.partitionId(), task.attemptNumber(), summary, blocks);
    }
  }

  private static final class Skip extends AbstractFunction1<Iterator<Tuple2<Long, byte[]>>, Boolean>
      implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public Boolean apply(Iterator<Tuple2<Long, byte[]>> nothing) {
      return nothing.hasNext();
    }
  }

  private static final class ByBucket extends Partitioner {
    private static final long serialVersionUID = 1;
    private final int buckets;

    ByBucket(int buckets) {
      this.buckets = buckets;
    }

    @Override
    public int numPartitions() {
      return buckets;
    }

    @Override
    public int getPartition(Object key) {
      return FragmentRdd.bucketOf((Long) key);
    }
  }
}
