package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.Workers;
import dev.isinglass.exec.hash.KeyTable;
import dev.isinglass.expr.aggregate.Accumulator;
import dev.isinglass.plan.physical.Aggregate;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A hash table of groups with the state of each aggregate. For one worker, until it is sealed.
final class GroupStates implements AutoCloseable {
  private final Aggregate node;
  private final Memory memory;
  private final @Nullable KeyTable table;
  private final Vector[] keys;
  private final Vector[] incomingKeys;
  private final List<Accumulation> calls;
  private final int[] ids = new int[Batch.CAPACITY];
  private final int[] freshRows = new int[Batch.CAPACITY];

  GroupStates(Aggregate node, Memory parent) {
    List<DataType> inputTypes = node.input().schema().types();
    List<DataType> keyTypes = node.keys().stream().map(inputTypes::get).toList();
    this.node = node;
    this.memory = parent.child();
    this.table = keyTypes.isEmpty() ? null : new KeyTable(keyTypes, memory);
    this.keys = Vector.allocate(keyTypes, memory);
    this.incomingKeys = new Vector[keys.length];
    this.calls =
        node.calls().stream().map(call -> new Accumulation(call, inputTypes, memory)).toList();
    grow();
  }

  int size() {
    return table == null ? 1 : table.size();
  }

  long bytes() {
    return memory.used();
  }

  /// Makes room for about this many groups.
  void reserve(int groups) {
    if (table != null) {
      table.reserve(groups);
    }
  }

  /// Takes rows of the aggregate's input.
  void add(Batch batch) {
    for (int key = 0; key < keys.length; key++) {
      incomingKeys[key] = batch.column(node.keys().get(key));
    }
    findGroups(batch.size());
    for (Accumulation call : calls) {
      call.add(batch, ids, table == null);
    }
  }

  /// The columns of [#export]'s batches: the keys, then each call's state.
  List<DataType> stateTypes() {
    return Stream.concat(
            Arrays.stream(keys).map(Vector::type),
            mergeables().flatMap(call -> call.stateTypes().stream()))
        .toList();
  }

  /// Takes rows that another table exported.
  void merge(Batch states) {
    Arrays.setAll(incomingKeys, states::column);
    findGroups(states.size());
    int first = keys.length;
    for (Accumulator.Mergeable call : mergeables().toList()) {
      Vector[] own =
          IntStream.range(first, first + call.stateTypes().size())
              .mapToObj(states::column)
              .toArray(Vector[]::new);
      call.merge(own, ids, states.size());
      first += own.length;
    }
  }

  /// Hands every group's key and state to `consumer`, a batch at a time.
  void export(Consumer<Batch> consumer) {
    try (Memory scratch = memory.child()) {
      Vector[] columns = Vector.allocate(stateTypes(), scratch);
      for (int from = 0; from < size(); from += Batch.CAPACITY) {
        int count = Math.min(Batch.CAPACITY, size() - from);
        sliceKeys(from, count, columns);
        int first = keys.length;
        for (Accumulator.Mergeable call : mergeables().toList()) {
          int end = first + call.stateTypes().size();
          call.export(from, count, Arrays.copyOfRange(columns, first, end));
          first = end;
        }
        consumer.accept(Batch.of(count, columns));
      }
    }
  }

  /// Ends the input.
  void seal(Workers workers) {
    calls.forEach(call -> call.seal(workers));
  }

  /// Fills `columns`, of the node's types, with the results of some groups.
  Batch results(int from, int count, Vector[] columns) {
    sliceKeys(from, count, columns);
    for (int index = 0; index < calls.size(); index++) {
      calls.get(index).accumulator().finish(from, count, columns[keys.length + index]);
    }
    return Batch.of(count, columns);
  }

  @Override
  public void close() {
    memory.close();
  }

  private void findGroups(int count) {
    if (table == null) {
      return;
    }
    int before = table.size();
    table.insert(incomingKeys, count, ids);
    if (table.size() > before) {
      int fresh = KeyTable.firstRows(ids, count, before, freshRows);
      for (int key = 0; key < keys.length; key++) {
        Copy.append(incomingKeys[key], freshRows, 0, fresh, keys[key]);
        Order.normalizeFloats(keys[key], before);
      }
      grow();
    }
  }

  private void grow() {
    for (Accumulation call : calls) {
      call.accumulator().grow(size());
    }
  }

  private void sliceKeys(int from, int count, Vector[] columns) {
    for (int key = 0; key < keys.length; key++) {
      Copy.slice(keys[key], from, count, columns[key]);
    }
  }

  private Stream<Accumulator.Mergeable> mergeables() {
    return calls.stream().map(call -> (Accumulator.Mergeable) call.accumulator());
  }
}
