package dev.isinglass.exec.aggregate;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.plan.physical.AggregateCall;
import dev.isinglass.plan.physical.SortKey;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/// Rows that some of an aggregation's calls take.
///
/// @param columns the columns of the source that are read: the keys, then what the calls need
/// @param types the types of those columns
/// @param calls over those columns, each under its number among all of the aggregation's calls
record Intake(
    List<Integer> columns, List<DataType> types, SortedMap<Integer, AggregateCall> calls) {
  /// @param calls over the columns of the source
  static Intake of(
      List<DataType> sourceTypes, List<Integer> keys, SortedMap<Integer, AggregateCall> calls) {
    List<Integer> columns = keysAnd(keys, calls.values().stream().flatMap(Intake::columnsOf));
    SortedMap<Integer, AggregateCall> moved = new TreeMap<>(calls);
    moved.replaceAll((_, call) -> renumbered(call, columns::indexOf));
    return new Intake(columns, columns.stream().map(sourceTypes::get).toList(), moved);
  }

  /// The keys, then once each of the other columns.
  static List<Integer> keysAnd(List<Integer> keys, Stream<Integer> columns) {
    return Stream.concat(keys.stream(), columns.filter(column -> !keys.contains(column)).distinct())
        .toList();
  }

  static Stream<Integer> columnsOf(AggregateCall call) {
    return Stream.of(
            call.args().stream(),
            call.order().stream().map(SortKey::column),
            Stream.of(call.filter()))
        .flatMap(columns -> columns)
        .filter(column -> column >= 0);
  }

  static AggregateCall renumbered(AggregateCall call, IntUnaryOperator column) {
    return new AggregateCall(
        call.function(),
        call.args().stream().map(column::applyAsInt).toList(),
        call.distinct(),
        call.filter() < 0 ? -1 : column.applyAsInt(call.filter()),
        call.order().stream()
            .map(
                key ->
                    new SortKey(
                        column.applyAsInt(key.column()), key.descending(), key.nullsFirst()))
            .toList(),
        call.result());
  }

  /// The [#columns] of a batch of the source.
  Batch view(Batch source) {
    return new Batch() {
      @Override
      public int size() {
        return source.size();
      }

      @Override
      public Vector column(int index) {
        return source.column(columns.get(index));
      }
    };
  }
}
