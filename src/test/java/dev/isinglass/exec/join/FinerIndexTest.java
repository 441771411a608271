package dev.isinglass.exec.join;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Memory;
import dev.isinglass.column.MemoryPool;
import dev.isinglass.column.Schema;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.Cancellation;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.plan.physical.Join;
import dev.isinglass.plan.physical.ValuesNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class FinerIndexTest {
  /// A reader cannot decode a column again after a failure, so falling back would misread it.
  @Test
  void aColumnThatCannotBeReadFailsTheJoin() {
    DataType type = DataType.BIGINT;
    ValuesNode side = new ValuesNode(new Schema(List.of(new Field("k", type))), List.of());
    Expr equal = Exprs.predicate(Builtin.EQUAL, new Expr.Column(0, type), new Expr.Column(1, type));
    Join join = new Join(Join.Type.INNER, side, side, List.of(), equal, List.of());
    IsinglassException damage = new IsinglassException(ErrorCode.BAD_FILE, "A damaged page");
    Batch damaged =
        new Batch() {
          @Override
          public int size() {
            return 1;
          }

          @Override
          public Vector column(int index) {
            throw damage;
          }
        };
    try (MemoryPool pool = new MemoryPool(1 << 24);
        Memory memory = pool.open()) {
      Vector keys = new Vector(type, memory);
      for (long key = 0; key < 10; key++) {
        Values.append(keys, key);
      }
      RowBuffer rows = new RowBuffer(List.of(type), false, memory);
      rows.append(Batch.of(keys.size(), keys));
      Cancellation never = new Cancellation();
      JoinTable table = new JoinTable(join, rows, memory, never);
      FinerIndex index = FinerIndex.of(join, table, new ExpressionCompiler(), never).orElseThrow();

      assertThatThrownBy(() -> index.prober(memory).test(damaged, new int[1])).isSameAs(damage);
    }
  }
}
