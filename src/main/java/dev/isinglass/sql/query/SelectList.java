package dev.isinglass.sql.query;

import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.catalog.Clocks;
import dev.isinglass.sql.expression.ColumnResolver;
import dev.isinglass.sql.function.AggregateBinder;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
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
    final Syntax node;
    @Nullable Expr value;
    int aliasesBefore;
    boolean followsGrouping;

    Item(String name, Syntax node, @Nullable Expr value) {
      this.name = name;
      this.node = node;
      this.value = value;
    }
  }

  SelectList(Block block, List<Syntax.Item> written) {
    this.block = block;
    for (Syntax.Item each : written) {
      int first = items.size();
      if (each.value() instanceof Syntax.Star star) {
        List<Scope.Entry> columns = columns(star, star.qualifier());
        block.environment.expansion().countColumns(columns.size());
        columns.forEach(entry -> items.add(new Item(entry.name(), star, entry.value())));
        star.amendments()
            .forEach(amendment -> amend(items.subList(first, items.size()), amendment));
      } else {
        items.add(new Item(each.alias() == null ? name(each) : each.alias(), each.value(), null));
      }
      items.subList(first, items.size()).forEach(item -> item.aliasesBefore = aliases.size());
      if (each.alias() != null) {
        aliases.add(items.getLast());
      }
    }
    visible = aliases.size();
  }

  /// Applies EXCLUDE or REPLACE to the columns of a `*`.
  private void amend(List<Item> columns, Syntax.Amendment amendment) {
    String name = amendment.column().text();
    Syntax value = amendment.value();
    List<Item> found = Names.matching(name, columns, item -> item.name);
    if (found.isEmpty()) {
      throw block.environment.invalid(
          amendment.column(), "Unknown column " + name + Suggestions.didYouMean(name, names()));
    }
    if (value != null) {
      columns.replaceAll(item -> found.contains(item) ? new Item(item.name, value, null) : item);
    } else if (columns.removeAll(found) && columns.isEmpty()) {
      throw block.environment.invalid(amendment.column(), "EXCLUDE leaves no column");
    }
  }

  List<String> names() {
    return items.stream().map(item -> item.name).toList();
  }

  Syntax node(int position) {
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
    return !Clocks.KEYWORDS.contains(name.toLowerCase(Locale.ROOT))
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
  Expr groupKey(Syntax key) {
    boolean isColumn =
        key instanceof Syntax.Name name
            && name.isSimple()
            && !block.scope.named(name.text()).isEmpty();
    return isColumn ? block.bind(key) : key(key, this::groupedValue);
  }

  /// The keys of `GROUP BY ALL`: the items that are not constant and hold no aggregate.
  List<Expr> plainValues() {
    items.forEach(item -> item.followsGrouping = followsGrouping(item.node, item.aliasesBefore));
    return items.stream()
        .filter(item -> !item.followsGrouping)
        .map(this::value)
        .filter(Exprs::readsRow)
        .distinct()
        .toList();
  }

  /// @param known how many aliases the node can see
  private boolean followsGrouping(Syntax node, int known) {
    Predicate<List<Syntax>> any =
        parts -> parts.stream().anyMatch(it -> followsGrouping(it, known));
    return switch (node) {
      case Syntax.Name name ->
          name.isSimple()
              && block.scope.named(name.text()).isEmpty()
              && withAlias(name.text(), known).stream().anyMatch(item -> item.followsGrouping);
      case Syntax.Call call ->
          call.window() != null
              || AggregateBinder.isAggregate(call.name())
              || any.test(call.args());
      case Syntax.Cast cast -> followsGrouping(cast.value(), known);
      case Syntax.Operation operation -> any.test(operation.operands());
      default -> false;
    };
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
  Expr sortKey(Syntax key) {
    return key(key, this::value);
  }

  private Expr key(Syntax key, Function<Item, Expr> value) {
    if (key instanceof Syntax.Constant(_, BigDecimal position) && position.scale() == 0) {
      if (position.signum() <= 0 || position.compareTo(BigDecimal.valueOf(items.size())) > 0) {
        throw block.environment.invalid(key, "Position " + position + " is not in the select list");
      }
      return value.apply(items.get(position.intValue() - 1));
    }
    if (key instanceof Syntax.Name name && name.isSimple()) {
      List<Expr> named =
          Names.matching(name.text(), items, item -> item.name).stream()
              .map(value)
              .distinct()
              .toList();
      if (named.size() > 1) {
        throw block.environment.invalid(key, "Several result columns are named " + name.text());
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

  private List<Scope.Entry> columns(Syntax.Star star, List<String> qualifier) {
    if (qualifier.isEmpty()) {
      if (block.scope.star().isEmpty()) {
        throw block.environment.invalid(star, "There are no columns for * to stand for");
      }
      return block.scope.star();
    }
    String first = qualifier.getFirst();
    List<Scope.Entry> table = block.scope.ofTable(first);
    if (qualifier.size() == 2
        && Names.isSchema(first)
        && table.isEmpty()
        && block.scope.named(first).isEmpty()) {
      return columns(star, qualifier.subList(1, 2));
    }
    if (qualifier.size() == 1 && !table.isEmpty()) {
      return table.stream()
          .filter(entry -> entry.visibility() != Scope.Visibility.BY_NAME)
          .toList();
    }
    Expr struct = block.bind(new Syntax.Name(star.at(), qualifier));
    if (struct.type().kind() != Kind.STRUCT) {
      throw block.environment.invalid(star, ".* needs a table or a struct, not " + struct.type());
    }
    List<String> names = struct.type().children().stream().map(Field::name).toList();
    return Scope.of("", names, ColumnResolver.fields(struct)).entries();
  }

  /// A column keeps its own spelling, also through a cast; anything else is named by its text.
  private String name(Syntax.Item item) {
    Syntax inner = item.value();
    while (inner instanceof Syntax.Cast cast) {
      inner = cast.value();
    }
    if (inner instanceof Syntax.Name column) {
      return block.environment.at(column, () -> ColumnResolver.spelling(block, column));
    }
    if (inner instanceof Syntax.Operation dot && dot.is(".")) {
      return ((Syntax.Name) dot.operand(1)).text();
    }
    String text = item.text().replaceAll("\\s+", " ");
    return text.codePointCount(0, text.length()) <= LONGEST_DERIVED_NAME
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_DERIVED_NAME - 1)) + "…";
  }
}
