package dev.isinglass.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF4;
import org.apache.spark.sql.types.DataTypes;

/// Spark SQL over the table `obs`, with the example's `geo_distance_km` as a Java UDF. It answers
/// each line of SQL with the one number of its result, and the milliseconds that it took.
public final class SparkSqlPeer {
  private static final double RADIUS_KM = 6371.0088;

  private SparkSqlPeer() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark = SparkSession.builder().appName("Spark SQL").getOrCreate();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      UDF4<Double, Double, Double, Double, Double> distance = SparkSqlPeer::kilometres;
      spark.udf().register("geo_distance_km", distance, DataTypes.DoubleType);
      spark.read().parquet(args[0]).createOrReplaceTempView("obs");
      for (String sql = requests.readLine(); sql != null; sql = requests.readLine()) {
        long start = System.nanoTime();
        long answer = spark.sql(sql).collectAsList().getFirst().getLong(0);
        System.out.println(answer + " " + (System.nanoTime() - start) / 1e6);
      }
    }
  }

  private static double kilometres(double lon1, double lat1, double lon2, double lat2) {
    double across = Math.cos(Math.toRadians(lat1)) * Math.cos(Math.toRadians(lat2));
    double haversine = haversine(lat2 - lat1) + across * haversine(lon2 - lon1);
    return 2 * RADIUS_KM * Math.asin(Math.sqrt(Math.min(1, haversine)));
  }

  private static double haversine(double degrees) {
    double sine = Math.sin(Math.toRadians(degrees) / 2);
    return sine * sine;
  }
}
