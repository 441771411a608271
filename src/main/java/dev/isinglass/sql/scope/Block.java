package dev.isinglass.sql.scope;

import dev.isinglass.column.DataType;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.ParameterTypes;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.logic.References;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The expressions of one SELECT, join condition or VALUES while they are being bound.
///
/// They read the variables of the input and of enclosing queries, and have an [Expr.Column] for
/// each [Slot]. Equal slots share a column, so an expression of the select list equals the same one
/// in GROUP BY or ORDER BY.
public final class Block {
  /// Where an expression stands, which decides what it may hold.
  public enum Clause {
    WHERE("WHERE", false, false),
    ON("a join condition", false, false),
    GROUP_BY("GROUP BY", false, false),
    VALUES("VALUES", false, false),
    FROM("FROM", false, false),
    LIMIT("LIMIT", false, false),
    BODY("a function's body", false, false),
    AGGREGATE("an aggregate", false, false),
    HAVING("HAVING", true, false),
    WINDOW("a window function", true, false),
    QUALIFY("QUALIFY", true, true),
    UNNEST("unnest", true, true),
    SELECT("the select list", true, true);

    public final String description;

    /// Whether it is evaluated after grouping, and so may hold aggregates.
    public final boolean followsGrouping;

    public final boolean followsWindows;

    Clause(String description, boolean followsGrouping, boolean followsWindows) {
      this.description = description;
      this.followsGrouping = followsGrouping;
      this.followsWindows = followsWindows;
    }
  }

  public final Environment environment;
  public final Scope scope;

  /// Finds the items of the select list that a name stands for, where no column has it.
  public Function<String, List<Scope.Entry>> aliases = _ -> List.of();

  /// The columns of the scope that have been named so far, by sub-queries too.
  public final Set<Scope.Entry> named = new HashSet<>();

  /// The declarations of the WINDOW clause.
  public List<QuerySyntax.NamedWindow> windows = List.of();

  /// Null unless there is a GROUP BY or a HAVING.
  public @Nullable GroupBy grouping;

  /// Where a sub-query reads this block's input row from a clause that an aggregate would group.
  public Syntax.@Nullable Name ungroupedReference;

  private final Map<Slot, Expr.Column> shared = new HashMap<>();
  private final Map<Expr.Column, Slot> slots = new LinkedHashMap<>();
  private final Set<Slot.Subquery> joined = Collections.newSetFromMap(new IdentityHashMap<>());
  private final BitSet input;
  private Clause clause;

  public Block(Environment environment, Scope scope, Clause clause) {
    this.environment = environment;
    this.scope = scope;
    this.clause = clause;
    this.input = References.reads(scope.entries().stream().map(Scope.Entry::value).toList());
  }

  public Clause clause() {
    return clause;
  }

  public Expr bind(Syntax node) {
    return environment.at(
        node,
        () -> {
          Expr bound = environment.analysis().binder().expression().apply(this, node);
          environment.expansion().countType(bound.type());
          return bound;
        });
  }

  public List<Expr> bindAll(List<Syntax> nodes) {
    List<Expr> bound = new ArrayList<>(nodes.size());
    for (Syntax node : nodes) {
      bound.add(bind(node));
    }
    return bound;
  }

  /// The value of an expression that must read no row.
  public Expr.Literal constant(Syntax node, String what) {
    Expr value = new Block(environment, Scope.EMPTY, Clause.FROM).bind(node);
    if (!Exprs.readsRow(value)
        && environment.workspace().folder().fold(value) instanceof Expr.Literal literal) {
      return literal;
    }
    throw environment.invalid(node, what + " must be a constant");
  }

  /// A number of rows, as a BIGINT.
  public Expr.Literal count(Syntax at, Expr count) {
    if (ParameterTypes.standsIn(count, DataType.BIGINT)) {
      return new Expr.Literal(1L, DataType.BIGINT);
    }
    if (count instanceof Expr.Literal
        && Coercion.comparing(List.of(count, new Expr.Column(0, DataType.BIGINT)))
            .equals(Optional.of(DataType.BIGINT))
        && Coercion.cast(count, DataType.BIGINT) instanceof Expr.Literal whole
        && whole.value() instanceof Long rows
        && rows >= 0) {
      return whole;
    }
    throw environment.invalid(at, "A number of rows must be a constant whole number, 0 or more");
  }

  /// TRUE for no node.
  public Expr bindCondition(@Nullable Syntax node) {
    if (node == null) {
      return Expr.TRUE;
    }
    Expr condition = bind(node);
    if (!Coercion.accepts(DataType.BOOLEAN, condition)) {
      throw environment.invalid(node, "A condition must be BOOLEAN, not " + condition.type());
    }
    return environment.at(node, () -> Calls.cast(condition, DataType.BOOLEAN));
  }

  public <T> T within(Clause inner, Supplier<T> binding) {
    Clause before = clause;
    clause = inner;
    try {
      return binding.get();
    } finally {
      clause = before;
    }
  }

  /// The column of this slot, or of an equal one.
  public Expr.Column column(Slot slot, DataType type) {
    return shared.computeIfAbsent(slot, _ -> newColumn(slot, type));
  }

  /// A column that no equal slot will share.
  public Expr.Column newColumn(Slot slot, DataType type) {
    Expr.Column column = new Expr.Column(slots.size(), type);
    slots.put(column, slot);
    return column;
  }

  /// Null for anything but a column that stands for a slot.
  public @Nullable Slot slot(Expr expr) {
    return expr instanceof Expr.Column ? slots.get(expr) : null;
  }

  /// Null for anything but a variable of the input.
  public @Nullable Variable input(Expr expr) {
    return expr instanceof Variable column && input.get(column.number()) ? column : null;
  }

  /// The slots of one kind, by the columns that stand for them.
  public <S extends Slot> Map<Expr.Column, S> slots(Class<S> kind) {
    Map<Expr.Column, S> found = new LinkedHashMap<>();
    slots.entrySet().stream()
        .filter(entry -> kind.isInstance(entry.getValue()))
        .forEach(entry -> found.put(entry.getKey(), kind.cast(entry.getValue())));
    return found;
  }

  /// The sub-query's rows for one more place at which it is evaluated.
  ///
  /// @param keys gives the variable of each group key there
  public BoundQuery instantiate(Slot.Subquery query, Function<Expr, @Nullable Variable> keys) {
    Map<Variable, Variable> outer = new HashMap<>();
    query
        .groupKeys()
        .forEach((key, standIn) -> outer.put(standIn, Objects.requireNonNull(keys.apply(key))));
    return joined.add(query) && outer.isEmpty() ? query.rows() : query.rows().duplicate(outer);
  }

  /// The error for a column of the input that is read after grouping.
  public IsinglassException ungrouped(Variable column) {
    String name =
        scope.entries().stream()
            .filter(entry -> entry.value().equals(column))
            .map(Scope.Entry::name)
            .findFirst()
            .orElse(environment.workspace().field(column).name());
    return new IsinglassException(ErrorCode.VALIDATION, GroupBy.ungrouped(name));
  }

  public boolean isVolatile(Expr expr) {
    return Exprs.isVolatile(expr)
        || Exprs.contains(
            expr, part -> slot(part) instanceof Slot.Subquery query && query.isVolatile());
  }

  /// What to put in each of `uses` places so that all of them see one value.
  public Expr share(Expr value, int uses) {
    if (uses > 1 && isVolatile(value)) {
      return newColumn(new Slot.Once(value), value.type());
    }
    if (uses > 1) {
      environment.expansion().countNodes((uses - 1) * size(value));
    }
    return value;
  }

  private long size(Expr expr) {
    long size = 1;
    if (slot(expr) instanceof Slot.Subquery query) {
      size += query.size() + query.operands().stream().mapToLong(this::size).sum();
    }
    for (Expr arg : expr.args()) {
      size += size(arg);
    }
    return size;
  }
}
