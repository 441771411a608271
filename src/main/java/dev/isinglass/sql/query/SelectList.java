package dev.isinglass.sql.query;

import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.expression.ColumnResolver;
import dev.isinglass.sql.function.AggregateUse;
import dev.isinglass.sql.function.Clocks;
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.parser.ParsedSql;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/// The items of a select list, with `*` spelt out.
final class SelectList {
  private static final int LONGEST_DERIVED_NAME = 80;

  private final Block block;
  private final List<Item> items = new ArrayList<>();

  /// The items that have an alias.
  private final List<Item> aliases = new ArrayList<>();

  /// How many of the aliases can be used: while an item is bound, those before it.
  private int visible;

  /// A column of the result. GROUP BY binds the items that it names; the rest are bound after it.
  private static final class Item {
    final String name;
    final SqlNode node;
    @Nullable Expr value;
    int aliasesBefore;
    boolean followsGrouping;

    Item(String name, SqlNode node, @Nullable Expr value) {
      this.name = name;
      this.node = node;
      this.value = value;
    }
  }

  SelectList(Block block, List<SqlNode> nodes) {
    this.block = block;
    int star = 0;
    for (SqlNode node : nodes) {
      Mark mark =
          node instanceof SqlCall call
              ? block.environment.sql().mark(call.getOperator().getName())
              : null;
      if (mark == Mark.Placeholder.STAR_EXCLUDE || mark == Mark.Placeholder.STAR_REPLACE) {
        amend(
            items.subList(star, items.size()),
            (SqlCall) node,
            mark == Mark.Placeholder.STAR_REPLACE);
      } else if (node instanceof SqlIdentifier identifier && identifier.isStar()) {
        star = items.size();
        List<Scope.Entry> columns = star(identifier);
        block.environment.expansion().countColumns(columns.size());
        columns.forEach(entry -> items.add(new Item(entry.name(), node, entry.value())));
      } else if (node.getKind() == SqlKind.AS) {
        SqlCall aliased = (SqlCall) node;
        items.add(new Item(Names.of(aliased.operand(1)), aliased.operand(0), null));
        aliases.add(items.getLast());
      } else {
        items.add(new Item(name(node), node, null));
      }
    }
    for (Item item : items) {
      item.aliasesBefore = visible;
      visible += visible < aliases.size() && aliases.get(visible).equals(item) ? 1 : 0;
    }
  }

  /// Applies EXCLUDE or REPLACE to the columns of a `*`.
  private void amend(List<Item> columns, SqlCall option, boolean replace) {
    List<SqlNode> operands = option.getOperandList();
    int step = replace ? 2 : 1;
    for (int i = 0; i < operands.size(); i += step) {
      SqlNode named = operands.get(Math.min(i + step, operands.size()) - 1);
      if (i + step > operands.size() || !(named instanceof SqlIdentifier name && name.isSimple())) {
        throw block.environment.invalid(
            named,
            replace ? "Expected value AS column" : "Expected a column's name, without its table's");
      }
      List<Item> found = Names.matching(name.getSimple(), columns, item -> item.name);
      if (found.isEmpty()) {
        throw block.environment.invalid(
            named,
            "Unknown column "
                + name.getSimple()
                + Suggestions.didYouMean(name.getSimple(), names()));
      }
      SqlNode value = operands.get(i);
      if (replace) {
        columns.replaceAll(item -> found.contains(item) ? new Item(item.name, value, null) : item);
      } else {
        columns.removeAll(found);
      }
    }
    if (columns.isEmpty()) {
      throw block.environment.invalid(option, "EXCLUDE leaves no column");
    }
  }

  List<String> names() {
    return items.stream().map(item -> item.name).toList();
  }

  SqlNode node(int position) {
    return items.get(position).node;
  }

  List<Expr> values() {
    return items.stream().map(this::value).toList();
  }

  /// What an alias stands for in WHERE, GROUP BY and the items after its own.
  List<Scope.Entry> aliased(String name) {
    return withAlias(name, visible).stream()
        .map(item -> new Scope.Entry("", item.name, reused(item), Scope.Visibility.EVERYWHERE))
        .toList();
  }

  private List<Item> withAlias(String name, int known) {
    return Clocks.keyword(block.environment.analysis(), name) == null
        ? Names.matching(name, aliases.subList(0, known), item -> item.name)
        : List.of();
  }

  /// An item that is not bound yet is bound afresh for each use, since a sub-query reads its
  /// enclosing row differently before and after grouping. A volatile one must stay one value.
  private Expr reused(Item item) {
    boolean early = item.value == null;
    Expr value = value(item);
    if (early && !(block.slot(value) instanceof Slot.Once)) {
      item.value = null;
    }
    return value;
  }

  /// In GROUP BY a name is the input's column, and an alias only if there is no such column.
  Expr groupKey(SqlNode key) {
    boolean isColumn =
        key instanceof SqlIdentifier name
            && name.isSimple()
            && !block.scope.named(name.getSimple()).isEmpty();
    return isColumn ? block.bind(key) : key(key, this::groupedValue);
  }

  /// The keys of `GROUP BY ALL`: the items that are not constant and hold no aggregate.
  List<Expr> plainValues() {
    items.forEach(item -> item.followsGrouping = followsGrouping(item.node, item.aliasesBefore));
    return items.stream()
        .filter(item -> !item.followsGrouping)
        .map(this::value)
        .filter(value -> !Exprs.columns(value).isEmpty())
        .distinct()
        .toList();
  }

  /// @param known how many aliases the node can see
  private boolean followsGrouping(@Nullable SqlNode node, int known) {
    if (node instanceof SqlNodeList nodes) {
      return nodes.stream().anyMatch(part -> followsGrouping(part, known));
    }
    if (node instanceof SqlIdentifier name && name.isSimple()) {
      return block.scope.named(name.getSimple()).isEmpty()
          && withAlias(name.getSimple(), known).stream().anyMatch(item -> item.followsGrouping);
    }
    return node instanceof SqlCall call
        && !QueryBinder.isQuery(call)
        && (call.getKind() == SqlKind.OVER
            || AggregateUse.isAggregate(call.getOperator().getName().toLowerCase(Locale.ROOT))
            || call.getOperandList().stream().anyMatch(part -> followsGrouping(part, known)));
  }

  /// A grouping set blanks its keys, so a constant that is one becomes a column. The same constant
  /// elsewhere stays as it is.
  private Expr groupedValue(Item item) {
    if (value(item) instanceof Expr.Literal constant) {
      item.value = block.column(new Slot.Once(constant), constant.type());
    }
    return value(item);
  }

  /// In ORDER BY and DISTINCT ON a position or a name is first of all the result's column.
  Expr sortKey(SqlNode key) {
    return key(key, this::value);
  }

  private Expr key(SqlNode key, Function<Item, Expr> value) {
    if (key instanceof SqlNumericLiteral number && number.isExact() && number.isInteger()) {
      BigDecimal position = number.getValueAs(BigDecimal.class);
      if (position.signum() <= 0 || position.compareTo(BigDecimal.valueOf(items.size())) > 0) {
        throw block.environment.invalid(key, "Position " + position + " is not in the select list");
      }
      return value.apply(items.get(position.intValue() - 1));
    }
    if (key instanceof SqlIdentifier name && name.isSimple()) {
      List<Expr> named =
          Names.matching(name.getSimple(), items, item -> item.name).stream()
              .map(value)
              .distinct()
              .toList();
      if (named.size() > 1) {
        throw block.environment.invalid(
            key, "Several result columns are named " + name.getSimple());
      }
      if (!named.isEmpty()) {
        return named.getFirst();
      }
    }
    return block.bind(key);
  }

  private Expr value(Item item) {
    if (item.value == null) {
      int before = visible;
      visible = item.aliasesBefore;
      Expr value = block.bind(item.node);
      visible = before;
      if (block.environment.outer() == null) {
        value = block.environment.supplement().shown(value);
      }
      // Other clauses may name the item, and must then see the value that the result shows.
      item.value = block.isVolatile(value) ? block.share(value, 2) : value;
    }
    return item.value;
  }

  private List<Scope.Entry> star(SqlIdentifier star) {
    if (star.names.size() == 3
        && Names.isSchema(star.names.getFirst())
        && block.scope.ofTable(star.names.getFirst()).isEmpty()
        && block.scope.named(star.names.getFirst()).isEmpty()) {
      return star(star.getComponent(1, 3));
    }
    if (star.names.size() == 1) {
      if (block.scope.star().isEmpty()) {
        throw block.environment.invalid(star, "There are no columns for * to stand for");
      }
      return block.scope.star();
    }
    List<Scope.Entry> table =
        star.names.size() == 2 ? block.scope.ofTable(star.names.getFirst()) : List.of();
    if (!table.isEmpty()) {
      return table.stream()
          .filter(entry -> entry.visibility() != Scope.Visibility.BY_NAME)
          .toList();
    }
    Expr struct = block.bind(star.skipLast(1));
    if (struct.type().kind() != Kind.STRUCT) {
      throw block.environment.invalid(star, ".* needs a table or a struct, not " + struct.type());
    }
    List<Field> fields = struct.type().children();
    List<Expr> values =
        IntStream.range(0, fields.size()).mapToObj(i -> ColumnResolver.field(struct, i)).toList();
    return Scope.of("", fields.stream().map(Field::name).toList(), values).entries();
  }

  /// A column keeps its own spelling, also through a cast; anything else is named by its text.
  private String name(SqlNode node) {
    ParsedSql sql = block.environment.sql();
    SqlNode inner = node;
    while (inner instanceof SqlBasicCall call
        && call.operandCount() == 2
        && sql.mark(call.<SqlNode>operand(1)) instanceof Mark.Cast) {
      inner = call.operand(0);
    }
    if (inner instanceof SqlIdentifier identifier) {
      return block.environment.at(inner, () -> ColumnResolver.spelling(block, identifier));
    }
    if (inner.getKind() == SqlKind.DOT
        && ((SqlCall) inner).operand(1) instanceof SqlIdentifier field) {
      return field.getSimple();
    }
    String text = sql.itemText(node).replaceAll("\\s+", " ");
    return text.codePointCount(0, text.length()) <= LONGEST_DERIVED_NAME
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_DERIVED_NAME - 1)) + "…";
  }
}
