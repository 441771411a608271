package dev.isinglass.sql.expression;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.Clocks;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.OuterRow;
import dev.isinglass.sql.scope.Scope;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finds what a name such as `a`, `t.a` or `t.a.field` refers to.
public final class ColumnResolver {
  private ColumnResolver() {}

  /// @param outer the enclosing query that has the column; null for the block's own
  /// @param parts how many parts of the name it took; the rest are fields of a struct
  private record Found(Scope.Entry entry, @Nullable OuterRow outer, int parts) {}

  static Expr resolve(Block block, Syntax.Name name) {
    Found found = find(block, name);
    if (found == null && name.parts().size() > 2 && Names.isSchema(name.parts().getFirst())) {
      return resolve(
          block, new Syntax.Name(name.at(), name.parts().subList(1, name.parts().size())));
    }
    if (found == null) {
      return withoutColumn(block, name);
    }
    (found.outer == null ? block : found.outer.block()).named.add(found.entry);
    Expr value = found.outer == null ? found.entry.value() : found.outer.read(found.entry, name);
    for (String field : name.parts().subList(found.parts, name.parts().size())) {
      value = field(value, field);
    }
    return value;
  }

  /// The name's last part as the file spells it.
  public static String spelling(Block block, Syntax.Name name) {
    Found found = find(block, name);
    if (found == null) {
      return name.parts().getLast();
    }
    Field field = new Field(found.entry.name(), found.entry.value().type());
    for (String part : name.parts().subList(found.parts, name.parts().size())) {
      field = field.type().children().get(position(field.type(), part));
    }
    return field.name();
  }

  public static List<Expr> fields(Expr struct) {
    return IntStream.range(0, struct.type().children().size())
        .mapToObj(i -> Calls.of(Builtin.FIELD, struct, Exprs.number(i)))
        .toList();
  }

  static Expr field(Expr struct, String name) {
    return Calls.of(Builtin.FIELD, struct, Exprs.number(position(struct.type(), name)));
  }

  private static int position(DataType struct, String name) {
    if (struct.kind() != Kind.STRUCT) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "Cannot take the field " + name + " of " + struct + ", which is no struct");
    }
    List<Field> fields = Names.matching(name, struct.children(), Field::name);
    if (fields.size() != 1) {
      List<String> known = struct.children().stream().map(Field::name).toList();
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          (fields.isEmpty() ? "Unknown field " : "Ambiguous field ")
              + name
              + Suggestions.didYouMean(name, known));
    }
    return struct.children().indexOf(fields.getFirst());
  }

  /// A table's column, in the nearest query that has the table; else the nearest column.
  private static @Nullable Found find(Block block, Syntax.Name name) {
    String first = name.parts().getFirst();
    OuterRow outer = null;
    for (Block level = block; level != null; level = outer == null ? null : outer.block()) {
      List<Scope.Entry> table = name.parts().size() > 1 ? level.scope.ofTable(first) : List.of();
      List<Scope.Entry> qualified =
          table.isEmpty() ? table : Names.matching(name.parts().get(1), table, Scope.Entry::name);
      if (!qualified.isEmpty()) {
        return new Found(only(block, name, qualified), outer, 2);
      }
      List<Scope.Entry> columns = level.scope.named(first);
      boolean isStruct =
          columns.stream().anyMatch(entry -> entry.value().type().kind() == Kind.STRUCT);
      if (!columns.isEmpty() && (name.isSimple() || isStruct)) {
        return new Found(only(block, name, columns), outer, 1);
      }
      if (!table.isEmpty()) {
        throw unknown(block, name, name.parts().get(1), table);
      }
      outer = level.environment.outer();
    }
    return null;
  }

  private static Scope.Entry only(Block block, Syntax.Name name, List<Scope.Entry> found) {
    if (found.size() > 1) {
      String choices =
          found.stream()
              .map(it -> it.table().isEmpty() ? it.name() : it.table() + "." + it.name())
              .limit(3)
              .collect(Collectors.joining(" or "));
      throw block.environment.invalid(
          name, "Column " + name.text() + " is ambiguous: it could be " + choices);
    }
    String refusal = found.getFirst().refusal();
    if (refusal != null) {
      // A column that the table shows is refused only for what its files hold.
      throw found.getFirst().visibility() == Scope.Visibility.BY_NAME
          ? block.environment.invalid(name, refusal)
          : new IsinglassException(ErrorCode.BAD_FILE, refusal);
    }
    return found.getFirst();
  }

  private static Expr withoutColumn(Block block, Syntax.Name name) {
    String first = name.parts().getFirst();
    if (!name.isSimple()) {
      List<Scope.Entry> columns = block.scope.named(first);
      if (!columns.isEmpty()) {
        return field(columns.getFirst().value(), name.parts().get(1));
      }
      List<String> tables =
          block.scope.entries().stream().map(Scope.Entry::table).distinct().toList();
      throw block.environment.invalid(
          name, "No table in FROM is named " + first + Suggestions.didYouMean(first, tables));
    }
    List<Scope.Entry> aliases =
        block.clause() == Block.Clause.AGGREGATE ? List.of() : block.aliases.apply(first);
    if (!aliases.isEmpty()) {
      return block.share(only(block, name, aliases).value(), 2);
    }
    String word = first.toLowerCase(Locale.ROOT);
    return Clocks.KEYWORDS.contains(word)
        ? block.environment.analysis().clock(word)
        : block
            .environment
            .supplement()
            .keyword(word)
            .orElseThrow(() -> unknown(block, name, first, block.scope.entries()));
  }

  private static IsinglassException unknown(
      Block block, Syntax.Name at, String name, List<Scope.Entry> known) {
    return block.environment.invalid(
        at,
        "Unknown column "
            + at.text()
            + Suggestions.didYouMean(name, known.stream().map(Scope.Entry::name).toList()));
  }
}
