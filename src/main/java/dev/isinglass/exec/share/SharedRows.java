package dev.isinglass.exec.share;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.exec.ConcatSource;
import dev.isinglass.exec.Exchange;
import dev.isinglass.exec.Operator;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.exec.RowSource;
import dev.isinglass.exec.Source;
import dev.isinglass.exec.spill.KeptRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An operator's rows, computed when first opened and kept in their order for each further reader.
public final class SharedRows implements Operator {
  private final Operator input;
  private final List<DataType> types;
  private final QueryContext context;
  private @Nullable KeptRows kept;

  public SharedRows(Operator input, List<DataType> types, QueryContext context) {
    this.input = input;
    this.types = types;
    this.context = context;
  }

  /// The operator that holds all readers of these rows, such that they are freed with its own.
  public Operator around(Operator readers) {
    return () ->
        new ConcatSource(List.of(readers.open(), new RowSource(Batch.of(0), null, 0, this::free)));
  }

  @Override
  public Source open() {
    if (kept == null) {
      kept = new KeptRows(types, context);
      try (Source source = input.open();
          Exchange rows = new Exchange(source, types, Exchange.LARGE_CHUNKS, true, context)) {
        for (Batch chunk = rows.next(); chunk != null; chunk = rows.next()) {
          kept.append(chunk);
        }
      }
    }
    return kept.read(() -> {});
  }

  private void free() {
    if (kept != null) {
      kept.close();
    }
  }
}
