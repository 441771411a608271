package dev.isinglass.postgres.catalog;

import com.google.common.io.Resources;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Schema;
import dev.isinglass.expr.Casts;
import dev.isinglass.sql.parser.TypeParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The name and the columns of one of PostgreSQL's own relations, as `relations.txt` lists them.
record SystemRelation(String namespace, String name, long oid, Schema schema) {
  /// By qualified name.
  static final Map<String, SystemRelation> ALL = load();

  String qualifiedName() {
    return namespace + "." + name;
  }

  /// Begins a row. A number that it is not given is 0, a truth false, and anything else NULL.
  RowDraft row() {
    return new RowDraft();
  }

  final class RowDraft {
    private final List<@Nullable Object> values = new ArrayList<>();

    private RowDraft() {
      for (DataType type : schema.types()) {
        Kind kind = type.kind();
        values.add(
            namespace.equals(PgCatalog.OWN_SCHEMA) && (kind.isNumeric() || kind == Kind.BOOLEAN)
                ? Casts.convert(0L, DataType.BIGINT, type)
                : null);
      }
    }

    RowDraft with(String column, @Nullable Object value) {
      int at = 0;
      while (!schema.name(at).equals(column)) {
        at++;
      }
      values.set(at, value instanceof Integer number ? (Object) number.longValue() : value);
      return this;
    }

    List<@Nullable Object> values() {
      return values;
    }
  }

  private static Map<String, SystemRelation> load() {
    String text;
    try {
      text =
          Resources.toString(
              Resources.getResource(SystemRelation.class, "relations.txt"), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    Map<String, SystemRelation> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    text.replace("\n  ", " ")
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .map(line -> parse(line.split(" ", -1)))
        .forEach(relation -> all.put(relation.qualifiedName(), relation));
    return Collections.unmodifiableMap(all);
  }

  private static SystemRelation parse(String[] words) {
    String[] name = words[0].split("\\.", -1);
    List<Field> columns =
        Stream.of(words)
            .skip(2)
            .map(word -> word.split(":", -1))
            .map(
                column ->
                    new Field(
                        column[0],
                        column.length == 1 ? DataType.VARCHAR : TypeParser.parse(column[1]).type()))
            .toList();
    return new SystemRelation(name[0], name[1], Long.parseLong(words[1]), new Schema(columns));
  }
}
