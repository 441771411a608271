package dev.isinglass.plan.logical;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.Store;
import java.util.ArrayList;
import java.util.List;

/// What the rewrites of one query share: its columns, the constant folder, and the clock.
public final class Workspace {
  /// Decorrelation copies parts of a query, so nested sub-queries can multiply.
  private static final int MAX_COLUMNS = 500_000;

  private final List<Field> columns = new ArrayList<>();
  private final ConstantFolder folder;
  private final Runnable checkpoint;
  private int stores;

  public Workspace(ConstantFolder folder, Runnable checkpoint) {
    this.folder = folder;
    this.checkpoint = checkpoint;
  }

  public Expr.Column newColumn(String name, DataType type) {
    if (columns.size() == MAX_COLUMNS) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "The query is too complex: its plan needs more than " + MAX_COLUMNS + " columns");
    }
    columns.add(new Field(name, type));
    return column(columns.size() - 1);
  }

  /// A new column with the name and type of `like`.
  public Expr.Column newColumn(Expr.Column like) {
    return newColumn(field(like).name(), like.type());
  }

  public Store newStore(boolean perRound, boolean canFail) {
    return new Store(++stores, perRound, canFail);
  }

  public Expr.Column column(int number) {
    return new Expr.Column(number, columns.get(number).type());
  }

  public Field field(Expr.Column column) {
    return columns.get(column.index());
  }

  /// All columns so far, each at its number: every expression of the logical plan is an expression
  /// over this schema.
  public Schema schema() {
    return new Schema(columns);
  }

  public ConstantFolder folder() {
    return folder;
  }

  /// Throws if the query was cancelled or has been planned for too long.
  public void checkpoint() {
    checkpoint.run();
  }
}
