package dev.isinglass.view.copy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.Task;
import dev.isinglass.report.BuildReport;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.parquet.write.ParquetWriter;
import dev.isinglass.storage.parquet.write.WriterOptions;
import dev.isinglass.view.store.StoredCopy;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes rows, in their order, as the Parquet files of one run.
final class PartWriter {
  /// A refresh writes whole files again, so they are not very large.
  private static final int MOST_ROW_GROUPS = 32;

  /// The index of a file's pages stays on the heap until it ends, so wide rows make shorter files.
  private static final int MOST_COLUMN_CHUNKS = 1024;

  /// A search reads whole pages, and in three dimensions its edge cuts many, so they are short.
  private static final int LONGEST_PAGE = 2048;

  private static final int SHORTEST_PAGE = 64;
  private static final int PAGES_IN_ROW_GROUP = 64;

  /// A row group is built on the heap.
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory() / 24;

  private final Schema schema;
  private final boolean numbered;
  private final NewFiles files;
  private final BuildProgress progress;
  private final QueryContext context;
  private @Nullable Batch pending;

  /// @param numbered whether the last column has the numbers of the rows' files
  PartWriter(
      Schema schema,
      boolean numbered,
      NewFiles files,
      BuildProgress progress,
      QueryContext context) {
    List<String> names = Schema.distinct(schema.names(), Set.of(Table.FILE_COLUMN));
    this.schema =
        new Schema(
            IntStream.range(0, names.size())
                .mapToObj(at -> new Field(names.get(at), schema.type(at)))
                .toList());
    this.numbered = numbered;
    this.files = files;
    this.progress = progress;
    this.context = context;
  }

  /// Writes the source, and closes it.
  ///
  /// @param others the rows in the copy's other parts. If there are none, even an empty source
  ///     makes a file, for the columns' types.
  List<StoredCopy.Part> write(Source source, int run, long others) {
    progress.start(BuildReport.Step.WRITING, source.rows());
    WriterOptions options = options(source.rows() < 0 ? -1 : source.rows() + others);
    List<StoredCopy.Part> parts = new ArrayList<>();
    try (source;
        Exchange chunks =
            new Exchange(source, schema.types(), Exchange.LARGE_CHUNKS, false, context)) {
      pending = chunks.next();
      while (pending != null || (others == 0 && parts.isEmpty())) {
        parts.add(
            files.create(
                run, "parquet", (name, out) -> writePart(chunks, options, run, name, out)));
      }
    }
    return parts;
  }

  /// A smaller copy has shorter pages and row groups, or there would be too few to skip.
  private static WriterOptions options(long rows) {
    int page =
        rows < 0
            ? LONGEST_PAGE
            : Math.clamp((long) Math.sqrt((double) rows) / 4, SHORTEST_PAGE, LONGEST_PAGE);
    return WriterOptions.DEFAULT.withPageRows(page).withRowGroupRows(page * PAGES_IN_ROW_GROUP);
  }

  private StoredCopy.Part writePart(
      Exchange chunks, WriterOptions options, int run, String name, OutputStream out)
      throws IOException {
    ParquetWriter writer = new ParquetWriter(schema, out, options, HEAP_BYTES);
    writer.encodeWith(steps -> context.run(steps.stream().map(PartWriter::task).toList()));
    int rowGroups = Math.clamp(MOST_COLUMN_CHUNKS / schema.size(), 1, MOST_ROW_GROUPS);
    long rows = 0;
    int firstSource = Integer.MAX_VALUE;
    int lastSource = -1;
    for (; pending != null && writer.rowGroups() < rowGroups; pending = chunks.next()) {
      Batch chunk = pending;
      writer.write(chunk);
      Buffer sources = chunk.column(schema.size() - 1).values();
      for (int row = 0; numbered && row < chunk.size(); row++) {
        firstSource = Math.min(firstSource, sources.getInt(row));
        lastSource = Math.max(lastSource, sources.getInt(row));
      }
      rows += chunk.size();
      progress.advanced(chunk.size());
    }
    writer.finish();
    return new StoredCopy.Part(
        name, run, rows, writer.rowGroups(), files.size(name), firstSource, lastSource);
  }

  private static Task task(Runnable step) {
    return () -> {
      step.run();
      return Task.Progress.DONE;
    };
  }
}
