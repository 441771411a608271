package dev.isinglass.view.cluster;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.sort.SortOperator;
import dev.isinglass.exec.spill.KeptRows;
import dev.isinglass.exec.stream.MappedSource;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.physical.ValuesNode;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.storage.Statistics;
import java.util.ArrayList;
import java.util.List;

/// Puts rows in an order in which neighbours have like values in all of some columns.
///
/// Ranks are known only when all the rows have been seen, so the rows are first set aside, and
/// sampled on the way. Then the sort reads them. Both steps spill.
///
/// @param columns those to cluster by
public record Clustering(
    Schema schema, List<Integer> columns, Neighbours neighbours, QueryContext context) {
  /// With more, each would be cut only once or twice in the largest table.
  private static final int MOST_COLUMNS = 8;

  /// The rows that the table has besides.
  ///
  /// @param sample the statistics of some runs of them
  public record Neighbours(long rows, List<Statistics> sample) {
    public static final Neighbours NONE = new Neighbours(0, List.of());
  }

  /// Hears how the work goes, on any thread.
  public interface Observer {
    void sorting(long rows);

    /// So many more rows have been read, or have entered the sort.
    void advanced(long rows);
  }

  /// The positions of the columns to cluster by.
  ///
  /// @throws IsinglassException `VALIDATION` or `LIMIT`, if the result cannot be clustered by them
  public static List<Integer> keys(Schema schema, List<String> clusterBy) {
    if (clusterBy.size() > MOST_COLUMNS) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "CLUSTER BY takes at most " + MOST_COLUMNS + " columns");
    }
    List<Integer> keys = new ArrayList<>();
    for (String name : clusterBy) {
      List<Field> found = Names.matching(name, schema.fields(), Field::name);
      if (found.size() != 1) {
        throw invalid(
            "The query has no column "
                + name
                + " to cluster by"
                + Suggestions.didYouMean(name, schema.names()));
      }
      if (found.getFirst().type().kind().isNested()) {
        throw invalid("CLUSTER BY cannot order " + name + ", which is " + found.getFirst().type());
      }
      int key = schema.fields().indexOf(found.getFirst());
      if (keys.contains(key)) {
        throw invalid("CLUSTER BY names " + name + " twice");
      }
      keys.add(key);
    }
    return keys;
  }

  /// The rows of `input`, which this closes, in order. A column may follow those of the schema.
  public Source apply(Source input, Observer observer) {
    KeptRows kept = new KeptRows(schema.types(), context);
    try (Memory memory = context.memory().child();
        RowSample sample = new RowSample(schema.types(), columns, memory)) {
      long rows = 0;
      try (input;
          Exchange chunks =
              new Exchange(input, schema.types(), Exchange.LARGE_CHUNKS, true, context)) {
        for (Batch chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
          kept.append(chunk);
          sample.add(chunk);
          rows += chunk.size();
          observer.advanced(chunk.size());
        }
      }
      observer.sorting(rows);
      Source all =
          new MappedSource(
              kept.read(kept::close),
              true,
              _ ->
                  batch -> {
                    observer.advanced(batch.size());
                    return batch;
                  });
      if (rows == 0 || columns.size() == 1) {
        return sort(all, schema, columns.getFirst());
      }
      CurveKeys keys = new CurveKeys(columns, sample.rows(), rows, neighbours, memory);
      return sort(
          new MappedSource(all, true, scratch -> keys.appender(schema.size(), scratch)),
          schema.concat(List.of(new Field("position", DataType.BIGINT))),
          schema.size());
    }
  }

  private Source sort(Source rows, Schema fields, int key) {
    Sort node =
        new Sort(
            new ValuesNode(fields, List.of()), List.of(new SortKey(key, false, false)), Sort.ALL);
    return SortOperator.of(() -> rows, node, context).open();
  }

  private static IsinglassException invalid(String detail) {
    return new IsinglassException(ErrorCode.VALIDATION, detail);
  }
}
