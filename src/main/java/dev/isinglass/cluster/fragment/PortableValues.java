package dev.isinglass.cluster.fragment;

import dev.isinglass.expr.Callee;
import dev.isinglass.expr.aggregate.AggregateFunction;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.plan.physical.DynamicFilter;
import dev.isinglass.plugin.Functions;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.s3.BucketCredentials;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/// Writes values for another process of the same build, so the bytes have no version.
///
/// Records go as their components, and functions as their keys. A table is left out, and the reader
/// supplies one. Any other object of the engine's makes the writing fail.
public final class PortableValues {
  private static final String OWN_CLASSES = "dev.isinglass.";
  private static final ObjectInputFilter PLAIN =
      ObjectInputFilter.Config.createFilter(
          "java.lang.*;java.math.*;java.time.*;java.util.*;" + OWN_CLASSES + "**;!*");

  private static final ClassValue<Anatomy> ANATOMIES =
      new ClassValue<>() {
        @Override
        protected Anatomy computeValue(Class<?> type) {
          return new Anatomy(type);
        }
      };

  private record Components(Class<?> type, List<@Nullable Object> values) implements Serializable {}

  private record FunctionKey(String key) implements Serializable {}

  private record AggregateKey(String key) implements Serializable {}

  private record Credentials(List<String> revealed) implements Serializable {}

  private record SomeTable() implements Serializable {}

  /// What the keys and the table of a plan stand for.
  public record Lookup(Functions functions, @Nullable Table table) {}

  private PortableValues() {}

  public static byte[] write(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Deflater fast = new Deflater(Deflater.BEST_SPEED);
        ObjectOutputStream out =
            new ObjectOutputStream(new DeflaterOutputStream(bytes, fast)) {
              {
                enableReplaceObject(true);
              }

              @Override
              protected Object replaceObject(Object part) {
                return plain(part);
              }
            }) {
      out.writeObject(value);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return bytes.toByteArray();
  }

  /// For a value that holds no plan.
  public static <T> T read(byte[] bytes, Class<T> type) {
    return read(bytes, type, new Lookup(Functions.empty(), null));
  }

  public static <T> T read(byte[] bytes, Class<T> type, Lookup lookup) {
    try (ObjectInputStream in =
        new ObjectInputStream(
            new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes)))) {
          {
            enableResolveObject(true);
            setObjectInputFilter(PLAIN);
          }

          @Override
          protected Object resolveObject(Object part) {
            return revived(part, lookup);
          }
        }) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException failure) {
      throw new IllegalStateException("Cannot read a " + type.getSimpleName(), failure);
    }
  }

  private static Object plain(Object value) {
    return switch (value) {
      case Table _ -> new SomeTable();
      case Callee function when !(function instanceof DynamicFilter) ->
          new FunctionKey(function.key());
      case AggregateFunction function -> new AggregateKey(function.key());
      case BucketCredentials credentials -> new Credentials(credentials.revealed());
      case Record whole ->
          new Components(whole.getClass(), ANATOMIES.get(whole.getClass()).takeApart(whole));
      case List<?> items -> new ArrayList<>(items);
      default -> value;
    };
  }

  private static Object revived(Object value, Lookup lookup) {
    return switch (value) {
      case SomeTable _ -> Objects.requireNonNull(lookup.table());
      case FunctionKey(String key) ->
          FunctionCatalog.functionOfKey(key, lookup.functions()).orElseThrow(() -> unknown(key));
      case AggregateKey(String key) ->
          FunctionCatalog.aggregateOfKey(key).orElseThrow(() -> unknown(key));
      case Credentials(List<String> revealed) -> BucketCredentials.of(revealed);
      case Components parts -> ANATOMIES.get(parts.type()).assemble(parts.values());
      default -> value;
    };
  }

  private static IllegalStateException unknown(String key) {
    return new IllegalStateException("There is no function " + key + " here");
  }

  /// The way into and out of one of the engine's record classes.
  private static final class Anatomy {
    private final Class<?> type;
    private final RecordComponent[] components;
    private final Constructor<?> constructor;

    Anatomy(Class<?> type) {
      if (!type.isRecord() || !type.getName().startsWith(OWN_CLASSES)) {
        throw new IllegalArgumentException("Not a plain value: " + type);
      }
      this.type = type;
      this.components = type.getRecordComponents();
      try {
        this.constructor =
            type.getConstructor(
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      } catch (NoSuchMethodException hidden) {
        throw new IllegalArgumentException("Not a public record: " + type, hidden);
      }
    }

    List<@Nullable Object> takeApart(Record whole) {
      List<@Nullable Object> values = new ArrayList<>(components.length);
      try {
        for (RecordComponent component : components) {
          values.add(component.getAccessor().invoke(whole));
        }
      } catch (ReflectiveOperationException failure) {
        throw new IllegalArgumentException("Cannot take apart a " + type, failure);
      }
      return values;
    }

    Object assemble(List<@Nullable Object> values) {
      try {
        return constructor.newInstance(values.toArray());
      } catch (ReflectiveOperationException failure) {
        throw new IllegalStateException("Cannot make a " + type, failure);
      }
    }
  }
}
