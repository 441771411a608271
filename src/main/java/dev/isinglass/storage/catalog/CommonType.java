package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The type that holds the values of a column whose files disagree. It is made of all their types
/// at once, so their order cannot matter.
final class CommonType {
  private CommonType() {}

  static Optional<DataType> of(Collection<DataType> all) {
    List<DataType> types = all.stream().filter(t -> t.kind() != Kind.NULL).distinct().toList();
    if (types.size() <= 1) {
      return Optional.of(types.isEmpty() ? DataType.NULL : types.getFirst());
    }
    EnumSet<Kind> kinds = EnumSet.noneOf(Kind.class);
    types.forEach(type -> kinds.add(type.kind()));
    int precision = types.stream().mapToInt(DataType::precision).max().orElseThrow();
    if (kinds.stream().allMatch(Kind::isNumeric)) {
      return number(types, kinds);
    }
    if (kinds.stream().allMatch(kind -> kind.isTimestamp() || kind == Kind.DATE)) {
      Kind kind = kinds.contains(Kind.TIMESTAMP_TZ) ? Kind.TIMESTAMP_TZ : Kind.TIMESTAMP;
      return Optional.of(new DataType(kind, precision, 0, List.of()));
    }
    if (kinds.equals(EnumSet.of(Kind.VARCHAR, Kind.VARBINARY))) {
      return Optional.of(DataType.VARBINARY);
    }
    if (kinds.size() > 1) {
      return Optional.empty();
    }
    return switch (types.getFirst().kind()) {
      case INTERVAL -> Optional.of(DataType.INTERVAL_NANOS);
      case LIST -> child(types, 0).map(DataType::list);
      case MAP -> child(types, 0).flatMap(key -> child(types, 1).map(v -> DataType.map(key, v)));
      case STRUCT -> struct(types);
      default -> Optional.empty();
    };
  }

  private static Optional<DataType> number(List<DataType> types, EnumSet<Kind> kinds) {
    if (kinds.stream().anyMatch(Kind::isFloat)) {
      return Optional.of(DataType.DOUBLE);
    }
    if (!kinds.contains(Kind.DECIMAL)) {
      return types.stream().max(Comparator.comparingInt(CommonType::wholeDigits));
    }
    int scale = types.stream().mapToInt(DataType::scale).max().orElseThrow();
    int digits = scale + types.stream().mapToInt(CommonType::wholeDigits).max().orElseThrow();
    return digits <= DataType.MAX_DECIMAL_DIGITS
        ? Optional.of(DataType.decimal(digits, scale))
        : Optional.empty();
  }

  private static int wholeDigits(DataType type) {
    return switch (type.kind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> type.precision() - type.scale();
    };
  }

  private static Optional<DataType> child(List<DataType> types, int index) {
    return of(types.stream().map(type -> type.child(index)).toList());
  }

  /// Members are matched by name as columns are.
  private static Optional<DataType> struct(List<DataType> types) {
    List<List<String>> nameLists =
        types.stream().map(type -> type.children().stream().map(Field::name).toList()).toList();
    if (nameLists.stream().anyMatch(list -> Set.copyOf(list).size() < list.size())) {
      return Optional.empty();
    }
    ColumnNames names = new ColumnNames(nameLists);
    Map<String, List<Field>> members = new LinkedHashMap<>();
    for (DataType type : types) {
      for (Field member : type.children()) {
        members.computeIfAbsent(names.key(member.name()), _ -> new ArrayList<>()).add(member);
      }
    }
    List<Field> fields = new ArrayList<>();
    for (List<Field> found : members.values()) {
      of(found.stream().map(Field::type).toList())
          .ifPresent(type -> fields.add(new Field(found.getFirst().name(), type)));
    }
    return fields.size() == members.size()
        ? Optional.of(DataType.struct(fields))
        : Optional.empty();
  }
}
