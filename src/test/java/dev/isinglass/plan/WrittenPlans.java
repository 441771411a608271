package dev.isinglass.plan;

import dev.isinglass.expr.Callee;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.plan.physical.PlanNode;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.TableKey;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Writes plans with Java's object streams. Tables and functions go as their keys, and records as
/// their components; any other object of the engine's makes the writing fail.
final class WrittenPlans {
  private record Components(Class<?> type, List<Object> values) implements Serializable {}

  private record FunctionKey(String key) {}

  private record AggregateKey(String key) {}

  private WrittenPlans() {}

  static byte[] write(PlanNode plan) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object value) {
            return plain(value);
          }
        }) {
      out.writeObject(plan);
    }
    return bytes.toByteArray();
  }

  static PlanNode read(byte[] bytes, PlanningContext context)
      throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          {
            enableResolveObject(true);
          }

          @Override
          protected Object resolveObject(Object value) {
            return value instanceof Components written ? lookUp(make(written), context) : value;
          }
        }) {
      return (PlanNode) in.readObject();
    }
  }

  private static Object plain(Object value) {
    return switch (value) {
      case PlanNode.Extension placed -> plain(placed.replaced());
      case Table table -> plain(table.key());
      case DynamicFilter.JoinBounds bounds -> components(bounds);
      case Callee function -> components(new FunctionKey(function.key()));
      case AggregateFunction function -> components(new AggregateKey(function.key()));
      case Record record -> components(record);
      case List<?> items -> new ArrayList<>(items);
      default -> value;
    };
  }

  private static Object lookUp(Object value, PlanningContext context) {
    return switch (value) {
      case TableKey key -> key.in(context.tables()).orElseThrow();
      case FunctionKey(String key) ->
          FunctionCatalog.functionOfKey(key, context.functions()).orElseThrow();
      case AggregateKey(String key) -> FunctionCatalog.aggregateOfKey(key).orElseThrow();
      default -> value;
    };
  }

  private static Components components(Record record) {
    List<Object> values = new ArrayList<>();
    try {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        values.add(component.getAccessor().invoke(record));
      }
    } catch (ReflectiveOperationException hidden) {
      throw new IllegalArgumentException("Not a plain value: " + record.getClass(), hidden);
    }
    return new Components(record.getClass(), values);
  }

  private static Object make(Components written) {
    Class<?>[] types =
        Stream.of(written.type.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      return written.type.getDeclaredConstructor(types).newInstance(written.values.toArray());
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("Cannot make " + written.type, failure);
    }
  }
}
